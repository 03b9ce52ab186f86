package pattern

import (
	"math"
	"slices"
)

// Strings returns up to limit strings with least to most runes, short and
// readable ones first. complete says that the language has no others in that range.
func (l *Language) Strings(least, most, limit int) (found []string, complete bool) {
	seen := map[string]bool{}
	collect := func(text string) bool {
		if !seen[text] {
			seen[text], found = true, append(found, text)
		}
		return len(found) < limit
	}
	visible, all := l.tables()

	// The empty string shows little and is often refused for other reasons, so it comes late.
	visible.spell(max(least, 1), most, collect)
	if len(found) < limit {
		visible.spell(least, most, collect)
	}
	if len(found) >= limit {
		return found, false
	}
	return found, all.spell(least, most, collect) && !l.partial
}

// Varied returns a few strings that differ in length and in the kind of their characters. The caller must not change them.
func (l *Language) Varied(least, most int) []string {
	if l.varied == nil {
		l.varied = map[[2]int][]string{}
	}
	found, known := l.varied[[2]int{least, most}]
	if !known {
		found = slices.Clip(l.vary(least, most))
		l.varied[[2]int{least, most}] = found
	}
	return found
}

func (l *Language) vary(least, most int) (found []string) {
	_, all := l.tables()
	starts := []int{1, 3, 11, 64, 256}
	for i := range starts {
		starts[i] = max(least, min(starts[i], most))
	}
	for _, start := range slices.Compact(starts) {
		for length := range all.between(start, most) {
			if length < 0 {
				break
			}
			for group := range groups {
				found = append(found, all.favouring(group, length, false))
			}
			// Nines make a number too large to parse.
			found = append(found, all.favouring(digitGroup, length, true))
			break
		}
	}
	return slices.Compact(found)
}

func (l *Language) tables() (visible, all *lengths) {
	if l.all == nil {
		firstInvisible := slices.IndexFunc(l.classes, func(c class) bool { return c.group >= visibleGroups })
		l.visible, l.all = newLengths(l, firstInvisible), newLengths(l, len(l.classes))
	}
	return l.visible, l.all
}

// spell passes each string in the range to yield, and reports whether it came to the end of them.
func (l *lengths) spell(least, most int, yield func(string) bool) bool {
	for length := range l.between(least, most) {
		if length < 0 || !l.spellFrom(0, make([]rune, 0, length), yield) {
			return false
		}
	}
	return true
}

// spellFrom fills prefix to its capacity in every way that ends in acceptance.
func (l *lengths) spellFrom(state int32, prefix []rune, yield func(string) bool) bool {
	remaining := cap(prefix) - len(prefix)
	if remaining == 0 {
		return yield(string(prefix))
	}
	for c, class := range l.language.classes[:l.classes] {
		target, ok := l.follow(state, c, remaining)
		if !ok {
			continue
		}
		for _, span := range class.spans {
			for r := span.first; r <= span.last; r++ {
				if !l.spellFrom(target, append(prefix, r), yield) {
					return false
				}
			}
		}
	}
	return true
}

// favouring builds a string of a length that exists, from one group's runes where it can, and with high from the highest.
func (l *lengths) favouring(group, length int, high bool) string {
	var text []rune
	for state := int32(0); len(text) < length; {
		best, next := -1, int32(dead)
		for c, class := range l.language.classes {
			if target, ok := l.follow(state, c, length-len(text)); ok && (best < 0 || class.group == group) {
				best, next = c, target
			}
		}
		choice := l.language.classes[best].spans[0]
		if high && l.language.classes[best].group == group {
			choice.first = choice.last
		}
		text, state = append(text, choice.first), next
	}
	return string(text)
}

// follow takes one class from a state, if the string can then still end in acceptance.
func (l *lengths) follow(state int32, class, remaining int) (int32, bool) {
	target := l.language.next[state][class]
	row, _ := l.row(remaining - 1)
	return target, target != dead && row[target] == 1
}

// Longest returns the length of the longest string, if there is one and it is known.
func (l *Language) Longest() (longest int, ok bool) {
	_, all := l.tables()
	for length := range all.between(0, math.MaxInt-1) {
		// A string with more runes than there are states passes through a loop.
		if length < 0 || length > len(l.next) {
			return 0, false
		}
		longest = length
	}
	return longest, !l.partial
}
