package pairing

// Kinds returns the kind of the custom resources on each side that the pair has. It is "" where a template produces it.
func (p Pair) Kinds() []string {
	return []string{p.Earliest().kind, p.Latest().kind}
}
