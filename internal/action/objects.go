package action

import (
	"github.com/crdgate/crdgate/internal/objects"
	"github.com/crdgate/crdgate/internal/source"
)

// findObjects looks in the change's head, if there is one, and then in the workspace, for what an earlier step has rendered.
func (j *job) findObjects(trees commits) objects.Finder {
	var roots []*objects.Root
	if trees.head != nil {
		roots = append(roots, &objects.Root{Old: trees.old, New: trees.head})
	}
	if workspace := j.getenv("GITHUB_WORKSPACE"); workspace != "" {
		roots = append(roots, &objects.Root{New: source.Folder(workspace)})
	}
	return func(entry string) (candidates []objects.Candidate) {
		for _, root := range roots {
			candidates = append(candidates, objects.Candidate{Root: root, Glob: entry})
		}
		return candidates
	}
}
