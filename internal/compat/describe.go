package compat

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/crdgate/crdgate/internal/compat/constraints"
	"github.com/crdgate/crdgate/internal/schema"
)

const (
	maxValueLength = 60
	maxRuleLength  = 160
	maxListed      = 5
)

// describe returns a JSON value as a message shows it: in full if it is short, and else by its size.
func describe(value any) string {
	if text := schema.JSONText(value); len(text) < maxValueLength {
		return text
	}
	switch value := value.(type) {
	case string:
		return fmt.Sprintf("a string of %d characters", utf8.RuneCountInString(value))
	case []any:
		return fmt.Sprintf("a list of %s", counted(len(value), "item"))
	case map[string]any:
		return fmt.Sprintf("an object with %s", counted(len(value), "key"))
	}
	return fmt.Sprint(value)
}

func counted(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprint(count, " ", noun)
}

func describeSetting(keyword constraints.Keyword, before, after *schema.Node) string {
	was, is := keyword.Setting(before), keyword.Setting(after)
	if was == "" || was == is || keyword.Name == "enum" {
		return fmt.Sprintf("%s is now %s", keyword.Name, clip(is))
	}
	return fmt.Sprintf("%s is now %s instead of %s", keyword.Name, clip(is), clip(was))
}

func clip(text string) string {
	if runes := []rune(text); len(runes) > maxRuleLength {
		return string(runes[:maxRuleLength]) + "…"
	}
	return text
}

func list(items []string) string {
	if len(items) > maxListed {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:maxListed], ", "), len(items)-maxListed)
	}
	return strings.Join(items, ", ")
}
