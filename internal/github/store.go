package github

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"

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
	listings  map[string][]source.Entry
	// folder holds downloads under their hashes, so that memory does not grow with the change.
	folder    string
	saved     sync.Map
	downloads singleflight.Group
}

// NewStore returns a store that looks in workspace first. It may hold any commit, or nothing.
func NewStore(client *Client, workspace string) (*Store, error) {
	// The image holds nothing but the program and certificates, not even /tmp.
	if err := os.MkdirAll(os.TempDir(), 0o700); err != nil {
		return nil, fmt.Errorf("cannot make a folder for downloads: %w", err)
	}
	folder, err := os.MkdirTemp("", "crdgate-")
	if err != nil {
		return nil, fmt.Errorf("cannot make a folder for downloads: %w", err)
	}
	return &Store{client: client, workspace: workspace, listings: map[string][]source.Entry{}, folder: folder}, nil
}

// Close deletes the downloads.
func (s *Store) Close() error {
	return os.RemoveAll(s.folder)
}

func (s *Store) read(ctx context.Context, entry source.Entry) ([]byte, error) {
	if content, found := s.inWorkspace(entry); found {
		return content, nil
	}
	_, err, _ := s.downloads.Do(entry.Hash, func() (any, error) {
		if s.isSaved(entry) {
			return nil, nil
		}
		content, err := s.client.blob(ctx, entry)
		if err != nil {
			return nil, err
		}
		return nil, s.save(entry, content)
	})
	if err != nil {
		return nil, err
	}
	return os.ReadFile(filepath.Join(s.folder, entry.Hash))
}

// has reports whether reading an entry needs no request.
func (s *Store) has(entry source.Entry) bool {
	if s.isSaved(entry) {
		return true
	}
	_, found := s.inWorkspace(entry)
	return found
}

func (s *Store) isSaved(entry source.Entry) bool {
	_, saved := s.saved.Load(entry.Hash)
	return saved
}

func (s *Store) save(entry source.Entry, content []byte) error {
	if err := os.WriteFile(filepath.Join(s.folder, entry.Hash), content, 0o600); err != nil {
		return fmt.Errorf("cannot keep %s: %w", entry.Path, err)
	}
	s.saved.Store(entry.Hash, true)
	return nil
}

func (s *Store) inWorkspace(entry source.Entry) ([]byte, bool) {
	location := filepath.Join(s.workspace, filepath.FromSlash(entry.Path))
	if entry.Symlink {
		target, err := os.Readlink(location)
		return []byte(target), err == nil && source.BlobHash([]byte(target)) == entry.Hash
	}
	if info, err := os.Lstat(location); err != nil || !info.Mode().IsRegular() || info.Size() != entry.Size {
		return nil, false
	}
	content, err := os.ReadFile(location)
	return content, err == nil && source.BlobHash(content) == entry.Hash
}

func (c *Client) blob(ctx context.Context, entry source.Entry) ([]byte, error) {
	op := operation{doing: "read " + entry.Path, permission: readContents}
	return call(ctx, c, op, func(ctx context.Context, api *gh.Client) ([]byte, *gh.Response, error) {
		content, response, err := api.Git.GetBlobRaw(ctx, c.owner, c.name, entry.Hash)
		if err == nil && source.BlobHash(content) != entry.Hash {
			err = errGarbled
		}
		return content, response, err
	})
}
