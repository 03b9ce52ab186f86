package compat

import "github.com/crdgate/crdgate/internal/manifest"

// isUnreadable reports whether a template or a malformed value hides a part of the old or of the new document.
// Such a part cannot be compared, which a rule of its own reports. A nil path is never hidden.
func (c *comparison) isUnreadable(oldPath, newPath manifest.Path) bool {
	return c.before.crd.Hides(oldPath) || c.after.crd.Hides(newPath)
}

// isComplete reports whether all that bears on the objects of the side's CRD could be read.
func (s *side) isComplete() bool {
	return len(s.crd.Gaps) == 0
}
