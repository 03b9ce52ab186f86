package fix

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"
	"golang.org/x/text/encoding/unicode"
)

// savings are ordinary ways to save a file, each of which a fix must keep.
var savings = map[string]func(string) string{
	"plain": func(text string) string { return text },
	"CRLF":  func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
	"BOM":   func(text string) string { return byteOrderMark + text },
	"UTF-16": func(text string) string {
		wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		return wide
	},
}

// fixed returns the content of a file after a fix, and what is left for a person.
func fixed(t *testing.T, content string, migrate bool) (after, left string) {
	t.Helper()
	outcome, err := File("crd.yaml", []byte(content), migrate)
	if err != nil {
		t.Fatal(err)
	}
	for _, obstacle := range outcome.Left {
		left += fmt.Sprintf("%d: %s\n", obstacle.Line, obstacle.Message)
	}
	if outcome.Content == nil {
		return content, left
	}
	return string(outcome.Content), left
}

// Each archive has a file "before". Without "after" it must stay as it is, and without "left" need no person.
func TestFile(t *testing.T) {
	archives, err := filepath.Glob("testdata/*/*.txtar")
	if err != nil || len(archives) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, name := range archives {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		parts := map[string]string{"after": string(archive.Files[0].Data)}
		for _, file := range archive.Files {
			parts[file.Name] = string(file.Data)
		}
		migrate := filepath.Base(filepath.Dir(name)) == "migrate"
		for saving, save := range savings {
			t.Run(name+"/"+saving, func(t *testing.T) {
				after, left := fixed(t, save(parts["before"]), migrate)
				if diff := cmp.Diff(save(parts["after"]), after) + cmp.Diff(parts["left"], left); diff != "" {
					t.Fatal(diff)
				}
				if again, _ := fixed(t, after, migrate); again != after {
					t.Errorf("a second run changes the file:\n%s", cmp.Diff(after, again))
				}
			})
		}
	}
}

func TestReplaceKeepsModeAndSymlink(t *testing.T) {
	folder := t.TempDir()
	target, link := filepath.Join(folder, "crd.yaml"), filepath.Join(folder, "link.yaml")
	if err := os.WriteFile(target, []byte("old"), 0o640); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink("crd.yaml", link); err != nil {
		t.Skip(err)
	}
	if err := Replace(link, []byte("new")); err != nil {
		t.Fatal(err)
	}
	content, _ := os.ReadFile(target)
	info, _ := os.Stat(target)
	files, _ := os.ReadDir(folder)
	if string(content) != "new" || info.Mode().Perm() != 0o640 || len(files) != 2 {
		t.Errorf("content %q, mode %v, files %v", content, info.Mode(), files)
	}
}

func FuzzFile(f *testing.F) {
	archives, _ := filepath.Glob("testdata/*/*.txtar")
	for _, name := range archives {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(archive.Files[0].Data), strings.Contains(name, "migrate"))
	}
	f.Fuzz(func(t *testing.T, content string, migrate bool) {
		after, _ := fixed(t, content, migrate)
		if again, _ := fixed(t, after, migrate); again != after {
			t.Errorf("a second run changes the file:\n%s", cmp.Diff(after, again))
		}
	})
}
