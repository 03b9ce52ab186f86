package fix

import (
	"errors"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
)

// ErrInterrupted means that a signal came while a file was being replaced. The file is whole, and the run should end.
var ErrInterrupted = errors.New("interrupted")

// Replace gives a file new content all at once, so that an interrupted run
// leaves the old or the new. The mode and the owner stay, and a symlink stays one.
func Replace(name string, content []byte) error {
	target, err := filepath.EvalSymlinks(name)
	if err != nil {
		return err
	}
	info, err := os.Stat(target)
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return errors.New("not a regular file, so only --dry-run can show the fix")
	}
	return withSignalsHeld(func() error { return replace(target, info, content) })
}

// withSignalsHeld lets work finish after SIGINT or SIGTERM, so that it can remove its temporary file.
func withSignalsHeld(work func() error) error {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	err := work()
	if signal.Stop(signals); len(signals) > 0 {
		return errors.Join(err, ErrInterrupted)
	}
	return err
}

func replace(target string, info fs.FileInfo, content []byte) error {
	temporary, err := os.CreateTemp(filepath.Dir(target), ".crdgate-*.tmp")
	if err != nil {
		return err
	}
	_, err = temporary.Write(content)
	hasOwner := copyOwner(temporary, info) == nil
	if err = errors.Join(err, temporary.Chmod(info.Mode().Perm()), temporary.Sync(), temporary.Close()); err == nil && hasOwner {
		if err = os.Rename(temporary.Name(), target); err == nil {
			return nil
		}
	}
	if err = errors.Join(err, os.Remove(temporary.Name())); err != nil {
		return err
	}
	// Only root can give a file away, so another user's file is written in place. The content has just been shown to fit.
	return os.WriteFile(target, content, info.Mode().Perm())
}
