package compat

import (
	"regexp"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// occurrence is the way from the root of one object to a value in it.
type occurrence []occurrenceStep

type occurrenceStep struct {
	key   string
	index bool
}

// in returns the value that an object has there.
func (o occurrence) in(object map[string]any) (value any, present bool) {
	value = object
	for _, step := range o {
		fields, _ := value.(map[string]any)
		items, _ := value.([]any)
		if index, _ := strconv.Atoi(step.key); step.index && index < len(items) {
			value = items[index]
		} else if value, present = fields[step.key]; !present {
			return nil, false
		}
	}
	return value, true
}

// omit takes the value out of an object, which for an item or a map's value means null.
func (o occurrence) omit(object map[string]any, asNull bool) {
	container, _ := o[:len(o)-1].in(object)
	switch last := o[len(o)-1]; {
	case last.index:
		index, _ := strconv.Atoi(last.key)
		container.([]any)[index] = nil
	case asNull:
		container.(map[string]any)[last.key] = nil
	default:
		delete(container.(map[string]any), last.key)
	}
}

// String is as the server writes a path, such as spec.ports[0].name.
func (o occurrence) String() string {
	var text strings.Builder
	for _, step := range o {
		if step.index {
			text.WriteString("[" + step.key + "]")
		} else {
			text.WriteString("." + step.key)
		}
	}
	return strings.TrimPrefix(text.String(), ".")
}

// The server's validators disagree on whether a map's key takes a dot or brackets.
var withoutBrackets = strings.NewReplacer("[", ".", "]", "")

func (o occurrence) dotted() string {
	return withoutBrackets.Replace(o.String())
}

// The errors of combinators and of number formats name their place only in their text.
var subjectInText = regexp.MustCompile(`^"(.*)" must (?:not )?validate|^[A-Za-z ]+ value must be of type .* in (.*)$`)

// subjectOf returns the path that an error is about, in the form of dotted.
func subjectOf(err *field.Error) string {
	path := err.Field
	if match := subjectInText.FindStringSubmatch(err.Detail); match != nil {
		path += "." + match[1] + match[2]
	}
	return strings.Trim(withoutBrackets.Replace(strings.TrimPrefix(path, "<nil>")), ".")
}

// isAtOrBelow reports whether one dotted path is another or lies under it.
func isAtOrBelow(path, ancestor string) bool {
	return ancestor == "" || strings.HasPrefix(path+".", ancestor+".")
}
