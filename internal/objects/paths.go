package objects

import (
	"strconv"
	"strings"

	"github.com/crdgate/crdgate/internal/manifest"
)

// resolve finds the path that the server wrote as a.b[0].c or a[b], where keys may hold dots and brackets too.
// A key that the value lacks, such as a required one, ends the path.
func resolve(value any, text string) manifest.Path {
	text = strings.TrimPrefix(text, ".")
	if text == "" {
		return nil
	}
	var step, rest string
	try := func(key string) {
		for _, written := range []string{key, "[" + key + "]"} {
			after, ok := strings.CutPrefix(text, written)
			if ok && len(key) > len(step) && (after == "" || after[0] == '.' || after[0] == '[') {
				step, rest = key, after
			}
		}
	}
	switch value := value.(type) {
	case map[string]any:
		for key := range value {
			try(key)
		}
	case []any:
		try(text[:len(text)-len(strings.TrimLeft(text, "0123456789"))])
		if index, _, ok := strings.Cut(text[1:], "]"); ok {
			try(index)
		}
	}
	if step == "" {
		return manifest.Path{text}
	}
	child, _ := valueAt(value, manifest.Path{step})
	return append(manifest.Path{step}, resolve(child, rest)...)
}

func valueAt(value any, path manifest.Path) (_ any, present bool) {
	for _, step := range path {
		fields, _ := value.(map[string]any)
		items, _ := value.([]any)
		if index, err := strconv.Atoi(step); err == nil && index >= 0 && index < len(items) {
			value = items[index]
		} else if value, present = fields[step]; !present {
			return nil, false
		}
	}
	return value, true
}

// spell writes a path as the server does, such as spec.ports[0].name.
func spell(value any, path manifest.Path) string {
	var text strings.Builder
	for _, step := range path {
		if _, isList := value.([]any); isList {
			text.WriteString("[" + step + "]")
		} else {
			text.WriteString("." + step)
		}
		value, _ = valueAt(value, manifest.Path{step})
	}
	return strings.TrimPrefix(text.String(), ".")
}
