package report

import (
	"strconv"
	"strings"
	"unicode"
)

// The runner obeys "##[" anywhere in a line, and "<!--" opens the marker by which we know our comments.
var commandBreaker = strings.NewReplacer("##[", `##\x5b`, "<!--", `<\x21--`)

// LogLine returns text as one line that neither a terminal nor the Actions
// runner acts on. Its escapes mean the same inside a double-quoted YAML string.
func LogLine(text string) string {
	var line strings.Builder
	for _, r := range text {
		if unicode.IsPrint(r) {
			line.WriteRune(r)
		} else {
			line.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	inert := commandBreaker.Replace(line.String())
	if strings.HasPrefix(strings.TrimLeft(inert, " "), "::") {
		return strings.Replace(inert, ":", `\x3a`, 1)
	}
	return inert
}

// maxSentence bounds any one piece of text, which may quote a pattern or an enum of any length.
const maxSentence = 1000

// sentence makes text inert and bounds its length.
func sentence(text string) string {
	return LogLine(clip(text, maxSentence))
}

// clip cuts text to at most limit characters, and marks the cut.
func clip(text string, limit int) string {
	count := 0
	for offset := range text {
		if count == limit {
			return text[:offset] + "…"
		}
		count++
	}
	return text
}
