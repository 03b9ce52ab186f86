package compat

import (
	"maps"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/crdgate/crdgate/internal/apiserver"
	"github.com/crdgate/crdgate/internal/compat/celexpr"
	"github.com/crdgate/crdgate/internal/compat/constraints"
	"github.com/crdgate/crdgate/internal/compat/solver"
	"github.com/crdgate/crdgate/internal/schema"
)

// maxVariants is how many variants of one object are tried.
const maxVariants = 60

// guessWitness is the last resort for a rule that the solver cannot see into. It builds objects that have all that the
// rule reads, and puts each before both CRDs with its variants: as creates, and as updates to and from the object.
func (p *proof) guessWitness() bool {
	p.rules.useAll = true
	for _, size := range []largest{{maxElements: 1}, {maxElements: 2}, {maxElements: 64, longStrings: true}} {
		size.rules, size.divisor = []newRule{*p.rule}, 1
		p.before.search(p.rules.newSearch(p.cache, nil), sequence{isBrief: true}, p.hasSize(size), func(writes candidate) bool {
			if !p.before.replay(writes).isAccepted() {
				return false
			}
			p.tryVariants(writes.sent(), size)
			return true
		})
		if p.witness != nil {
			return true
		}
	}
	return p.requests != updatesOnly && !p.cache.Budget.IsSpent() && p.approachOldLimit()
}

func (p *proof) hasSize(size largest) goal {
	return func(object *solver.Slot) solver.Formula {
		return solver.And(reaches(object, pathBelow(nil, p.at)), size.of(object, nil, maxLargestBytes/utf8.UTFMax))
	}
}

// approachOldLimit is for a limit on a total that is lowered. It bisects for the longest strings that the old rules still accept.
func (p *proof) approachOldLimit() bool {
	const maxRunes = 1 << 14
	isElsewhere := func(slot *solver.Slot, rule *validationRule) bool {
		return !shareInput(inputsOf(*rule, pathOfSlot(slot)), p.inputs)
	}
	for _, elements := range []int{64, 4} {
		sort.Search(maxRunes, func(runes int) (isTooLong bool) {
			if p.witness != nil {
				return true
			}
			size := largest{rules: []newRule{*p.rule}, divisor: 1, longStrings: true, maxElements: elements, maxRunes: runes + 1}
			isTooLong = true
			p.before.search(constraints.NewPartialSearch(p.cache, isElsewhere), sequence{isBrief: true}, p.hasSize(size), func(writes candidate) bool {
				_, objections := p.confirm(sequence{}, writes)
				isTooLong = len(objections) > 0
				return true
			})
			return isTooLong
		})
	}
	return p.witness != nil
}

func (p *proof) tryVariants(object apiserver.Object, size largest) {
	variants := []any{object, widened(p.before.root(), object)}
	if !size.longStrings {
		variants = append(variants, withOneEdit(p.before.root(), object, nil, size.looksAt)...)
	}
	shows := func(q sequence, writes ...apiserver.Object) bool {
		for i := range writes {
			writes[i] = runtime.DeepCopyJSON(writes[i])
		}
		isWitness, _ := p.confirm(q, writes)
		return isWitness
	}
	create, change := sequence{}, sequence{updates: []update{anyChange}}
	for _, value := range variants[:min(len(variants), maxVariants)] {
		variant := value.(apiserver.Object)
		if p.requests != updatesOnly && shows(create, variant) || p.requests != anyWrite && (shows(change, object, variant) || shows(change, variant, object)) {
			return
		}
	}
}

// widened returns a value whose free strings have as many characters as before, each of four bytes.
func widened(node *schema.Node, value any) any {
	const wideLetters = 0x20000
	if node == nil || node.Undeclared || node.Metadata {
		return value
	}
	switch value := value.(type) {
	case string:
		wide := strings.Map(func(r rune) rune { return wideLetters + r%utf8.RuneSelf }, value)
		if len(node.Keywords.Enum) == 0 && node.Keywords.Format == "" && (node.Pattern() == nil || node.Pattern().MatchString(wide)) {
			return wide
		}
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = widened(node.Items, item)
		}
		return items
	case map[string]any:
		fields := maps.Clone(value)
		for key, field := range value {
			if !node.Resource || !slices.Contains(schema.TypeFields, key) {
				fields[key] = widened(node.Field(key), field)
			}
		}
		return fields
	}
	return value
}

// withOneEdit returns copies of the value at a path, each with one list reversed or shortened or one scalar changed. They share their other parts.
func withOneEdit(node *schema.Node, value any, path []string, matters func(path []string) bool) (variants []any) {
	if node == nil || node.Metadata || !matters(path) {
		return nil
	}
	switch value := value.(type) {
	case []any:
		if len(value) > 1 {
			reversed := slices.Clone(value)
			slices.Reverse(reversed)
			variants = append(variants, reversed, value[1:])
		}
		for i, item := range value {
			for _, edited := range withOneEdit(node.Items, item, append(slices.Clip(path), celexpr.AnyElement), matters) {
				variants = append(variants, slices.Replace(slices.Clone(value), i, i+1, edited))
			}
		}
		return variants
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			for _, edited := range withOneEdit(node.Field(key), value[key], append(slices.Clip(path), key), matters) {
				fields := maps.Clone(value)
				fields[key] = edited
				variants = append(variants, fields)
			}
		}
		return variants
	}
	return otherScalars(node, value)
}

func otherScalars(node *schema.Node, value any) []any {
	if members := node.Enum(); len(members) > 0 {
		others := slices.DeleteFunc(members, func(member any) bool { return solver.SameValue(member, value) })
		return others[:min(len(others), 2)]
	}
	if format, hasFormat := node.StringFormat(); hasFormat && len(format.Examples) > 1 {
		return []any{format.Examples[0], format.Examples[1]}
	}
	switch value := value.(type) {
	case string:
		return []any{value + "a", value + "1"}
	case int64:
		return []any{value + 1, value - 1}
	case float64:
		return []any{value + 1}
	case bool:
		return []any{!value}
	}
	return nil
}
