package celexpr

import (
	"fmt"
	"math"
	"math/big"
	"strings"
	"time"

	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"k8s.io/apimachinery/pkg/api/resource"
	apiservercel "k8s.io/apiserver/pkg/cel"
	"k8s.io/kube-openapi/pkg/validation/strfmt"

	"github.com/crdgate/crdgate/internal/compat/pattern"
	"github.com/crdgate/crdgate/internal/compat/solver"
	"github.com/crdgate/crdgate/internal/schema"
)

// unit is a CEL type whose values compare like numbers.
type unit struct {
	// scale reads a string as the function with the type's name does.
	scale solver.Scale
	// Arithmetic fails outside least and most. They are nil for a type whose arithmetic is not translated.
	least, most *big.Rat
}

func whole(n int64) *big.Rat { return big.NewRat(n, 1) }

var (
	timeGrains = []*big.Rat{whole(int64(time.Hour)), whole(int64(time.Minute)), whole(int64(time.Second)), whole(int64(time.Millisecond)), whole(1)}

	doubleUnits  = &unit{}
	integerUnits = &unit{least: whole(math.MinInt64), most: whole(math.MaxInt64), scale: solver.Scale{
		Name: "int", Whole: true, Measure: measuredBy("int(text)"), Spell: plainDigits.spell, Beyond: plainDigits.beyond,
	}}
	// The scale is not Whole, since half of these are beyond int64.
	unsignedUnits = &unit{scale: solver.Scale{Name: "uint", Measure: measuredBy("uint(text)"), Spell: plainDigits.spell, Beyond: plainDigits.beyond, Grains: []*big.Rat{whole(1)}}}
	// Durations and times are in nanoseconds.
	durationUnits = &unit{least: whole(math.MinInt64), most: whole(math.MaxInt64), scale: solver.Scale{
		Name: "duration", Whole: true, Measure: measuredBy("duration(text)"), Grains: timeGrains, Spell: spellDuration, Beyond: durationSuffixes.beyond,
	}}
	timestampUnits = &unit{
		least: nanoseconds(time.Date(1, 1, 1, 0, 0, 0, 0, time.UTC)), most: nanoseconds(time.Date(9999, 12, 31, 23, 59, 59, 999_999_999, time.UTC)),
		scale: solver.Scale{Name: "timestamp", Measure: measuredBy("timestamp(text)"), Grains: timeGrains, Spell: spellTime(time.RFC3339Nano)},
	}
	quantityUnits = &unit{scale: solver.Scale{
		Name: "quantity", Measure: measuredBy("quantity(text)"), Spell: quantitySuffixes.spell, Beyond: quantitySuffixes.beyond,
		Grains: []*big.Rat{whole(1 << 30), whole(1 << 20), whole(1), big.NewRat(1, 1e3), big.NewRat(1, 1e9)},
	}}
	semverUnits = &unit{scale: solver.Scale{
		Name: "semver", Measure: measuredBy("semver(text)"), Spell: spellVersion,
		Grains: []*big.Rat{whole(versionBase * versionBase), whole(versionBase), whole(1)},
	}}
)

// prefixLengths reads the number after the slash of a CIDR.
var prefixLengths = solver.Scale{
	Name: "prefix length", Whole: true, Measure: measuredBy("cidr(text).prefixLength()"),
	Spell: func(value *big.Rat) []string {
		return []string{"10.0.0.0/" + value.RatString(), "2001:db8::/" + value.RatString()}
	},
	Beyond: func(limit *big.Rat, inclusive bool, direction int) string {
		// The patterns for plain digits are anchored at both ends, and the slash takes the place of their start.
		return strings.ReplaceAll(plainDigits.beyond(limit, inclusive, direction), "^", "/")
	},
}

func measuredBy(source string) func(string) solver.Evaluation {
	return func(text string) solver.Evaluation { return evaluate(source, map[string]any{"text": text}) }
}

// unitOf returns the unit of a value for which amountOf has a number.
func unitOf(value ref.Val) *unit {
	switch value.Value().(type) {
	case time.Duration:
		return durationUnits
	case time.Time:
		return timestampUnits
	case *resource.Quantity:
		return quantityUnits
	}
	return semverUnits
}

// amountOf returns a duration, time, quantity or version as a number, which is nil if it cannot be given exactly.
func amountOf(value ref.Val) (amount *big.Rat, hasUnit bool) {
	switch native := value.Value().(type) {
	case time.Duration:
		return whole(int64(native)), true
	case time.Time:
		return nanoseconds(native), true
	case *resource.Quantity:
		// Spelling out a huge exponent would take all memory.
		if !math.IsInf(native.AsApproximateFloat64(), 0) {
			own := native.DeepCopy()
			amount, _ = new(big.Rat).SetString(own.AsDec().String())
		}
		return amount, true
	}
	version, ok := value.(apiservercel.Semver)
	// Pre-releases and versions with huge parts lie between the integers. Proofs need only that there is room for them.
	if !ok || len(version.Pre) > 0 || max(version.Major, version.Minor, version.Patch) >= versionBase {
		return nil, ok
	}
	return whole(int64((version.Major*versionBase+version.Minor)*versionBase + version.Patch)), true
}

const versionBase = 1000

func spellVersion(value *big.Rat) []string {
	next := roundUp(value).Int64()
	text := fmt.Sprintf("%d.%d.%d", next/versionBase/versionBase, next/versionBase%versionBase, next%versionBase)
	if !value.IsInt() {
		text += "-rc.1"
	}
	// Build metadata has no part in the order.
	return []string{text, text + "+a"}
}

func nanoseconds(t time.Time) *big.Rat {
	total := new(big.Rat).Mul(whole(t.Unix()), whole(int64(time.Second)))
	return total.Add(total, whole(int64(t.Nanosecond())))
}

func spellTime(layout string) func(*big.Rat) []string {
	return func(value *big.Rat) []string {
		seconds, rest := new(big.Int).DivMod(roundDown(value), big.NewInt(int64(time.Second)), new(big.Int))
		return []string{time.Unix(seconds.Int64(), rest.Int64()).UTC().Format(layout)}
	}
}

func spellDuration(value *big.Rat) []string {
	return append(durationSuffixes.spell(value), time.Duration(roundDown(value).Int64()).String())
}

func roundDown(value *big.Rat) *big.Int { return new(big.Int).Div(value.Num(), value.Denom()) }

func roundUp(value *big.Rat) *big.Int {
	down := roundDown(new(big.Rat).Neg(value))
	return down.Neg(down)
}

// notation writes a number as digits and a suffix that multiplies them.
type notation struct {
	// suffixes start with the largest.
	suffixes []suffix
	// repeats says that several such parts add up, as in 1h30m.
	repeats bool
}

type suffix struct {
	text   string
	factor *big.Rat
}

var (
	plainDigits      = notation{suffixes: []suffix{{"", whole(1)}}}
	durationSuffixes = notation{repeats: true, suffixes: []suffix{
		{"h", whole(3600e9)}, {"m", whole(60e9)}, {"s", whole(1e9)}, {"ms", whole(1e6)}, {"us", whole(1e3)}, {"ns", whole(1)},
	}}
	quantitySuffixes = notation{suffixes: []suffix{
		{"Ti", whole(1 << 40)}, {"Gi", whole(1 << 30)}, {"Mi", whole(1 << 20)}, {"Ki", whole(1 << 10)},
		{"G", whole(1e9)}, {"M", whole(1e6)}, {"k", whole(1e3)}, {"", whole(1)}, {"m", big.NewRat(1, 1e3)}, {"n", big.NewRat(1, 1e9)},
	}}
)

func (n notation) spell(value *big.Rat) (texts []string) {
	for _, s := range n.suffixes {
		if count := new(big.Rat).Quo(value, s.factor); count.IsInt() {
			texts = append(texts, count.Num().String()+s.text)
		}
	}
	return texts
}

// beyond implements solver.Scale.Beyond.
func (n notation) beyond(limit *big.Rat, inclusive bool, direction int) string {
	// Near the end of int64, values are capped or overflow.
	if roundDown(limit).BitLen() >= 62 {
		return ""
	}
	// Looking down from a limit is looking up from its negation, with the signs swapped.
	toward, away := `\+?`, `-`
	if direction < 0 {
		toward, away, limit = away, toward, new(big.Rat).Neg(limit)
	}
	var larger, smaller []string
	for _, s := range n.suffixes {
		count := new(big.Rat).Quo(limit, s.factor)
		// first is the least integer count that is beyond the limit.
		first := roundUp(count)
		if count.IsInt() && !inclusive {
			first.Add(first, big.NewInt(1))
		}
		larger = append(larger, pattern.DecimalAtLeast(first)+`(?:\.[0-9]*)?`+s.text)
		if first.Sign() <= 0 {
			smaller = append(smaller, pattern.DecimalAtMost(new(big.Int).Neg(first))+s.text)
		}
	}
	result := `^` + toward + `(?:` + strings.Join(larger, "|") + `)$`
	if n.repeats {
		result = `^` + toward + `(?:[0-9.].*[smh])?(?:` + strings.Join(larger, "|") + `)(?:[0-9.].*)?$`
	}
	if limit.Sign() < 0 || limit.Sign() == 0 && inclusive {
		result += `|^` + toward + `[0-9.]|^` + away + `(?:` + strings.Join(smaller, "|") + `)$`
	}
	return result
}

// formatted is a format whose strings CEL reads as numbers of a unit.
type formatted struct {
	unit   *unit
	syntax *solver.Syntax
	scale  *solver.Scale
}

// readAs returns a format that parse reads. Like the server, it does not use CEL's own functions for that.
func readAs(u *unit, syntax solver.Syntax, spell func(*big.Rat) []string, grains []*big.Rat, parse func(string) (ref.Val, error)) formatted {
	syntax.Accepts = func(text string) bool {
		_, err := parse(text)
		return err == nil
	}
	return formatted{u, &syntax, &solver.Scale{
		Name: "format " + syntax.Name, Whole: u.scale.Whole, Spell: spell, Grains: grains,
		Measure: func(text string) solver.Evaluation {
			if value, err := parse(text); err == nil {
				return represent(value)
			}
			return solver.Failed
		},
	}}
}

// numericFormats are by the name of the format. A syntax with a format's own name is checked by the same function.
var numericFormats = map[string]formatted{
	"duration": readAs(durationUnits, solver.Syntax{Name: "duration"}, spellDuration, timeGrains, func(text string) (ref.Val, error) {
		span, err := strfmt.ParseDuration(text)
		return types.Duration{Duration: span}, err
	}),
	"date": readAs(timestampUnits, solver.Syntax{Name: "date"}, spellTime(time.DateOnly), []*big.Rat{whole(int64(24 * time.Hour))}, func(text string) (ref.Val, error) {
		day, err := time.Parse(strfmt.RFC3339FullDate, text)
		return types.Timestamp{Time: day}, err
	}),
	"date-time": readAs(timestampUnits, solver.Syntax{Name: "parsed date-time", Inner: `^` + someDates + someTimes}, spellTime(time.RFC3339Nano), timeGrains,
		func(text string) (ref.Val, error) {
			moment, err := strfmt.ParseDateTime(text)
			return types.Timestamp{Time: time.Time(moment)}, err
		}),
}

func numericFormatOf(node *schema.Node) (formatted, bool) {
	format, ok := numericFormats[node.Keywords.Format]
	return format, ok && Type(node) != ""
}
