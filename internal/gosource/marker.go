package gosource

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/crdgate/crdgate/internal/finding"
)

// The names of implied markers, which stand for what Go's own syntax tells a generator. No comment can spell them.
const (
	declared     = "type declaration"
	tagged       = "json name"
	neverOmitted = "no omitempty"
	constant     = "typed constant"
)

// marker is a comment that directs a generator, such as +kubebuilder:validation:MaxLength=5.
type marker struct {
	at finding.Location
	// spelling is what stands before the first equals sign, and names are its parts in lower case: kubebuilder, validation and maxlength.
	spelling string
	names    []string
	value    string
}

var (
	// markerSyntax also takes Gateway API's form, <gateway:experimental:validation:Enum=a;b>.
	markerSyntax = regexp.MustCompile(`^//\s*(?:\+([A-Za-z][\w:-]*)(?:=(.*))?|<(\w+:[\w:-]+)(?:=(.*))?>)$`)
	argument     = regexp.MustCompile(`(?:^|,)\s*(\w+)\s*=\s*("(?:[^"\\]|\\.)*"|` + "`[^`]*`" + `|[^,]*)`)
)

func parseMarker(comment string) (marker, bool) {
	// Few comments are markers, and this spares the rest the regular expression.
	if text := strings.TrimLeft(comment, "/ \t"); !strings.HasPrefix(text, "+") && !strings.HasPrefix(text, "<") {
		return marker{}, false
	}
	match := markerSyntax.FindStringSubmatch(strings.TrimSpace(comment))
	if match == nil {
		return marker{}, false
	}
	spelling := strings.TrimSuffix(match[1]+match[3], ":")
	// OpenShift's FeatureGateAwareEnum and its like mean what the plain markers do.
	names := strings.Split(strings.ReplaceAll(strings.ToLower(spelling), "featuregateaware", ""), ":")
	return marker{spelling: spelling, names: names, value: strings.TrimSpace(match[2] + match[4])}, true
}

func implied(name, value string, at finding.Location) marker {
	return marker{at: at, spelling: name, names: []string{name}, value: value}
}

func (m marker) is(name string) bool {
	return slices.Contains(m.names, name)
}

// equals heeds letter case, since a generator ignores a marker until it is spelt right.
func (m marker) equals(other marker) bool {
	return m.value == other.value && m.spelling == other.spelling
}

// text returns the value without its quotes.
func (m marker) text() string {
	return unquote(m.value)
}

// argument returns one of a marker's named arguments. The first one's name is the last of the marker's names.
func (m marker) argument(name string) (value string, found bool) {
	for _, match := range argument.FindAllStringSubmatch(m.names[len(m.names)-1]+"="+m.value, -1) {
		if strings.EqualFold(match[1], name) {
			return unquote(strings.TrimSpace(match[2])), true
		}
	}
	return "", false
}

func unquote(text string) string {
	if unquoted, err := strconv.Unquote(text); err == nil {
		return unquoted
	}
	return text
}
