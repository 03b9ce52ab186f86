package report

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// A witness for a limit has a value just past it, such as a string of 4,097 characters, and nobody reads that.
const (
	// A string past longString characters is cut to keptCharacters.
	longString     = 60
	keptCharacters = 16
	// A list or a map past longCollection items is cut to keptItems.
	longCollection = 8
	keptItems      = 2
	// What the server says is cut in the middle past longDetail characters, since its reason comes last.
	longDetail = 400
)

// abbreviate shortens the long values in and below a node, each with a comment that gives its size. It reports whether there was one.
func abbreviate(node *yaml.Node) (shortened bool) {
	switch size := len(node.Content); {
	case node.Kind == yaml.ScalarNode && utf8.RuneCountInString(node.Value) > longString:
		node.LineComment = count(utf8.RuneCountInString(node.Value), "character")
		node.Value, node.Style = clip(node.Value, keptCharacters), yaml.DoubleQuotedStyle
		return true
	case node.Kind == yaml.SequenceNode && size > longCollection:
		node.Content, node.Style, shortened = append(node.Content[:keptItems], ellipsis(count(size, "item"))), 0, true
	case node.Kind == yaml.MappingNode && size/2 > longCollection && hasEqualValues(node):
		node.Content, shortened = append(node.Content[:2*keptItems], ellipsis(""), ellipsis(count(size/2, "key"))), true
	}
	for i, child := range node.Content {
		if isKey := node.Kind == yaml.MappingNode && i%2 == 0; !isKey {
			shortened = abbreviate(child) || shortened
		}
	}
	return shortened
}

func ellipsis(comment string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Value: "…", LineComment: comment}
}

// hasEqualValues tells a map that was filled to a size from an object with many required fields, any of which may matter.
func hasEqualValues(mapping *yaml.Node) bool {
	for pair := range slices.Chunk(mapping.Content, 2) {
		if !reflect.DeepEqual(pair[1], mapping.Content[1]) {
			return false
		}
	}
	return true
}

// quotedValue matches the value that the server repeats in its error.
var quotedValue = regexp.MustCompile(`value: ("(?:[^"\\]|\\.)*")`)

// abbreviateDetail shortens what the server says of a witness.
func abbreviateDetail(detail string) string {
	detail = quotedValue.ReplaceAllStringFunc(detail, func(match string) string {
		value, err := strconv.Unquote(quotedValue.FindStringSubmatch(match)[1])
		if err != nil || utf8.RuneCountInString(value) <= longString {
			return match
		}
		return fmt.Sprintf("value: %q", clip(value, keptCharacters))
	})
	if runes := []rune(detail); len(runes) > longDetail {
		return string(runes[:longDetail/2]) + " … " + string(runes[len(runes)-longDetail/2:])
	}
	return detail
}
