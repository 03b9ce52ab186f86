package solver

import "github.com/crdgate/crdgate/internal/schema"

// Replacing returns a new root whose Prior is an earlier root, which may have another schema and a Prior of its own.
func (s *Search) Replacing(prior *Slot, node *schema.Node) *Slot {
	root := s.Root(node)
	root.prior = prior
	return root
}

// KeepField makes a root's field the very slot that its Prior has, which the search handles far better than
// an equality. The root's own value then lacks the field, so a search that uses this proves nothing.
func (s *Slot) KeepField(name string) {
	if s.named == nil {
		s.named = map[string]*Slot{}
	}
	s.named[schema.Object.String()+name] = s.prior.Field(name)
}
