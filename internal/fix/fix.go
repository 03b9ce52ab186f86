// Package fix mends CRD files by editing their text, so that every other byte stays as it is.
package fix

import (
	"bytes"
	"fmt"
	"path"
	"slices"

	"github.com/aymanbagabas/go-udiff"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/crdgate/crdgate/internal/manifest"
)

// Outcome is what fixing one file comes to.
type Outcome struct {
	// Content is the file to write, or nil if it stays as it is.
	Content []byte
	// Diff is the change as a unified diff.
	Diff string
	// Migrated names the CRDs that were rewritten, and Removed the fields that went.
	Migrated, Removed []string
	// Left is what needs a person.
	Left []Obstacle
	// Outdated says that the file has a CRD to migrate, which was not asked for.
	Outdated bool
}

// Obstacle is a fault that cannot be mended safely, and why.
type Obstacle struct {
	Line    int
	Message string
}

func obstacle(doc *manifest.Document, path manifest.Path, format string, args ...any) Obstacle {
	line, _ := doc.Locate(path)
	return Obstacle{line, fmt.Sprintf(format, args...)}
}

// File removes the server-side fields from a file's CRDs. With migrate it also
// rewrites v1beta1 as v1, and changes nothing unless that succeeds for every CRD.
// The lines of obstacles are those of the file as it is afterwards.
func File(name string, data []byte, migrate bool) (Outcome, error) {
	codec := codecOf(data)
	content, err := codec.NewDecoder().Bytes(data)
	if err != nil {
		return Outcome{}, fmt.Errorf("%s: %w", name, err)
	}
	original := newText(name, string(content))
	if len(original.problems) > 0 {
		return Outcome{Left: original.problems}, nil
	}

	outcome := Outcome{Outdated: !migrate && slices.ContainsFunc(original.docs, isOutdated)}
	current := original
	if migrate {
		if current, outcome.Migrated, outcome.Left = migrateAll(original); len(outcome.Left) > 0 {
			return outcome, nil
		}
	}
	// A removal can uncover another, as when a template has the field in two branches.
	for {
		var done []string
		if current, done, outcome.Left = removeServerFields(current); len(done) == 0 {
			break
		}
		outcome.Removed = append(outcome.Removed, done...)
	}
	if current == original {
		return outcome, nil
	}
	if outcome.Content, err = codec.NewEncoder().Bytes([]byte(current.content)); err != nil {
		return Outcome{}, fmt.Errorf("%s: %w", name, err)
	}
	outcome.Diff = udiff.Unified(path.Join("a", name), path.Join("b", name), original.content, current.content)
	return outcome, nil
}

// codecOf returns the encoding that writes a file back as it was read, byte order mark included.
func codecOf(data []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return encoding.Nop
}
