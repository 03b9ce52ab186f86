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
