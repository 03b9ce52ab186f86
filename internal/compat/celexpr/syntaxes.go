package celexpr

import (
	"regexp"
	"slices"
	"strings"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/types"

	"github.com/crdgate/crdgate/internal/compat/solver"
	"github.com/crdgate/crdgate/internal/schema"
)

// parsedBy returns the syntax of the strings for which a CEL expression in `text` does not fail.
func parsedBy(source string, syntax solver.Syntax) *solver.Syntax {
	syntax.Accepts = func(text string) bool {
		value, _, err := run(source, map[string]any{"text": text})
		return err == nil && value != types.False
	}
	return &syntax
}

const (
	decimal      = `([0-9]+(\.[0-9]*)?|\.[0-9]+)`
	durationUnit = `(ns|us|µs|μs|ms|s|m|h)`

	octet = `(25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])`
	ipv4  = octet + `(\.` + octet + `){3}`
	group = `[0-9a-fA-F]{1,4}`
	// someIPv6 starts with a group that is not zero, so that it is no IPv4-mapped address.
	someIPv6 = `[1-9a-fA-F][0-9a-fA-F]{0,3}((:` + group + `){7}|(:` + group + `){5}:` + ipv4 + `|(:` + group + `){0,2}::(` + group + `(:` + group + `){0,3})?)`
	anyIPv6  = `[0-9a-fA-F]{0,4}:[0-9a-fA-F:.]{1,40}`

	uriStart = `^([a-zA-Z][-+.a-zA-Z0-9]*:|/|\*$)`
	someURLs = `^[a-zA-Z][-+.a-zA-Z0-9]*://[-.a-zA-Z0-9]+(:[0-9]+)?(/[-._~/a-zA-Z0-9]*)?(\?[-._~=&/a-zA-Z0-9]*)?$`

	someDates    = `[12][0-9]{3}-((0[1-9]|1[0-2])-(0[1-9]|1[0-9]|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31)`
	someTimes    = `T([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](\.[0-9]{1,9})?(Z|[-+](0[0-9]|1[0-4]):[0-5][0-9])$`
	versionPart  = `(0|[1-9][0-9]*)`
	smallVersion = `(0|[1-9][0-9]{0,17})`
)

var (
	urlExamples  = []string{"https://example.com", "http://example.com/a?b=c", "https://example.com:8443/", "https://a@example.com/a#b", "/a"}
	timeExamples = []string{"2030-01-01T00:00:00Z", "1999-12-31T23:59:59Z"}

	durationSyntax = parsedBy("duration(text)", solver.Syntax{
		Name: "CEL duration", Examples: []string{"1m", "60s", "0s", "1ms", "1h30m", "10000h", "-1s"},
		Outer: `^[-+]?(0|(` + decimal + durationUnit + `)+)$`,
		// Longer numbers, or more of them, could overflow.
		Inner: `^[-+]?(0|([0-9]{1,5}(\.[0-9]+)?` + durationUnit + `){1,8})$`,
	})
	timestampSyntax = parsedBy("timestamp(text)", solver.Syntax{
		Name: "CEL timestamp", Examples: timeExamples,
		Outer: `^[0-9]{4}-[0-9]{2}-[0-9]{2}[Tt][0-9]`, Inner: `^` + someDates + someTimes,
	})
	integerSyntax = parsedBy("int(text)", solver.Syntax{
		Name: "CEL int", Examples: []string{"1", "0", "-1"}, Outer: `^[-+]?0*[0-9]{1,19}$`, Inner: `^[-+]?0*[0-9]{1,18}$`,
	})
	unsignedSyntax = parsedBy("uint(text)", solver.Syntax{Name: "CEL uint", Examples: []string{"1", "0"}, Outer: `^0*[0-9]{1,20}$`, Inner: `^0*[0-9]{1,19}$`})
	quantitySyntax = parsedBy("quantity(text)", solver.Syntax{
		Name: "quantity", Examples: []string{"1", "1Gi", "100m", "0", "-1"},
		Outer: `^[-+.0-9a-zA-Z]+$`, Inner: `^[-+]?` + decimal + `([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,3})?$`,
	})
	semverSyntax = parsedBy("semver(text)", solver.Syntax{
		Name: "semver", Examples: []string{"1.0.0", "0.0.1", "1.0.0-rc.1", "1.0.0+a"},
		Outer: `^` + versionPart + `(\.` + versionPart + `){2}([-+][-+.0-9a-zA-Z]+)?$`,
		Inner: `^` + smallVersion + `(\.` + smallVersion + `){2}(-[a-zA-Z][-0-9a-zA-Z]*(\.` + smallVersion + `)?)?$`,
	})
	looseSemverSyntax = parsedBy("semver(text, true)", solver.Syntax{
		Name: "normalised semver", Examples: []string{"1.0.0", "v1.2", "1.0.0-rc.1"}, Inner: `^v?` + smallVersion + `(\.` + smallVersion + `){0,2}$`,
	})
	ipSyntax = parsedBy("ip(text)", solver.Syntax{
		Name: "IP", Examples: []string{"192.0.2.1", "2001:db8::1", "::1"}, NearMisses: []string{"::ffff:192.0.2.1", "192.0.2.01"},
		Outer: `^(` + ipv4 + `|` + anyIPv6 + `)$`, Inner: `^(` + ipv4 + `|` + someIPv6 + `)$`,
	})
	canonicalIPSyntax = parsedBy("ip.isCanonical(text)", solver.Syntax{
		Name: "canonical IP", Examples: ipSyntax.Examples, Outer: `^(` + ipv4 + `|[0-9a-f:]{2,39})$`, Inner: `^` + ipv4 + `$`,
	})
	cidrSyntax = parsedBy("cidr(text)", solver.Syntax{
		Name: "CIDR", Examples: []string{"192.0.2.0/24", "2001:db8::/32", "0.0.0.0/0", "2001:0db8:1000:1000:1000:1000:198.151.100.100/128"},
		NearMisses: []string{"::ffff:192.0.2.0/120", "192.0.02.0/24"},
		Outer:      `^(` + ipv4 + ipv4Prefix + `|` + anyIPv6 + ipv6Prefix + `)$`, Inner: `^(` + ipv4 + ipv4Prefix + `|` + someIPv6 + ipv6Prefix + `)$`,
	})
	// uriSyntax has the name of the format that is checked by the same function.
	uriSyntax = parsedBy("isURL(text)", solver.Syntax{Name: "uri", Examples: urlExamples, Outer: uriStart, Inner: someURLs})
	// urlSyntax is a little smaller: url() also parses the fragment.
	urlSyntax = parsedBy("url(text)", solver.Syntax{Name: "CEL URL", Examples: urlExamples, Outer: uriStart, Inner: someURLs})
)

const (
	ipv4Prefix = `/(3[0-2]|[12]?[0-9])`
	ipv6Prefix = `/(12[0-8]|1[01][0-9]|[1-9]?[0-9])`
)

// stringParser is a function of Kubernetes' libraries that takes one string.
type stringParser struct {
	syntax *solver.Syntax
	// unit is set if the result compares like a number.
	unit *unit
	// overloaded says that the function also takes other types.
	overloaded bool
}

var stringParsers = map[string]stringParser{
	"duration":  {durationSyntax, durationUnits, true},
	"timestamp": {timestampSyntax, timestampUnits, true},
	"int":       {integerSyntax, integerUnits, true},
	"uint":      {unsignedSyntax, unsignedUnits, true},
	"quantity":  {syntax: quantitySyntax, unit: quantityUnits},
	"semver":    {syntax: semverSyntax, unit: semverUnits},
	"ip":        {syntax: ipSyntax},
	"cidr":      {syntax: cidrSyntax},
	"url":       {syntax: urlSyntax},
}

// syntaxTests are the functions that tell whether a parser would succeed.
var syntaxTests = map[string]*solver.Syntax{
	"isQuantity": quantitySyntax, "isSemver": semverSyntax, "isIP": ipSyntax, "isCIDR": cidrSyntax, "isURL": uriSyntax,
}

// parserIn returns the parser that a call runs on one of its operands.
func parserIn(e ast.Expr) (parser stringParser, operand ast.Expr, ok bool) {
	switch name, args := callOf(e); {
	case len(args) == 1 && !e.AsCall().IsMemberFunction():
		parser, ok = stringParsers[name]
		return parser, args[0], ok
	case name == "semver" && normalises(args):
		return stringParser{syntax: looseSemverSyntax}, args[0], true
	case name == "containsIP" && len(args) == 2:
		return stringParsers["ip"], args[1], true
	case name == "containsCIDR" && len(args) == 2:
		return stringParsers["cidr"], args[1], true
	}
	return parser, nil, false
}

// syntaxTestIn returns the syntax that a call such as isIP(text) tests its first argument for, or nil.
func syntaxTestIn(e ast.Expr) *solver.Syntax {
	switch name, args := callOf(e); {
	case len(args) == 1:
		return syntaxTests[name]
	case name == "isSemver" && normalises(args):
		return looseSemverSyntax
	}
	return nil
}

// normalises recognises the arguments of semver(text, true), which also takes such versions as v1.2.
func normalises(args []ast.Expr) bool {
	return len(args) == 2 && args[1].Kind() == ast.LiteralKind && args[1].AsLiteral() == types.True
}

func (p stringParser) succeeds(slot *solver.Slot) solver.Formula {
	if p.syntax == urlSyntax {
		return solver.And(slot.Conforms(uriSyntax), solver.Or(solver.Not(slot.Matches(hasFragment)), slot.Conforms(urlSyntax)))
	}
	return slot.Conforms(p.syntax)
}

var hasFragment = regexp.MustCompile("#")

const (
	dnsLabel     = `[a-z0-9]([-a-z0-9]*[a-z0-9])?`
	dnsSubdomain = dnsLabel + `(\.` + dnsLabel + `)*`
)

// regularFormats are those of the format library that patterns and a length say exactly.
var regularFormats = map[string]struct {
	pattern   string
	maxLength int
	excluded  string
}{
	"dns1123Label":     {pattern: `^` + dnsLabel + `$`, maxLength: 63},
	"dns1035Label":     {pattern: `^[a-z]([-a-z0-9]*[a-z0-9])?$`, maxLength: 63},
	"dns1123Subdomain": {pattern: `^` + dnsSubdomain + `$`, maxLength: 253},
	"labelValue":       {pattern: `^(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])?$`, maxLength: 63},
	"qualifiedName": {
		pattern: `^(` + dnsSubdomain + `/)?([A-Za-z0-9][-A-Za-z0-9_.]{0,61})?[A-Za-z0-9]$`, maxLength: 253 + 1 + 63, excluded: `^[^/]{254}`,
	},
}

// hasNamedFormat holds when format.NAME().validate() finds no fault with a string.
func hasNamedFormat(name string, slot *solver.Slot) (solver.Formula, bool) {
	if format, ok := regularFormats[name]; ok {
		valid := solver.And(slot.Matches(mustCompile(format.pattern)), slot.SizeAtMost(schema.String, format.maxLength))
		if format.excluded != "" {
			valid = solver.And(valid, solver.Not(slot.Matches(mustCompile(format.excluded))))
		}
		return valid, true
	}
	if whole, isPrefix := strings.CutSuffix(name, "Prefix"); isPrefix {
		// A prefix is the same as a whole name, unless it ends in a dash.
		valid, ok := hasNamedFormat(whole, slot)
		if !ok {
			return nil, false
		}
		source := "!format." + name + "().validate(text).hasValue()"
		return solver.Or(valid, slot.Conforms(parsedBy("text.endsWith('-') && "+source, solver.Syntax{Name: name, Outer: `-$`, Examples: []string{"ab-"}}))), true
	}
	switch name {
	case "uri":
		return slot.Conforms(uriSyntax), true
	case "uuid", "byte", "date", "datetime":
		formats := schema.StringFormats()
		return slot.HasFormat(formats[slices.IndexFunc(formats, func(f schema.Format) bool { return f.Name == name })]), true
	}
	return nil, false
}

var expressions memo[*regexp.Regexp]

func compile(pattern string) (*regexp.Regexp, error) {
	return expressions.get(pattern, func() (*regexp.Regexp, error) { return regexp.Compile(pattern) })
}

func mustCompile(pattern string) *regexp.Regexp {
	expression, err := compile(pattern)
	if err != nil {
		panic(err)
	}
	return expression
}
