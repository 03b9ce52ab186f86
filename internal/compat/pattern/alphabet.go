package pattern

import (
	"regexp/syntax"
	"slices"
	"unicode"
)

// span is the runes from first to last.
type span struct{ first, last rune }

// class is a set of runes that no pattern under study tells apart.
type class struct {
	spans []span
	group int
}

// groups orders all runes from the most readable to the least. No class
// crosses a group, which also keeps word characters and the newline apart, as
// \b and (?m) need. Surrogates are left out, since no string holds them.
var groups = [][]span{
	{{'a', 'z'}},
	{{'0', '9'}},
	{{'A', 'Z'}},
	{{'-', '/'}},
	{{'_', '_'}},
	{{'!', ','}, {':', '@'}, {'[', '^'}, {'`', '`'}, {'{', '~'}},
	{{' ', ' '}},
	{{0xc0, 0xd7ff}},
	{{'\n', '\n'}},
	{{'\t', '\t'}, {0xa0, 0xbf}, {0xe000, unicode.MaxRune}, {0, 8}, {0xb, 0x1f}, {0x7f, 0x9f}},
}

const (
	digitGroup = 1
	// visibleGroups is how many of the groups are visible ASCII.
	visibleGroups = 6
)

// alphabet divides the runes into classes, the most readable first.
func alphabet(programs []*syntax.Prog, constraints []Constraint) (classes []class) {
	tests, changesCase := runeTests(programs), false
	for _, constraint := range constraints {
		for _, step := range constraint.View {
			tests = append(tests, &syntax.Inst{Op: syntax.InstRune1, Rune: []rune{max(step.counted, 0)}})
			changesCase = changesCase || step.toCase != 0
		}
	}
	cuts := cutPoints(tests)
	if changesCase {
		for _, cut := range cuts {
			cuts = append(cuts, lower.of(cut), upper.of(cut))
		}
		slices.Sort(cuts)
		cuts = slices.Compact(cuts)
	}
	for group, spans := range groups {
		bySignature := map[string]int{}
		for _, whole := range spans {
			for first := whole.first; first <= whole.last; {
				last := whole.last
				if next, _ := slices.BinarySearch(cuts, first+1); next < len(cuts) {
					last = min(last, cuts[next]-1)
				}
				key := signature(tests, first)
				if changesCase {
					key += signature(tests, lower.of(first)) + signature(tests, upper.of(first))
				}
				if _, known := bySignature[key]; !known {
					bySignature[key] = len(classes)
					classes = append(classes, class{group: group})
				}
				members := &classes[bySignature[key]].spans
				*members = append(*members, span{first, last})
				first = last + 1
			}
		}
	}
	return classes
}

// runeTests returns the distinct instructions that consume a rune.
func runeTests(programs []*syntax.Prog) (tests []*syntax.Inst) {
	for _, program := range programs {
		for i := range program.Inst {
			inst := &program.Inst[i]
			same := func(other *syntax.Inst) bool { return other.Arg == inst.Arg && slices.Equal(other.Rune, inst.Rune) }
			if consumesRune(inst) && !slices.ContainsFunc(tests, same) {
				tests = append(tests, inst)
			}
		}
	}
	return tests
}

func consumesRune(inst *syntax.Inst) bool {
	switch inst.Op {
	case syntax.InstRune, syntax.InstRune1, syntax.InstRuneAny, syntax.InstRuneAnyNotNL:
		return true
	}
	return false
}

// cutPoints returns, in order, the runes at which some test can change its answer.
func cutPoints(tests []*syntax.Inst) (cuts []rune) {
	for _, test := range tests {
		if len(test.Rune) > 1 {
			for i := 0; i < len(test.Rune); i += 2 {
				cuts = append(cuts, test.Rune[i], test.Rune[i+1]+1)
			}
		} else if len(test.Rune) == 1 {
			// A single rune may stand for all its cases.
			only := test.Rune[0]
			cuts = append(cuts, only, only+1)
			for other := unicode.SimpleFold(only); other != only; other = unicode.SimpleFold(other) {
				cuts = append(cuts, other, other+1)
			}
		}
	}
	slices.Sort(cuts)
	return slices.Compact(cuts)
}

func signature(tests []*syntax.Inst, r rune) string {
	answers := make([]byte, len(tests))
	for i, test := range tests {
		if test.MatchRune(r) {
			answers[i] = 1
		}
	}
	return string(answers)
}
