package finding

import "cmp"

// Location is a line of a file. The zero Location is nowhere, and one with Line 0 is a whole file.
type Location struct {
	File string
	Line int
	// Text is the content of the line.
	Text string
}

// At returns where the finding is shown: on the new side, or on the old one if nothing survives.
func (f *Finding) At() Location {
	return cmp.Or(f.New, f.Old)
}

// OnOldSide reports whether nothing survives to point at.
func (f *Finding) OnOldSide() bool {
	return f.New == Location{} && f.Old != Location{}
}

// OtherFile returns the old side's file if the finding is shown in another one, and else "".
func (f *Finding) OtherFile() string {
	if f.Old.File == f.At().File {
		return ""
	}
	return f.Old.File
}
