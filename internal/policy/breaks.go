package policy

import (
	"fmt"
	"slices"
)

// Breaks says which breaks keep their severity. The zero Breaks leaves that to the command.
type Breaks string

// The choices.
const (
	AllBreaks Breaks = "all"
	// UsedBreaks makes a notice of each break that hurts none of the user's objects.
	UsedBreaks Breaks = "used"
)

// BreaksNames lists the choices.
func BreaksNames() []string {
	return []string{string(AllBreaks), string(UsedBreaks)}
}

// ParseBreaks reads one of BreaksNames.
func ParseBreaks(text string) (Breaks, error) {
	if !slices.Contains(BreaksNames(), text) {
		return "", fmt.Errorf("%q is neither %s nor %s", text, AllBreaks, UsedBreaks)
	}
	return Breaks(text), nil
}
