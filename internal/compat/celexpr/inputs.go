package celexpr

import "slices"

// Inputs returns the paths below self and oldSelf that the rule looks at. It
// leaves out those that the rule only passes through on its way to another.
func (r *Rule) Inputs() (paths [][]string) {
	uses := r.uses()
	for _, u := range uses {
		leadsOn := slices.ContainsFunc(uses, func(other use) bool { return len(other.path) > len(u.path) && Overlap(other.path, u.path) })
		isKnown := slices.ContainsFunc(paths, func(path []string) bool { return slices.Equal(path, u.path) })
		if !isKnown && (!leadsOn || u.extent == wholeValue) {
			paths = append(paths, u.path)
		}
	}
	return paths
}
