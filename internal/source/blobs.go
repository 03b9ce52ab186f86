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

// blobStore is the part of a Tree that reads a repository's blobs.
type blobStore struct {
	sizes, contents catFile
}

func newBlobStore(dir string) *blobStore {
	return &blobStore{sizes: catFile{dir: dir, mode: "--batch-check"}, contents: catFile{dir: dir, mode: "--batch"}}
}

func (b *blobStore) Size(ctx context.Context, entry Entry) (size int64, err error) {
	err = b.sizes.ask(ctx, entry.ID, func(answers *bufio.Reader) error {
		size, err = readBlobSize(answers)
		return err
	})
	return size, err
}

func (b *blobStore) Read(ctx context.Context, entry Entry) (content []byte, err error) {
	err = b.contents.ask(ctx, entry.ID, func(answers *bufio.Reader) error {
		content, err = readBlob(answers)
		return err
	})
	return content, err
}

func (b *blobStore) close() error {
	return errors.Join(b.sizes.close(), b.contents.close())
}

// catFile is one `git cat-file` process that answers many questions, since
// starting one for each file would take longer than checking it.
type catFile struct {
	dir, mode string

	mutex    sync.Mutex
	command  *exec.Cmd
	requests io.WriteCloser
	answers  *bufio.Reader
}

func (c *catFile) ask(ctx context.Context, hash string, readAnswer func(*bufio.Reader) error) error {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if err := ctx.Err(); err != nil {
		return err
	}
	if c.command == nil {
		if err := c.start(context.WithoutCancel(ctx)); err != nil {
			return fmt.Errorf("git cat-file: %w", err)
		}
	}
	if _, err := io.WriteString(c.requests, hash+"\n"); err != nil {
		return fmt.Errorf("git cat-file: %w", err)
	}
	return readAnswer(c.answers)
}

func (c *catFile) start(ctx context.Context) error {
	command := exec.CommandContext(ctx, "git", "cat-file", c.mode)
	command.Dir = c.dir
	requests, inErr := command.StdinPipe()
	answers, outErr := command.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return err
	}
	if err := command.Start(); err != nil {
		return err
	}
	c.command, c.requests, c.answers = command, requests, bufio.NewReader(answers)
	return nil
}

func (c *catFile) close() error {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.command == nil {
		return nil
	}
	command := c.command
	c.command = nil
	return errors.Join(c.requests.Close(), command.Wait())
}

// readBlob reads one answer of `git cat-file --batch`.
func readBlob(answers *bufio.Reader) ([]byte, error) {
	size, err := readBlobSize(answers)
	if err != nil {
		return nil, err
	}
	content := make([]byte, size+1)
	if _, err := io.ReadFull(answers, content); err != nil {
		return nil, fmt.Errorf("git cat-file: %w", err)
	}
	return content[:size], nil
}

func readBlobSize(answers *bufio.Reader) (size int64, err error) {
	header, err := answers.ReadString('\n')
	if err != nil {
		return 0, fmt.Errorf("git cat-file: %w", err)
	}
	var hash string
	if _, err := fmt.Sscanf(header, "%s blob %d", &hash, &size); err != nil {
		return 0, fmt.Errorf("git has no such file: %s", strings.TrimSpace(header))
	}
	return size, nil
}
