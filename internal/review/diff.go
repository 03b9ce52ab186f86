package review

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/crdgate/crdgate/internal/github"
)

var hunkHeader = regexp.MustCompile(`^@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@`)

// row is one line of a patch. An added line has no old number and a deleted one no new number.
type row struct {
	old, new int
	text     string
}

// patch is the lines of a file on which GitHub takes a comment. One comment elsewhere loses the whole review.
type patch struct {
	path string
	// rows has an empty row before each hunk, so that no range can span two.
	rows []row
	// byOld and byNew give a line's index in rows.
	byOld, byNew map[int]int
}

func parsePatch(file github.ChangedFile) *patch {
	p := &patch{path: file.Path, byOld: map[int]int{}, byNew: map[int]int{}}
	var oldLine, newLine int
	for line := range strings.Lines(file.Patch) {
		if header := hunkHeader.FindStringSubmatch(line); header != nil {
			oldLine, _ = strconv.Atoi(header[1])
			newLine, _ = strconv.Atoi(header[2])
			p.rows = append(p.rows, row{})
			continue
		}
		if line[0] == '\\' { // No newline at end of file.
			continue
		}
		r := row{text: line[1:]}
		if line[0] != '+' {
			r.old, p.byOld[oldLine] = oldLine, len(p.rows)
			oldLine++
		}
		if line[0] != '-' {
			r.new, p.byNew[newLine] = newLine, len(p.rows)
			newLine++
		}
		p.rows = append(p.rows, r)
	}
	return p
}

// diff is a pull request's patches, by the path that a file has and by the path that it had.
type diff struct {
	byPath, byOldPath map[string]*patch
}

func newDiff(files []github.ChangedFile) diff {
	d := diff{map[string]*patch{}, map[string]*patch{}}
	for _, file := range files {
		p := parsePatch(file)
		d.byPath[file.Path], d.byOldPath[file.OldPath] = p, p
	}
	return d
}

// onNewLines anchors a comment to lines of the head, if one hunk shows them with no deleted line between.
func (d diff) onNewLines(path string, first, last int) *github.Anchor {
	p := d.byPath[path]
	if p == nil {
		return nil
	}
	start, hasFirst := p.byNew[first]
	end, hasLast := p.byNew[last]
	if !hasFirst || !hasLast || end-start != last-first {
		return nil
	}
	return &github.Anchor{Path: path, Side: github.Right, First: first, Last: last}
}

// onOldLine anchors a comment to a line of the old side. The text must match,
// because the old side that was checked need not be the pull request's.
func (d diff) onOldLine(path string, line int, text string) *github.Anchor {
	p := d.byOldPath[path]
	if p == nil {
		return nil
	}
	i, shown := p.byOld[line]
	if !shown || !strings.Contains(p.rows[i].text, strings.TrimSpace(text)) {
		return nil
	}
	// git may have matched the line with a like one that stays, and such a line is on the right.
	if kept := p.rows[i].new; kept != 0 {
		return d.onNewLines(p.path, kept, kept)
	}
	return &github.Anchor{Path: p.path, Side: github.Left, First: line, Last: line}
}
