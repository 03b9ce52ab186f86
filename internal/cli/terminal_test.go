//go:build unix

package cli

import (
	"io"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"
)

// onTerminal returns what a command shows on a terminal.
func onTerminal(t *testing.T, args ...string) string {
	t.Helper()
	screen, terminal, err := pty.Open()
	if err != nil {
		t.Skip(err)
	}
	defer screen.Close()
	go func() {
		defer terminal.Close()
		Main(args, terminal, terminal)
	}()
	// A closed terminal ends the read with an error.
	shown, _ := io.ReadAll(screen)
	return string(shown)
}

func TestColorOnATerminal(t *testing.T) {
	for _, c := range []struct {
		term, noColor, flag string
		want                bool
	}{
		{"xterm", "", "auto", true},
		{"xterm", "1", "auto", false},
		{"dumb", "", "auto", false},
		{"xterm", "", "never", false},
		{"xterm", "1", "always", true},
	} {
		t.Setenv("TERM", c.term)
		t.Setenv("NO_COLOR", c.noColor)
		shown := onTerminal(t, "lint", "--color", c.flag, "testdata/crds")
		if !strings.Contains(shown, "failed") || strings.Contains(shown, "\x1b[0m") != c.want {
			t.Errorf("%+v shows %q", c, shown)
		}
	}
}

func TestProgressShowsOnlyOnceARunIsLong(t *testing.T) {
	for wait, want := range map[time.Duration]string{
		time.Hour:  "",
		-time.Hour: eraseLine + "checking files: 1 of 2" + eraseLine,
	} {
		var shown strings.Builder
		line := &progress{terminal: &shown, next: time.Now().Add(wait)}
		line.update(1, 2)
		line.erase()
		if shown.String() != want {
			t.Errorf("after %v: got %q, want %q", -wait, shown.String(), want)
		}
	}
}
