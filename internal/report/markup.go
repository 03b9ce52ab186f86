package report

import (
	"regexp"
	"strings"
)

// atom is a run without spaces, but for those in backticks, quotes or a call's parentheses.
const atom = "(?:`[^`]+`|" + `"(?:[^"\\]|\\.)*"|\w\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)|\S)+`

var (
	backtickRun = regexp.MustCompile("`+")
	// A token is an atom, or several that operators join into an expression.
	token = regexp.MustCompile(atom + `(?: (?:[=!<>]=|&&|\|\||[<>?:+*%]) ` + atom + `)*`)
	// GitHub makes nothing of a plain word: no mention, link, emoji or markup.
	plainWord = regexp.MustCompile(`^\(?(?:[\pL\pN]+(?:['/-][\pL\pN]+)*'?|v?\d[\d.,]*)\)?$`)
	// A keyword of a schema would be safe as a word, but is none.
	keyword = regexp.MustCompile(`^x-kubernetes-|^[a-z]+[A-Z]`)
	quoted  = regexp.MustCompile("^`([^`]+)`$")
)

// Code returns text as a Markdown code span, where it can mention no one and holds no markup.
func Code(text string) string {
	text = sentence(text)
	if text == "" {
		return ""
	}
	ticks := strings.Repeat("`", longestBacktickRun(text)+1)
	if len(ticks) > 1 {
		text = " " + text + " "
	}
	return ticks + text + ticks
}

// Fence returns a Markdown code block that the lines cannot break out of.
func Fence(language string, lines []string) string {
	var body strings.Builder
	for _, line := range lines {
		body.WriteString(line + "\n")
	}
	ticks := strings.Repeat("`", max(3, longestBacktickRun(body.String())+1))
	return ticks + language + "\n" + body.String() + ticks + "\n"
}

func longestBacktickRun(text string) int {
	longest := 0
	for _, run := range backtickRun.FindAllString(text, -1) {
		longest = max(longest, len(run))
	}
	return longest
}

// Prose returns plain text as one line of Markdown. Plain words stay words and
// all else becomes code, which is both safe and how field names and values read best.
func Prose(text string) string {
	var parts, pending []string
	flush := func(punctuation string) {
		if len(pending) > 0 {
			parts = append(parts, Code(quoted.ReplaceAllString(strings.Join(pending, " "), "$1"))+punctuation)
			pending = nil
		}
	}
	for _, word := range token.FindAllString(sentence(text), -1) {
		bare := strings.TrimRight(word, ".,;:")
		switch {
		case plainWord.MatchString(bare) && !keyword.MatchString(bare):
			flush("")
			parts = append(parts, word)
		case bare == "" || bare == word:
			pending = append(pending, word)
		default:
			pending = append(pending, bare)
			flush(word[len(bare):])
		}
	}
	flush("")
	return strings.Join(parts, " ")
}
