- name: a true rule that costs too much
  before: {type: array, maxItems: 700, x-kubernetes-list-type: set, items: {type: integer}}
  after: {type: array, maxItems: 700, x-kubernetes-list-type: set, items: {type: integer}, x-kubernetes-validations: [{rule: "self.all(a, self.exists_one(b, a == b))"}]}
  want: [cel-rule-tightened .spec rejected]
- name: the same rule on a short list
  before: {type: array, maxItems: 50, x-kubernetes-list-type: set, items: {type: integer}}
  after: {type: array, maxItems: 50, x-kubernetes-list-type: set, items: {type: integer}, x-kubernetes-validations: [{rule: "self.all(a, self.exists_one(b, a == b))"}]}
- name: a costly rule on the second of two fields that exclude each other
  before: {type: object, x-kubernetes-validations: [{rule: "has(self.a) != has(self.b)"}], properties: {a: {type: array, maxItems: 5, x-kubernetes-list-type: set, items: {type: integer}}, b: {type: array, maxItems: 700, x-kubernetes-list-type: set, items: {type: integer}}}}
  after: {type: object, x-kubernetes-validations: [{rule: "has(self.a) != has(self.b)"}, {rule: "has(self.a) ? self.a.all(x, self.a.exists_one(y, x == y)) : self.b.all(x, self.b.exists_one(y, x == y))"}], properties: {a: {type: array, maxItems: 5, x-kubernetes-list-type: set, items: {type: integer}}, b: {type: array, maxItems: 700, x-kubernetes-list-type: set, items: {type: integer}}}}
  want: [cel-rule-tightened .spec rejected]
- name: the same rule where an old rule keeps that field short
  before: {type: object, x-kubernetes-validations: [{rule: "has(self.a) != has(self.b)"}, {rule: "!has(self.b) || size(self.b) <= 50"}], properties: {a: {type: array, maxItems: 5, x-kubernetes-list-type: set, items: {type: integer}}, b: {type: array, maxItems: 700, x-kubernetes-list-type: set, items: {type: integer}}}}
  after: {type: object, x-kubernetes-validations: [{rule: "has(self.a) != has(self.b)"}, {rule: "!has(self.b) || size(self.b) <= 50"}, {rule: "has(self.a) ? self.a.all(x, self.a.exists_one(y, x == y)) : self.b.all(x, self.b.exists_one(y, x == y))"}], properties: {a: {type: array, maxItems: 5, x-kubernetes-list-type: set, items: {type: integer}}, b: {type: array, maxItems: 700, x-kubernetes-list-type: set, items: {type: integer}}}}
- name: a cheap rule loosened beside rules that may use up the budget
  before: {type: object, x-kubernetes-validations: [{rule: "!has(self.c) || self.c.all(x, x != 'p' && x != 'z')"}, {rule: "!has(self.c) || self.c.all(x, x != 'q' && x != 'z')"}, {rule: "!has(self.c) || self.c.all(x, x != 'r' && x != 'z')"}, {rule: "has(self.a) != has(self.b)"}], properties: {a: {type: string}, b: {type: string}, c: {type: array, items: {type: string, maxLength: 9}}}}
  after: {type: object, x-kubernetes-validations: [{rule: "!has(self.c) || self.c.all(x, x != 'p' && x != 'z')"}, {rule: "!has(self.c) || self.c.all(x, x != 'q' && x != 'z')"}, {rule: "!has(self.c) || self.c.all(x, x != 'r' && x != 'z')"}, {rule: "has(self.a) != has(self.b) || has(self.c)"}], properties: {a: {type: string}, b: {type: string}, c: {type: array, items: {type: string, maxLength: 9}}}}
- name: a costly rule on a new field
  before: {type: object, properties: {a: {type: string}}}
  after: {type: object, x-kubernetes-validations: [{rule: "!has(self.b) || self.b.all(x, self.b.exists_one(y, x == y))"}], properties: {a: {type: string}, b: {type: array, maxItems: 700, items: {type: integer}}}}
- name: rules that are cheap once and too costly in every item
  before: {type: array, maxItems: 100, items: {type: string, maxLength: 10000}}
  after: {type: array, maxItems: 100, items: {type: string, maxLength: 10000, x-kubernetes-validations: [{rule: "self.matches('^|aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa')"}, {rule: "self.matches('^|bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb')"}, {rule: "self.matches('^|cccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccc')"}, {rule: "self.matches('^|dddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddddd')"}, {rule: "self.matches('^|eeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeeee')"}]}}
  want: ["cel-rule-tightened .spec[*] rejected", "cel-rule-tightened .spec[*] rejected", "cel-rule-tightened .spec[*] rejected", "cel-rule-tightened .spec[*] rejected", "cel-rule-tightened .spec[*] rejected"]
- name: a costly rule behind a guard
  before: {type: object, required: [a, b], properties: {skip: {type: boolean}, a: {type: array, maxItems: 700, items: {type: integer}}, b: {type: array, maxItems: 700, x-kubernetes-list-type: set, items: {type: integer}}}}
  after: {type: object, required: [a, b], x-kubernetes-validations: [{rule: "has(self.skip) || self.b.all(x, self.b.exists_one(y, x == y))"}], properties: {skip: {type: boolean}, a: {type: array, maxItems: 700, items: {type: integer}}, b: {type: array, maxItems: 700, x-kubernetes-list-type: set, items: {type: integer}}}}
  want: [cel-rule-tightened .spec rejected]
- name: a costly rule that loses its guard
  before: {type: object, required: [a, b], x-kubernetes-validations: [{rule: "self.b.size() > 100 || self.b.all(x, self.b.exists_one(y, x == y))"}], properties: {skip: {type: boolean}, a: {type: array, maxItems: 700, items: {type: integer}}, b: {type: array, maxItems: 700, x-kubernetes-list-type: set, items: {type: integer}}}}
  after: {type: object, required: [a, b], x-kubernetes-validations: [{rule: "self.b.all(x, self.b.exists_one(y, x == y))"}], properties: {skip: {type: boolean}, a: {type: array, maxItems: 700, items: {type: integer}}, b: {type: array, maxItems: 700, x-kubernetes-list-type: set, items: {type: integer}}}}
  want: [cel-rule-tightened .spec rejected]
- name: a search that finds its match last
  before: {type: object, required: [a, b], x-kubernetes-validations: [{rule: "self.a.all(x, x in self.b)"}], properties: {skip: {type: boolean}, a: {type: array, maxItems: 700, items: {type: integer}}, b: {type: array, maxItems: 700, x-kubernetes-list-type: set, items: {type: integer}}}}
  after: {type: object, required: [a, b], x-kubernetes-validations: [{rule: "self.a.all(x, self.b.exists(y, x == y))"}], properties: {skip: {type: boolean}, a: {type: array, maxItems: 700, items: {type: integer}}, b: {type: array, maxItems: 700, x-kubernetes-list-type: set, items: {type: integer}}}}
  want: [cel-rule-tightened .spec rejected]
- name: the same search in short lists
  before: {type: object, required: [a, b], x-kubernetes-validations: [{rule: "self.a.all(x, x in self.b)"}], properties: {skip: {type: boolean}, a: {type: array, maxItems: 200, items: {type: integer}}, b: {type: array, maxItems: 200, x-kubernetes-list-type: set, items: {type: integer}}}}
  after: {type: object, required: [a, b], x-kubernetes-validations: [{rule: "self.a.all(x, self.b.exists(y, x == y))"}], properties: {skip: {type: boolean}, a: {type: array, maxItems: 200, items: {type: integer}}, b: {type: array, maxItems: 200, x-kubernetes-list-type: set, items: {type: integer}}}}
- name: a costly rule that the largest value does not clear
  before: {type: object, required: [a, b], properties: {skip: {type: boolean}, a: {type: array, maxItems: 700, items: {type: integer}}, b: {type: array, maxItems: 700, x-kubernetes-list-type: set, items: {type: integer}}}}
  after: {type: object, required: [a, b], x-kubernetes-validations: [{rule: "self.a.all(x, self.a.exists(y, x == y || x != y))"}], properties: {skip: {type: boolean}, a: {type: array, maxItems: 700, items: {type: integer}}, b: {type: array, maxItems: 700, x-kubernetes-list-type: set, items: {type: integer}}}}
  want: [change-undecided .spec undecided]
