package source

import (
	"context"
	"strings"
	"sync"
)

// partialFetcher is the part of a Tree that gets the blobs which a partial clone lacks in one fetch, where git would make one for each.
type partialFetcher struct {
	repository *Repository
	// revision has the blobs that may be asked for.
	revision string

	once   sync.Once
	remote string
	mutex  sync.Mutex
	// missing holds the hashes that the clone lacks.
	missing map[string]bool
}

// Prefetch ignores a failure. git then tries the blobs one by one, and the error names a file.
func (p *partialFetcher) Prefetch(ctx context.Context, entries []Entry) error {
	if len(entries) < 2 {
		return nil
	}
	p.once.Do(func() { p.findMissing(ctx) })
	p.mutex.Lock()
	defer p.mutex.Unlock()
	var wanted strings.Builder
	for _, entry := range entries {
		if p.missing[entry.ID] {
			delete(p.missing, entry.ID)
			wanted.WriteString(entry.ID + "\n")
		}
	}
	if wanted.Len() > 0 {
		// These are the options with which git itself fetches a missing object.
		_, _ = git(ctx, p.repository.Root, wanted.String(), "-c", "fetch.negotiationAlgorithm=noop", "fetch", "--quiet", "--no-tags",
			"--no-write-fetch-head", "--no-auto-gc", "--recurse-submodules=no", "--filter=blob:none", "--stdin", "--end-of-options", p.remote)
	}
	return ctx.Err()
}

func (p *partialFetcher) findMissing(ctx context.Context) {
	// git fails if no remote has the setting, as in a whole clone.
	settings, _ := p.repository.line(ctx, "config", "--type=bool", "--get-regexp", `^remote\..*\.promisor$`)
	for setting := range strings.SplitSeq(settings, "\n") {
		if key, isPromisor := strings.CutSuffix(setting, ".promisor true"); isPromisor {
			p.remote = strings.TrimPrefix(key, "remote.")
		}
	}
	if p.remote == "" {
		return
	}
	objects, _ := p.repository.line(ctx, "rev-list", "--objects", "--no-object-names", "--no-walk", "--missing=print", "--end-of-options", p.revision, "--")
	p.missing = map[string]bool{}
	for object := range strings.FieldsSeq(objects) {
		if hash, isMissing := strings.CutPrefix(object, "?"); isMissing {
			p.missing[hash] = true
		}
	}
}
