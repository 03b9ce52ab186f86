// Package pattern works out which strings match some regular expressions and
// not others, with the API server's unanchored matching.
package pattern

import (
	"encoding/binary"
	"fmt"
	"regexp/syntax"
	"slices"
	"strconv"
)

// The budgets count work, not time, so that results repeat.
const (
	maxStates = 20_000
	maxWork   = 20_000_000
)

// Constraint says that a string matches Pattern or, with Negated, that it does not.
type Constraint struct {
	Pattern string
	Negated bool
}

// Language is the set of strings that meet some constraints, as a deterministic automaton.
// It is not safe for concurrent use.
type Language struct {
	classes []class
	// next[state][class] is the following state, or dead.
	next      [][]int32
	accepting []bool
	// partial says that the budget ran out, so that some strings may be missing.
	partial bool

	visible, all *lengths
}

const dead = -1

// New returns the strings that meet all constraints.
func New(constraints ...Constraint) (*Language, error) {
	builder := automatonBuilder{constraints: constraints, known: map[string]int32{}}
	for _, constraint := range constraints {
		program, err := compile(constraint.Pattern)
		if err != nil {
			return nil, fmt.Errorf("pattern %q: %w", constraint.Pattern, err)
		}
		builder.programs = append(builder.programs, program)
	}
	return builder.build(), nil
}

func compile(pattern string) (*syntax.Prog, error) {
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return nil, err
	}
	return syntax.Compile(parsed.Simplify())
}

// progress is how far one program has come in a string.
type progress struct {
	matched bool
	threads []uint32
}

// state is the progress of all programs, with the last rune as far as anchors care about it.
type state struct {
	programs []progress
	previous rune
}

type automatonBuilder struct {
	constraints []Constraint
	programs    []*syntax.Prog
	states      []state
	known       map[string]int32
	work        int
	language    Language
}

func (b *automatonBuilder) build() *Language {
	language := &b.language
	language.classes = alphabet(b.programs)
	b.intern(state{programs: make([]progress, len(b.programs)), previous: -1})
	for i := 0; i < len(b.states); i++ {
		row := make([]int32, len(language.classes))
		for c, class := range language.classes {
			row[c] = b.step(b.states[i], class.spans[0].first)
		}
		language.next = append(language.next, row)
		language.accepting = append(language.accepting, b.accepts(b.states[i]))
	}
	return language
}

func (b *automatonBuilder) accepts(at state) bool {
	for i, constraint := range b.constraints {
		if b.advance(i, at, -1).matched == constraint.Negated {
			return false
		}
	}
	return true
}

func (b *automatonBuilder) step(from state, r rune) int32 {
	if b.work > maxWork {
		b.language.partial = true
		return dead
	}
	to := state{programs: make([]progress, len(b.programs)), previous: anchorContext(r)}
	for i, constraint := range b.constraints {
		now := b.advance(i, from, r)
		cannotMatch := !now.matched && len(now.threads) == 0 && b.programs[i].StartCond()&syntax.EmptyBeginText != 0
		if now.matched && constraint.Negated || cannotMatch && !constraint.Negated {
			return dead
		}
		to.programs[i] = now
	}
	return b.intern(to)
}

// anchorContext keeps only what anchors can see of a rune, so that more states coincide.
func anchorContext(r rune) rune {
	switch {
	case syntax.IsWordChar(r):
		return 'a'
	case r == '\n':
		return r
	}
	return ' '
}

// advance runs one program over the next rune, which is -1 at the end of the string.
func (b *automatonBuilder) advance(index int, from state, r rune) (to progress) {
	if from.programs[index].matched {
		return progress{matched: true}
	}
	program := b.programs[index]
	holding := syntax.EmptyOpContext(from.previous, r)
	// A match may start anywhere.
	pending := append(slices.Clone(from.programs[index].threads), uint32(program.Start))
	seen := map[uint32]bool{}
	for len(pending) > 0 {
		pc := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if seen[pc] {
			continue
		}
		seen[pc] = true
		b.work++
		switch inst := &program.Inst[pc]; {
		case inst.Op == syntax.InstMatch:
			return progress{matched: true}
		case inst.Op == syntax.InstAlt, inst.Op == syntax.InstAltMatch:
			pending = append(pending, inst.Out, inst.Arg)
		case inst.Op == syntax.InstCapture, inst.Op == syntax.InstNop,
			inst.Op == syntax.InstEmptyWidth && syntax.EmptyOp(inst.Arg)&^holding == 0:
			pending = append(pending, inst.Out)
		case consumesRune(inst) && r >= 0 && inst.MatchRune(r):
			to.threads = append(to.threads, inst.Out)
		}
	}
	slices.Sort(to.threads)
	to.threads = slices.Compact(to.threads)
	return to
}

func (b *automatonBuilder) intern(s state) int32 {
	key := []byte{byte(s.previous)}
	for _, program := range s.programs {
		key = strconv.AppendBool(key, program.matched)
		key = binary.AppendUvarint(key, uint64(len(program.threads)))
		for _, pc := range program.threads {
			key = binary.AppendUvarint(key, uint64(pc))
		}
	}
	id, ok := b.known[string(key)]
	if !ok {
		if len(b.states) == maxStates {
			b.language.partial = true
			return dead
		}
		id = int32(len(b.states))
		b.known[string(key)], b.states = id, append(b.states, s)
	}
	return id
}
