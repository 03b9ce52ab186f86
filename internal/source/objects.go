package source

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"sync"
)

// objectReader reads blobs through one git process, since starting one for
// each file would take longer than checking it.
type objectReader struct {
	dir string

	mutex    sync.Mutex
	command  *exec.Cmd
	requests io.WriteCloser
	answers  *bufio.Reader
}

func (o *objectReader) read(ctx context.Context, hash string) ([]byte, error) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if o.command == nil {
		if err := o.start(context.WithoutCancel(ctx)); err != nil {
			return nil, fmt.Errorf("git cat-file: %w", err)
		}
	}
	if _, err := io.WriteString(o.requests, hash+"\n"); err != nil {
		return nil, fmt.Errorf("git cat-file: %w", err)
	}
	return readBlob(o.answers)
}

func (o *objectReader) start(ctx context.Context) error {
	command := exec.CommandContext(ctx, "git", "cat-file", "--batch")
	command.Dir = o.dir
	requests, inErr := command.StdinPipe()
	answers, outErr := command.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return err
	}
	if err := command.Start(); err != nil {
		return err
	}
	o.command, o.requests, o.answers = command, requests, bufio.NewReader(answers)
	return nil
}

func (o *objectReader) close() error {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.command == nil {
		return nil
	}
	command := o.command
	o.command = nil
	return errors.Join(o.requests.Close(), command.Wait())
}

// readBlob reads one answer of `git cat-file --batch`.
func readBlob(answers *bufio.Reader) ([]byte, error) {
	header, err := answers.ReadString('\n')
	if err != nil {
		return nil, fmt.Errorf("git cat-file: %w", err)
	}
	size, err := blobSize(header)
	if err != nil {
		return nil, err
	}
	content := make([]byte, size+1)
	if _, err := io.ReadFull(answers, content); err != nil {
		return nil, fmt.Errorf("git cat-file: %w", err)
	}
	return content[:size], nil
}

func blobSize(header string) (size int64, err error) {
	var hash string
	if _, err := fmt.Sscanf(header, "%s blob %d", &hash, &size); err != nil {
		return 0, fmt.Errorf("git has no such file: %s", strings.TrimSpace(header))
	}
	return size, nil
}
