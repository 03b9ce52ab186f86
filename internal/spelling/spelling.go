// Package spelling finds what a mistyped name was meant to be.
package spelling

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the name that is the fewest edits from word, the first of equals. Names must not be empty.
func Nearest(word string, names []string) string {
	word = strings.ToLower(word)
	return slices.MinFunc(names, func(a, b string) int {
		return levenshtein.ComputeDistance(word, a) - levenshtein.ComputeDistance(word, b)
	})
}

// AreAlike reports whether one name may be a respelling of the other: it holds the other, or differs in at most a third of its letters.
func AreAlike(a, b string) bool {
	const shortestPart = 3
	a, b = strings.ToLower(a), strings.ToLower(b)
	holdsOther := min(len(a), len(b)) >= shortestPart && (strings.Contains(a, b) || strings.Contains(b, a))
	return holdsOther || 3*levenshtein.ComputeDistance(a, b) <= max(len(a), len(b))
}
