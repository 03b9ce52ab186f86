package github

import (
	"archive/tar"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	gh "github.com/google/go-github/v57/github"

	"github.com/crdgate/crdgate/internal/manifest"
	"github.com/crdgate/crdgate/internal/source"
)

const (
	// An archive is one request for any number of files, but it is the whole repository. It pays
	// as long as it brings no more than bytesPerRequest for each request that it saves.
	bytesPerRequest = 32 << 20
	// maxSingleFiles is how much of a repository's 1,000 requests an hour may stand in for a failed archive.
	maxSingleFiles = 200

	archiveTimeout = 10 * time.Minute
)

// Prefetch downloads the commit's archive if that is cheaper than asking for the entries one by one.
func (c *Commit) Prefetch(ctx context.Context, entries []source.Entry) error {
	c.archiving.Lock()
	defer c.archiving.Unlock()
	if c.triedArchive {
		return nil
	}
	missing := map[string]bool{}
	for _, entry := range entries {
		if file, _ := c.find(entry.Path); c.lacks(file) {
			missing[file.ID] = true
		}
	}
	if saved := int64(len(missing) - 1); c.size() >= saved*bytesPerRequest {
		return nil
	}
	c.triedArchive = true
	if err := c.download(ctx); err != nil && len(missing) > maxSingleFiles {
		return err
	}
	return nil
}

// lacks reports whether reading a file would take a request. A submodule, or a file past the size limit, is never read.
func (c *Commit) lacks(file blob) bool {
	return file.Kind != source.Submodule && file.size <= manifest.MaxFileSize && !c.store.has(file)
}

func (c *Commit) size() (total int64) {
	for _, file := range c.files {
		total += file.size
	}
	return total
}

func (c *Commit) download(ctx context.Context) error {
	client := c.store.client
	op := operation{doing: "download the archive of " + c.hash, permission: readContents, timeout: archiveTimeout}
	_, err := call(ctx, client, op, func(ctx context.Context, api *gh.Client) (none struct{}, response *gh.Response, err error) {
		request, err := api.NewRequest(http.MethodGet, fmt.Sprintf("repos/%s/tarball/%s", client.config.Repository, c.hash), nil)
		if err != nil {
			return none, nil, err
		}
		if response, err = api.BareDo(ctx, request); err != nil {
			return none, response, err
		}
		defer response.Body.Close()
		return none, response, c.unpack(response.Body)
	})
	return err
}

// unpack keeps every file, since a second download would cost far more than the disk.
func (c *Commit) unpack(compressed io.Reader) error {
	plain, err := gzip.NewReader(compressed)
	if err != nil {
		return err
	}
	archive := tar.NewReader(plain)
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = c.keep(header, archive)
		}
		if err != nil {
			return err
		}
	}
}

// keep saves a member if it is the commit's file. Attributes can make git leave
// a file out of an archive or rewrite it, and such a file is left to be read singly.
func (c *Commit) keep(header *tar.Header, member io.Reader) error {
	_, name, _ := strings.Cut(header.Name, "/")
	file, found := c.find(name)
	if !found || !c.lacks(file) {
		return nil
	}
	if file.Kind == source.Symlink {
		member = strings.NewReader(header.Linkname)
	}
	content, err := io.ReadAll(io.LimitReader(member, file.size))
	if err != nil || source.BlobHash(content) != file.ID {
		return err
	}
	return c.store.save(file, content)
}
