//go:build unix

package fix

import (
	"errors"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"testing"
)

func TestReplaceKeepsTheOwner(t *testing.T) {
	name := filepath.Join(t.TempDir(), "a.yaml")
	if err := errors.Join(os.WriteFile(name, []byte("old"), 0o640), os.Chown(name, 1234, 5678)); err != nil {
		t.Skipf("only root can give a file away: %v", err)
	}
	if err := Replace(name, []byte("new")); err != nil {
		t.Fatal(err)
	}
	var info syscall.Stat_t
	if err := syscall.Stat(name, &info); err != nil || info.Uid != 1234 || info.Gid != 5678 {
		t.Errorf("got the owner %d:%d and the error %v", info.Uid, info.Gid, err)
	}
}

func TestASignalLetsTheWriteFinish(t *testing.T) {
	for _, sent := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		delivered := make(chan os.Signal, 1)
		signal.Notify(delivered, sent)
		err := withSignalsHeld(func() error {
			if err := syscall.Kill(os.Getpid(), sent); err != nil {
				return err
			}
			<-delivered
			return nil
		})
		if signal.Stop(delivered); !errors.Is(err, ErrInterrupted) {
			t.Errorf("%s: got the error %v", sent, err)
		}
	}
}
