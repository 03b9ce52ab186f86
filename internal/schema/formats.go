package schema

import (
	"maps"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apiserver/pkg/cel/environment"
	"k8s.io/kube-openapi/pkg/validation/spec"
	"k8s.io/kube-openapi/pkg/validation/strfmt"
)

// Format is a string format that the server enforces.
type Format struct {
	Name string
	// Outline is a pattern that every valid string matches. With Exact, no other string does.
	Outline string
	Exact   bool
	// Examples are valid strings, the plainest first.
	Examples []string
}

// Accepts asks the server's own validator.
func (f Format) Accepts(text string) bool {
	return strfmt.Default.Validates(f.Name, text)
}

// IgnoresFormat reports whether the node has a format that the server does not enforce on its type.
func (n *Node) IgnoresFormat() bool {
	if n.Keywords.Format == "" {
		return false
	}
	var probe spec.Schema
	probe.Format, probe.Type = n.Keywords.Format, spec.StringOrArray{n.Keywords.Type}
	return len(validation.GetUnrecognizedFormats(&probe, environment.DefaultCompatibilityVersion())) > 0
}

// StringFormat returns the format that the server enforces on strings here.
func (n *Node) StringFormat() (Format, bool) {
	if n.Keywords.Format == "" || !n.Kinds.Has(String) || n.IgnoresFormat() {
		return Format{}, false
	}
	return formatNamed(strings.ReplaceAll(n.Keywords.Format, "-", "")), true
}

// StringFormats returns all formats that the server enforces on strings.
func StringFormats() (all []Format) {
	for _, name := range slices.Sorted(maps.Keys(formats)) {
		all = append(all, formatNamed(name))
	}
	return all
}

func formatNamed(name string) Format {
	format := formats[name]
	format.Name = name
	return format
}

const (
	hex      = `[0-9a-fA-F]`
	dottedIP = `[0-9]+(\.[0-9]+){3}`
	date     = `[0-9]{4}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])`
)

func uuidFormat(version, variant string) Format {
	return Format{
		Outline: `^` + hex + `{8}-?` + hex + `{4}-?` + version + hex + `{3}-?` + variant + hex + `{3}-?` + hex + `{12}$`,
		Exact:   true,
	}
}

var formats = map[string]Format{
	"password":     {Exact: true},
	"bsonobjectid": {Outline: `^` + hex + `{24}$`, Exact: true},
	"uuid":         uuidFormat(hex, hex),
	"uuid3":        uuidFormat("3", hex),
	"uuid4":        uuidFormat("4", "[89abAB]"),
	"uuid5":        uuidFormat("5", "[89abAB]"),
	"hexcolor":     {Outline: `^#?(` + hex + `{3}|` + hex + `{6})$`, Exact: true},
	"k8sshortname": {Outline: `^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$`, Exact: true},
	"k8slongname":  {Outline: `^` + dnsLabel + `(\.` + dnsLabel + `)*$`, Examples: []string{"example.com", "a"}},
	"ssn":          {Outline: `^[0-9]{3}[- ][0-9]{2}[- ][0-9]{4}$`, Exact: true},
	"byte":         {Outline: `^[A-Za-z0-9+/=]{4,}$`, Examples: []string{"YQ==", "YWJjZGVm"}},
	"date":         {Outline: `^` + date + `$`, Examples: []string{"2030-01-01", "1999-12-31"}},
	"datetime": {
		Outline:  `^` + date + `[tT][0-9]{2}:[0-9]{2}:[0-9]{2}(?s:.+)$`,
		Examples: []string{"2030-01-01T00:00:00Z", "1999-12-31T23:59:59Z", "2030-01-01T01:00:00+01:00", "2030-01-01T00:00:00.123456789Z"},
	},
	"duration":   {Outline: `[0-9]`, Examples: []string{"1m", "60s", "0s", "1ms", "1h30m", "10000h", "-1s", "1d"}},
	"uri":        {Outline: `[/:*]`, Examples: []string{"https://example.com", "http://example.com/a?b=c", "/a"}},
	"email":      {Outline: `(?s).@.`, Examples: []string{"a@example.com", "A <b@example.com>"}},
	"hostname":   {Outline: `^.{1,255}$`, Examples: []string{"example.com", "a", "A.example.com"}},
	"ipv4":       {Outline: dottedIP + `$`, Examples: []string{"192.0.2.1", "192.0.2.255", "::ffff:192.0.2.1"}},
	"ipv6":       {Outline: `^[0-9a-fA-F:.]*:[0-9a-fA-F:.]+$`, Examples: []string{"2001:db8::1", "::", "2001:0db8:0000:0000:0000:0000:198.151.100.100"}},
	"cidr":       {Outline: `^[0-9a-fA-F:.]{2,}/[0-9]+$`, Examples: []string{"192.0.2.0/24", "2001:db8::/32"}},
	"mac":        {Outline: `^[-0-9a-fA-F:.]{12,59}$`, Examples: []string{"00:00:5e:00:53:01", "0000.5e00.5301"}},
	"isbn":       {Outline: `[0-9]`, Examples: []string{"0000000000", "0000000000000"}},
	"isbn10":     {Outline: `[0-9]`, Examples: []string{"0000000000"}},
	"isbn13":     {Outline: `[0-9]`, Examples: []string{"0000000000000"}},
	"creditcard": {Outline: `[0-9]`, Examples: []string{"4111111111111111"}},
	"rgbcolor":   {Outline: `^rgb\(`, Examples: []string{"rgb(0,0,0)"}},
}
