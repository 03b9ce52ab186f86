package celexpr

import (
	"strings"
	"testing"
)

func mustParse(t *testing.T, source string) *Rule {
	t.Helper()
	rule, err := Parse(source)
	if err != nil {
		t.Fatal(err)
	}
	return rule
}

func TestWhatARuleReads(t *testing.T) {
	for _, test := range []struct {
		rule, path      string
		reads, observes bool
	}{
		{"self.a == 1", "a", true, true},
		{"self.ab == 1", "a", false, false},
		{"self.b == 'self.a'", "a", false, false},
		{"self.a.b == 1", "a", true, true},
		{"self.a.b == 1", "a.c", false, false},
		{"self == oldSelf", "a.b", true, true},
		{"oldSelf.a > 1", "a", true, true},
		{"has(self.a)", "a", false, true},
		{"has(self.a)", "a.b", false, false},
		{"self.?a.hasValue()", "a", false, true},
		{"self.?a.orValue(self.b).c == 1", "b.c", true, true},
		{"self.?a.optMap(x, x.c).orValue(1) == 1", "a.d", false, false},
		{"size(self.a) > 0", "a", true, true},
		{"size(self.a) > 0", "a.*", false, true},
		{"size(self.a) > 0", "a.*.b", false, false},
		{"dyn (self).size() < 3", "a", false, true},
		{"self.all(x, x.b > 0)", "*.b", true, true},
		{"self.all(x, x.b > 0)", "*.c", false, false},
		{"self.filter(x, x.b > 0) == oldSelf", "*.c", true, true},
		{"self.all(k, v, v.b > 0)", "key.b", true, true},
		{"self.a.all(f, self.b.map(x, f, 1).size() > 0)", "a.*", true, true},
		{"self[self.k].b > 0", "key.b", true, true},
		{"self['a'].b > 0", "c.b", false, false},
		{"self.x__dash__y > 0", "x-y", true, true},
		{"[self.a].exists(x, x.b > 0)", "a.b", true, true},
		{"(self.c ? self.a : self.b).d > 0", "b.d", true, true},
	} {
		rule, path := mustParse(t, test.rule), strings.Split(strings.ReplaceAll(test.path, "*", AnyElement), ".")
		if reads, observes := rule.MayRead(path...), rule.MayObserve(path...); reads != test.reads || observes != test.observes {
			t.Errorf("%s at %s: reads %v and observes %v, want %v and %v", test.rule, test.path, reads, observes, test.reads, test.observes)
		}
	}
}

func TestTextInAStringIsNoCallOrField(t *testing.T) {
	rule := mustParse(t, "dyn (self.a).name == 'size(self.b)'")
	if !rule.Calls("dyn") || rule.Calls("size") || !rule.Mentions("name") || rule.Mentions("b") {
		t.Error("want the call dyn and the field name, and neither size nor b")
	}
}

func TestCanonicalIgnoresOnlySpelling(t *testing.T) {
	plain := mustParse(t, `self.a == "x" && self.b`).Canonical
	if got := mustParse(t, "((self.a=='x')) // why\n&& self.b").Canonical; got != plain {
		t.Errorf("got %s, want %s", got, plain)
	}
	if got := mustParse(t, `self.a == "x " && self.b`).Canonical; got == plain {
		t.Error("a space inside a string was lost")
	}
}
