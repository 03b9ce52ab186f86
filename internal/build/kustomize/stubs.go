package kustomize

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/crdgate/crdgate/internal/build/sandbox"
	"github.com/crdgate/crdgate/internal/manifest"
)

// Schemas are nearly all of a build's input, and Kustomize copies each of their values once for every level above it.
// So it first gets a string, a stub, in place of each part of a schema whose key no kustomization or patch mentions.
// Whatever reaches into such a part all the same fails on the string, and the build is then made again with the whole files.

const stubPrefix = "crdgate-stub-"

// stubs holds the text of each part that was taken out, by the stub that stands for it.
type stubs map[string]string

// withStubs returns the input with stubs in the schemas of its resources.
func (input Input) withStubs() (Input, stubs) {
	var settings []byte
	for name, text := range input.Files {
		if bytes.Contains(text, []byte(stubPrefix)) {
			return input, nil
		}
		if input.isSetting[name] {
			settings = append(append(settings, text...), '\n')
		}
	}
	stubbed, taken := Input{Root: input.Root, Files: maps.Clone(input.Files)}, stubs{}
	for name, text := range input.Files {
		if !input.isSetting[name] && bytes.Contains(text, []byte(schemaKey)) {
			stubbed.Files[name] = taken.takeFrom(string(text), settings)
		}
	}
	return stubbed, taken
}

const schemaKey = "openAPIV3Schema"

// blockKey matches a line whose value is on the lines below.
var blockKey = regexp.MustCompile(`^ *([\w.-]+):\s*$`)

// takeFrom returns a file with a stub for each value in a schema that stands on lines of its own, and whose key the settings lack.
func (s stubs) takeFrom(text string, settings []byte) (rest []byte) {
	const outside = -1
	schemaIndent := outside
	for text != "" {
		line := strings.SplitAfterN(text, "\n", 2)[0]
		indent := manifest.Indentation(line)
		if indent <= schemaIndent && !isBlank(line) {
			schemaIndent = outside
		}
		if strings.TrimSpace(line) == schemaKey+":" && schemaIndent == outside {
			schemaIndent = indent
		}
		text = text[len(line):]
		key := blockKey.FindStringSubmatch(line)
		if schemaIndent == outside || isBlank(line) || key != nil && bytes.Contains(settings, []byte(key[1])) {
			rest = append(rest, line...)
			continue
		}
		block := indentedBeyond(indent, text)
		if text = text[len(block):]; key == nil || isBlank(block) {
			// The lines below may be those of a description.
			rest = append(append(rest, line...), block...)
			continue
		}
		stub := fmt.Sprintf("%s%x", stubPrefix, sha256.Sum256([]byte(block)))
		s[stub], rest = block, fmt.Appendf(rest, "%*s%s: %s\n", indent, "", key[1], stub)
	}
	return rest
}

// indentedBeyond returns a text's first lines, as far as they are indented by more than some spaces.
func indentedBeyond(indent int, text string) string {
	end := 0
	for line := range strings.Lines(text) {
		if manifest.Indentation(line) <= indent && !isBlank(line) {
			break
		}
		end += len(line)
	}
	return text[:end]
}

// isBlank reports whether a text has only white space and comments.
func isBlank(text string) bool {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			return false
		}
	}
	return true
}

// asJSON converts a part that was taken out as Kustomize converts an object. It is nil if the part cannot be read by itself.
func asJSON(part string) []byte {
	var node yaml.Node
	var value any
	// What aliases expand to is bounded only in the sandbox.
	if yaml.Unmarshal([]byte(part), &node) != nil || hasAnchor(&node) || node.Decode(&value) != nil {
		return nil
	}
	text, _ := json.Marshal(value)
	return text
}

func hasAnchor(node *yaml.Node) bool {
	return node.Anchor != "" || slices.ContainsFunc(node.Content, hasAnchor)
}

// restore puts the parts, as JSON by their stubs, back into an output. It reports whether that gives the output of the whole files.
func restore(output Output, parts map[string][]byte) bool {
	size := 0
	for i, o := range output.Objects {
		pieces := bytes.Split(o.JSON, []byte(`"`+stubPrefix))
		whole := slices.Clone(pieces[0])
		for _, piece := range pieces[1:] {
			digest, rest, _ := bytes.Cut(piece, []byte(`"`))
			part := parts[stubPrefix+string(digest)]
			if size += len(part); part == nil || size > sandbox.DefaultLimits.Output {
				return false
			}
			whole = append(append(whole, part...), rest...)
		}
		// What is left stands within a string, as in a ConfigMap that holds a CRD.
		if bytes.Contains(whole, []byte(stubPrefix)) {
			return false
		}
		output.Objects[i].JSON = whole
	}
	return output.Failure == "" && !slices.ContainsFunc(slices.Collect(maps.Values(parts)), func(part []byte) bool { return part == nil })
}
