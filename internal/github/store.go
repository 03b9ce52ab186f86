package github

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	gh "github.com/google/go-github/v57/github"
	"golang.org/x/sync/singleflight"

	"github.com/crdgate/crdgate/internal/source"
)

// Store gets the files of a repository's commits with as few requests as it can.
// Content is known by its hash alone, so any copy serves: one in the workspace,
// one from an archive, or one fetched for another commit. Close it after use.
type Store struct {
	client    *Client
	workspace string
	listings  map[string][]blob
	// spool holds the downloads one after another, so that memory does not grow with the change.
	spool     *os.File
	spoolSize atomic.Int64
	// offsets says where in the spool the content with each hash starts.
	offsets   sync.Map
	downloads singleflight.Group
}

// NewStore returns a store that looks in workspace first. It may hold any commit, or nothing.
func NewStore(client *Client, workspace string) (*Store, error) {
	// The image holds nothing but the program and certificates, not even /tmp.
	if err := os.MkdirAll(os.TempDir(), 0o700); err != nil {
		return nil, fmt.Errorf("cannot make a folder for downloads: %w", err)
	}
	spool, err := os.CreateTemp("", "crdgate-")
	if err != nil {
		return nil, fmt.Errorf("cannot make a file for downloads: %w", err)
	}
	return &Store{client: client, workspace: workspace, listings: map[string][]blob{}, spool: spool}, nil
}

// Close deletes the downloads.
func (s *Store) Close() error {
	return errors.Join(s.spool.Close(), os.Remove(s.spool.Name()))
}

func (s *Store) read(ctx context.Context, entry blob) ([]byte, error) {
	if content, found := s.inWorkspace(entry); found {
		return content, nil
	}
	_, err, _ := s.downloads.Do(entry.ID, func() (any, error) {
		if s.isSaved(entry) {
			return nil, nil
		}
		content, err := s.client.content(ctx, entry)
		if err != nil {
			return nil, err
		}
		return nil, s.save(entry, content)
	})
	if err != nil {
		return nil, err
	}
	offset, _ := s.offsets.Load(entry.ID)
	content := make([]byte, entry.size)
	_, err = s.spool.ReadAt(content, offset.(int64))
	return content, err
}

// has reports whether reading an entry needs no request.
func (s *Store) has(entry blob) bool {
	if s.isSaved(entry) {
		return true
	}
	_, found := s.inWorkspace(entry)
	return found
}

func (s *Store) isSaved(entry blob) bool {
	_, saved := s.offsets.Load(entry.ID)
	return saved
}

func (s *Store) save(entry blob, content []byte) error {
	offset := s.spoolSize.Add(int64(len(content))) - int64(len(content))
	if _, err := s.spool.WriteAt(content, offset); err != nil {
		return fmt.Errorf("cannot keep %s: %w", entry.Path, err)
	}
	s.offsets.Store(entry.ID, offset)
	return nil
}

func (s *Store) inWorkspace(entry blob) ([]byte, bool) {
	location := filepath.Join(s.workspace, filepath.FromSlash(entry.Path))
	if entry.Kind == source.Symlink {
		target, err := os.Readlink(location)
		return []byte(target), err == nil && source.BlobHash([]byte(target)) == entry.ID
	}
	if info, err := os.Lstat(location); err != nil || !info.Mode().IsRegular() || info.Size() != entry.size {
		return nil, false
	}
	content, err := os.ReadFile(location)
	return content, err == nil && source.BlobHash(content) == entry.ID
}

func (c *Client) content(ctx context.Context, entry blob) ([]byte, error) {
	op := operation{doing: "read " + entry.Path, permission: readContents}
	return call(ctx, c, op, func(ctx context.Context, api *gh.Client) ([]byte, *gh.Response, error) {
		content, response, err := api.Git.GetBlobRaw(ctx, c.owner, c.name, entry.ID)
		if err == nil && source.BlobHash(content) != entry.ID {
			err = errGarbled
		}
		return content, response, err
	})
}
