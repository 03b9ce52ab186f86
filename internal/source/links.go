package source

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
)

// maxLinkHops is where Linux gives up too.
const maxLinkHops = 40

// ErrLinkLoop is why a path that leads through symlinks without end cannot be resolved.
var ErrLinkLoop = errors.New("its symlinks form a loop")

// Resolve returns the path without symlinks that name stands for, or "" if a link is absolute.
// Links are resolved within the listing, never on disk, so none can lead to a file outside the tree.
func (s *Snapshot) Resolve(ctx context.Context, name string) (string, error) {
	resolved, rest := "", strings.Split(name, "/")
	if path.IsAbs(name) {
		resolved = "/"
	}
	for hops := 0; len(rest) > 0; {
		next := path.Join(resolved, rest[0])
		link := s.links[next]
		if link == nil {
			resolved, rest = next, rest[1:]
			continue
		}
		if hops++; hops > maxLinkHops {
			return "", fmt.Errorf("cannot read %s: %w", name, ErrLinkLoop)
		}
		target, err := s.target(ctx, link)
		if err != nil || path.IsAbs(target) {
			return "", err
		}
		rest = append(strings.Split(target, "/"), rest[1:]...)
	}
	return resolved, nil
}

func (s *Snapshot) target(ctx context.Context, link *File) (string, error) {
	if target, known := s.targets.Load(link.Hash()); known {
		return target.(string), nil
	}
	target, err := link.Read(ctx)
	if err == nil {
		s.targets.Store(link.Hash(), string(target))
	}
	return string(target), err
}

// FollowLinks makes Manifest and Manifests know each manifest by the paths that symlinks give it too.
func (s *Snapshot) FollowLinks(ctx context.Context) error {
	if s.linksFollowed {
		return nil
	}
	unread := slices.DeleteFunc(slices.Collect(maps.Values(s.links)), func(link *File) bool {
		_, known := s.targets.Load(link.Hash())
		return known
	})
	if err := s.Prefetch(ctx, unread); err != nil {
		return err
	}
	linked := map[string]*File{}
	for link := range s.links {
		target, err := s.Resolve(ctx, link)
		switch {
		case errors.Is(err, ErrLinkLoop):
		case err != nil:
			return err
		case s.isRegular(target) && s.isCalledLikeManifest(link):
			linked[link] = s.File(target)
		case target != "" && target != ".":
			for _, f := range s.Below(target) {
				if s.manifests[f.Path] != nil {
					linked[link+strings.TrimPrefix(f.Path, target)] = f
				}
			}
		}
	}
	maps.Copy(s.manifests, linked)
	s.linksFollowed = true
	return nil
}

func (s *Snapshot) isRegular(path string) bool {
	return s.File(path) != nil && s.File(path).Kind == Regular
}

func (s *Snapshot) isCalledLikeManifest(path string) bool {
	return IsManifestName(path) || s.isNamed != nil && s.isNamed(path)
}

// leadsNowhere reports whether a symlink that has been followed ends at no file or folder of the tree.
func (s *Snapshot) leadsNowhere(ctx context.Context, link string) bool {
	target, err := s.Resolve(ctx, link)
	return err != nil || target == "" || !s.isRegular(target) && len(s.Below(target)) == 0
}

// hasOwnManifest reports whether a manifest is at the path itself, and not behind a symlink.
func (s *Snapshot) hasOwnManifest(path string) bool {
	return s.manifests[path] != nil && s.manifests[path].Path == path
}
