package gate

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/crdgate/crdgate/internal/source"
)

// Linux gives up after as many.
const maxLinkHops = 40

// followLinks adds the paths that symlinks give to the side's files. Links are
// resolved within the listing, never on disk, so none can lead outside the tree.
// A link that known has too is not read again.
func (s *side) followLinks(ctx context.Context, known *side) error {
	if s.targets != nil {
		return nil
	}
	if err := s.readTargets(ctx, known); err != nil {
		return err
	}
	regular := slices.Sorted(maps.Keys(s.files))
	linked := map[string]*file{}
	for link := range s.links {
		target, ok := s.resolve(link)
		if !ok {
			continue
		}
		if f := s.files[target]; f != nil && source.IsManifestName(link) {
			linked[link] = f
		}
		first, _ := slices.BinarySearch(regular, target+"/")
		for _, name := range regular[first:] {
			rest, below := strings.CutPrefix(name, target+"/")
			if !below {
				break
			}
			linked[link+"/"+rest] = s.files[name]
		}
	}
	maps.Copy(s.files, linked)
	return nil
}

func (s *side) readTargets(ctx context.Context, known *side) error {
	targets := map[string]string{}
	var unread []source.Entry
	for _, name := range slices.Sorted(maps.Keys(s.links)) {
		if target, ok := known.targets[name]; ok && known.links[name].Hash == s.links[name].Hash {
			targets[name] = target
		} else {
			unread = append(unread, s.links[name])
		}
	}
	if err := s.prefetch(ctx, unread); err != nil {
		return err
	}
	for _, link := range unread {
		target, err := s.read(ctx, link)
		if err != nil {
			return err
		}
		targets[link.Path] = string(target)
	}
	s.targets = targets
	return nil
}

// resolve returns the path without symlinks that name stands for.
func (s *side) resolve(name string) (string, bool) {
	resolved, rest := "", strings.Split(name, "/")
	if path.IsAbs(name) {
		resolved = "/"
	}
	for hops := 0; len(rest) > 0; {
		next := path.Join(resolved, rest[0])
		target, isLink := s.targets[next]
		if !isLink {
			resolved, rest = next, rest[1:]
			continue
		}
		if hops++; hops > maxLinkHops || path.IsAbs(target) {
			return "", false
		}
		rest = append(strings.Split(target, "/"), rest[1:]...)
	}
	return resolved, true
}

// linksMatter reports whether following symlinks could show a change that would otherwise go unchecked.
func (r *run) linksMatter() bool {
	sameLinks := maps.EqualFunc(r.old.links, r.new.links, func(a, b source.Entry) bool { return a.Hash == b.Hash })
	return !sameLinks || slices.ContainsFunc(r.differences(), func(c change) bool { return !r.scope.selects(c.path) })
}

// withoutEchoes drops the sides of a change that only repeat, through a
// symlink, what is checked under the file's own path.
func (r *run) withoutEchoes(c change) change {
	isEcho := func(f *file) bool { return f != nil && f.Path != c.path && r.scope.selects(f.Path) }
	if isEcho(c.new) && (c.old == nil || c.old.Path == c.new.Path || r.looksMoved(c.old, c.new)) {
		c.new = nil
	}
	if isEcho(c.old) && c.new == nil {
		c.old = nil
	}
	return c
}

func (r *run) looksMoved(from, to *file) bool {
	return !r.new.hasRegular(from.Path) && !r.old.hasRegular(to.Path)
}

func (s *side) hasRegular(name string) bool {
	return s.files[name] != nil && s.files[name].Path == name
}

// skipDeadLinks names the changed symlinks that are called like a manifest and lead to none.
func (r *run) skipDeadLinks() {
	for name, link := range r.new.links {
		isChanged := r.old.links[name].Hash != link.Hash
		if isChanged && r.new.files[name] == nil && source.IsManifestName(name) && r.scope.selects(name) {
			r.skip(name, "a symlink that leads to no manifest inside the tree")
		}
	}
}
