package manifest

import (
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode turns a file's bytes into text as kubectl does, with "\n" between lines.
func Decode(data []byte) (string, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	text := string(data)
	if !strings.Contains(text, "\n") {
		return strings.ReplaceAll(text, "\r", "\n"), err
	}
	return strings.ReplaceAll(text, "\r\n", "\n"), err
}

// Searchable is Decode for a quick search for a word. It is several times faster, since it leaves line ends and invalid bytes as they are.
func Searchable(data []byte) string {
	data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data) // Decode reports it.
	return string(data)
}

// Text is the text of a file. Most files have no finding, so its lines are found on first use.
type Text struct {
	Text   string
	Starts func() []int
}

// NewText finds the lines only when one is asked for.
func NewText(text string) *Text {
	return &Text{Text: text, Starts: sync.OnceValue(func() []int { return lineStarts(text) })}
}

// Line returns a line without its end, or "" if there is no such line.
func (s *Text) Line(number int) string {
	starts := s.Starts()
	if number < 1 || number > len(starts) {
		return ""
	}
	line, _, _ := strings.Cut(s.Text[starts[number-1]:], "\n")
	// A finding keeps its line, and must not keep the whole text in memory with it.
	return strings.Clone(line)
}

// LineAt returns the number of the line that holds the byte at offset.
func (s *Text) LineAt(offset int) int {
	number, _ := slices.BinarySearch(s.Starts(), offset+1)
	return number
}

// IndentBefore returns the spaces before an offset, and whether its line begins with them.
func (s *Text) IndentBefore(offset int) (indent string, isFirst bool) {
	before := strings.TrimRight(s.Text[:offset], " ")
	return s.Text[len(before):offset], before == "" || strings.HasSuffix(before, "\n")
}

func lineStarts(text string) []int {
	starts := make([]int, 0, LineCount(text))
	offset := 0
	for line := range strings.Lines(text) {
		starts = append(starts, offset)
		offset += len(line)
	}
	return starts
}

// LineCount counts a last line without an end too.
func LineCount(text string) int {
	return strings.Count(strings.TrimSuffix(text, "\n"), "\n") + 1
}

// Indentation counts the spaces that a line starts with.
func Indentation(line string) int {
	return len(line) - len(strings.TrimLeft(line, " "))
}

// YAML also ends a line at these characters, which git and editors do not.
var otherBreaks = []string{"\r", "\u0085", "\u2028", "\u2029"}

// lineMap turns one numbering of lines into another. It is nil when they agree.
type lineMap []int

// newLineMap returns the map from YAML's line numbers to git's.
func newLineMap(text string) lineMap {
	if !slices.ContainsFunc(otherBreaks, func(b string) bool { return strings.Contains(text, b) }) {
		return nil
	}
	var lines lineMap
	for i, line := range strings.Split(text, "\n") {
		lines = append(lines, i+1)
		for _, b := range otherBreaks {
			for range strings.Count(strings.TrimSuffix(line, "\r"), b) {
				lines = append(lines, i+1)
			}
		}
	}
	return lines
}

func (m lineMap) line(number int) int {
	if m == nil {
		return number
	}
	return m[min(number, len(m))-1]
}

// Opaque says what a file is, if it only stands for content that a git filter keeps elsewhere or in another form. Otherwise it is "".
func Opaque(data []byte) string {
	text, _ := Decode(data[:min(len(data), binarySample)]) // Decoding replaces what is not valid.
	switch {
	case strings.HasPrefix(text, "version https://git-lfs.github.com/spec/"):
		return "a Git LFS pointer, whose content is not in the repository"
	case strings.Contains(text, "\x00"):
		return "not text, as when it is encrypted or compressed"
	}
	return ""
}

// binarySample is how far git too looks for a zero byte.
const binarySample = 8000
