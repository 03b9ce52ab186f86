- name: a limit that a rule of uniqueness implies
  before: {type: array, maxItems: 9, x-kubernetes-validations: [{rule: "self.all(x, self.exists_one(y, x.k == y.k))"}], items: {type: object, required: [k], properties: {k: {type: string, enum: [a, b, c, d, e]}, v: {type: integer}}}}
  after: {type: array, maxItems: 5, x-kubernetes-validations: [{rule: "self.all(x, self.exists_one(y, x.k == y.k))"}], items: {type: object, required: [k], properties: {k: {type: string, enum: [a, b, c, d, e]}, v: {type: integer}}}}
- name: a limit just below that
  before: {type: array, maxItems: 9, x-kubernetes-validations: [{rule: "self.all(x, self.exists_one(y, x.k == y.k))"}], items: {type: object, required: [k], properties: {k: {type: string, enum: [a, b, c, d, e]}, v: {type: integer}}}}
  after: {type: array, maxItems: 4, x-kubernetes-validations: [{rule: "self.all(x, self.exists_one(y, x.k == y.k))"}], items: {type: object, required: [k], properties: {k: {type: string, enum: [a, b, c, d, e]}, v: {type: integer}}}}
  want: [bound-tightened .spec rejected]
- name: a limit that only a set with a forbidden value passes
  before: {type: array, maxItems: 9, x-kubernetes-list-type: set, x-kubernetes-validations: [{rule: "!('*' in self && self.size() > 1)"}], items: {type: string, enum: [a, b, c, d, e, f, '*']}}
  after: {type: array, maxItems: 6, x-kubernetes-list-type: set, x-kubernetes-validations: [{rule: "!('*' in self && self.size() > 1)"}], items: {type: string, enum: [a, b, c, d, e, f, '*']}}
- name: a limit one lower
  before: {type: array, maxItems: 9, x-kubernetes-list-type: set, x-kubernetes-validations: [{rule: "!('*' in self && self.size() > 1)"}], items: {type: string, enum: [a, b, c, d, e, f, '*']}}
  after: {type: array, maxItems: 5, x-kubernetes-list-type: set, x-kubernetes-validations: [{rule: "!('*' in self && self.size() > 1)"}], items: {type: string, enum: [a, b, c, d, e, f, '*']}}
  want: [bound-tightened .spec rejected]
- name: a limit on a total over items
  before: {type: array, maxItems: 6, items: {type: object, required: [m], properties: {m: {type: array, maxItems: 10, items: {type: integer}}}}}
  after: {type: array, maxItems: 6, x-kubernetes-validations: [{rule: "(self.size() > 0 ? self[0].m.size() : 0) + (self.size() > 1 ? self[1].m.size() : 0) + (self.size() > 2 ? self[2].m.size() : 0) + (self.size() > 3 ? self[3].m.size() : 0) + (self.size() > 4 ? self[4].m.size() : 0) + (self.size() > 5 ? self[5].m.size() : 0) <= 59"}], items: {type: object, required: [m], properties: {m: {type: array, maxItems: 10, items: {type: integer}}}}}
  want: [cel-rule-tightened .spec rejected]
- name: a total that the limits imply
  before: {type: array, maxItems: 6, items: {type: object, required: [m], properties: {m: {type: array, maxItems: 10, items: {type: integer}}}}}
  after: {type: array, maxItems: 6, x-kubernetes-validations: [{rule: "(self.size() > 0 ? self[0].m.size() : 0) + (self.size() > 1 ? self[1].m.size() : 0) + (self.size() > 2 ? self[2].m.size() : 0) + (self.size() > 3 ? self[3].m.size() : 0) + (self.size() > 4 ? self[4].m.size() : 0) + (self.size() > 5 ? self[5].m.size() : 0) <= 60"}], items: {type: object, required: [m], properties: {m: {type: array, maxItems: 10, items: {type: integer}}}}}
- name: a long list whose items hold a quantity
  before: {type: array, maxItems: 9, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [k], items: {type: object, required: [k, q], properties: {k: {type: string, maxLength: 9}, q: {type: string, maxLength: 9, x-kubernetes-validations: [{rule: "quantity(self).isGreaterThan(quantity('0'))"}]}}}}
  after: {type: array, maxItems: 8, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [k], items: {type: object, required: [k, q], properties: {k: {type: string, maxLength: 9}, q: {type: string, maxLength: 9, x-kubernetes-validations: [{rule: "quantity(self).isGreaterThan(quantity('0'))"}]}}}}
  want: [bound-tightened .spec rejected]
- name: an item that must come first
  before: {type: array, maxItems: 4, x-kubernetes-validations: [{rule: "'base' in self"}], items: {type: string, maxLength: 10}}
  after: {type: array, maxItems: 4, x-kubernetes-validations: [{rule: "self.indexOf('base') == 0"}], items: {type: string, maxLength: 10}}
  want: [cel-rule-tightened .spec rejected]
- name: an item that is found somewhere
  before: {type: array, maxItems: 4, x-kubernetes-validations: [{rule: "'base' in self"}], items: {type: string, maxLength: 10}}
  after: {type: array, maxItems: 4, x-kubernetes-validations: [{rule: "self.indexOf('base') >= 0"}], items: {type: string, maxLength: 10}}
- name: an order of two items
  before: {type: array, maxItems: 4, x-kubernetes-validations: [{rule: "'a' in self && 'b' in self"}], items: {type: string, maxLength: 10}}
  after: {type: array, maxItems: 4, x-kubernetes-validations: [{rule: "self.indexOf('a') < self.indexOf('b')"}], items: {type: string, maxLength: 10}}
  want: [cel-rule-tightened .spec rejected]
- name: a least item, guarded
  before: {type: array, maxItems: 9, x-kubernetes-validations: [{rule: "self.all(x, x >= 1)"}], items: {type: integer}}
  after: {type: array, maxItems: 9, x-kubernetes-validations: [{rule: "self.size() == 0 || self.min() >= 1"}], items: {type: integer}}
- name: a least item of a list that may be empty
  before: {type: array, maxItems: 9, x-kubernetes-validations: [{rule: "self.all(x, x >= 1)"}], items: {type: integer}}
  after: {type: array, maxItems: 9, x-kubernetes-validations: [{rule: "self.min() >= 1"}], items: {type: integer}}
  want: [cel-rule-tightened .spec rejected]
- name: an index that the rule does not use
  before: {type: array, maxItems: 9, x-kubernetes-validations: [{rule: "self.all(x, x >= 1)"}], items: {type: integer}}
  after: {type: array, maxItems: 9, x-kubernetes-validations: [{rule: "self.all(i, x, x >= 1)"}], items: {type: integer}}
- name: an index that it does use
  before: {type: array, maxItems: 9, x-kubernetes-validations: [{rule: "self.all(x, x >= 1)"}], items: {type: integer}}
  after: {type: array, maxItems: 9, x-kubernetes-validations: [{rule: "self.all(i, x, x > i)"}], items: {type: integer}}
  want: [cel-rule-tightened .spec rejected]
- name: a limit that only the longest items pass together
  before: {type: array, maxItems: 4, items: {type: string, maxLength: 10}}
  after: {type: array, maxItems: 4, x-kubernetes-validations: [{rule: "self.join(',').size() <= 42"}], items: {type: string, maxLength: 10}}
  want: [cel-rule-tightened .spec rejected]
