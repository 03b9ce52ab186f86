- name: a removal beside a hard rule
  before: {type: object, required: [key], properties: {key: {type: string, maxLength: 200, x-kubernetes-validations: [{rule: "self.split('').filter(c, c == 'q').size() * 7 == self.size() + 13"}]}, a: {type: integer}}}
  after: {type: object, required: [key], properties: {key: {type: string, maxLength: 200, x-kubernetes-validations: [{rule: "self.split('').filter(c, c == 'q').size() * 7 == self.size() + 13"}]}}}
  want: [field-removed .spec.a schema]
- name: a new requirement beside a hard rule
  before: {type: object, required: [key], properties: {key: {type: string, maxLength: 200, x-kubernetes-validations: [{rule: "self.split('').filter(c, c == 'q').size() * 7 == self.size() + 13"}]}, a: {type: integer}}}
  after: {type: object, required: [key, a], properties: {key: {type: string, maxLength: 200, x-kubernetes-validations: [{rule: "self.split('').filter(c, c == 'q').size() * 7 == self.size() + 13"}]}, a: {type: integer}}}
  want: [required-added .spec.a schema]
- name: a default beside a hard rule
  before: {type: object, required: [key], properties: {key: {type: string, maxLength: 200, x-kubernetes-validations: [{rule: "self.split('').filter(c, c == 'q').size() * 7 == self.size() + 13"}]}, a: {type: integer}}}
  after: {type: object, required: [key], properties: {key: {type: string, maxLength: 200, x-kubernetes-validations: [{rule: "self.split('').filter(c, c == 'q').size() * 7 == self.size() + 13"}]}, a: {type: integer, default: 1}}}
  want: [default-changed .spec.a schema]
- name: a rule beside a hard rule
  before: {type: object, required: [key], properties: {key: {type: string, maxLength: 200, x-kubernetes-validations: [{rule: "self.split('').filter(c, c == 'q').size() * 7 == self.size() + 13"}]}, a: {type: integer}}}
  after: {type: object, required: [key], x-kubernetes-validations: [{rule: "!has(self.a) || self.a < 5"}], properties: {key: {type: string, maxLength: 200, x-kubernetes-validations: [{rule: "self.split('').filter(c, c == 'q').size() * 7 == self.size() + 13"}]}, a: {type: integer}}}
  want: [cel-rule-tightened .spec schema]
- name: a removal of what a hard rule may forbid
  before: {type: object, required: [key], x-kubernetes-validations: [{rule: "!has(self.a) || self.key.split('').filter(c, c == 'q').size() * 7 == self.key.size() + 13"}], properties: {key: {type: string, maxLength: 200}, a: {type: integer}}}
  after: {type: object, required: [key], properties: {key: {type: string, maxLength: 200}}}
  want: [field-removed .spec.a schema]
- name: a removal of what a rule forbids
  before: {type: object, required: [key], x-kubernetes-validations: [{rule: "!has(self.a)"}], properties: {key: {type: string, maxLength: 200, x-kubernetes-validations: [{rule: "self.split('').filter(c, c == 'q').size() * 7 == self.size() + 13"}]}, a: {type: integer}}}
  after: {type: object, required: [key], properties: {key: {type: string, maxLength: 200, x-kubernetes-validations: [{rule: "self.split('').filter(c, c == 'q').size() * 7 == self.size() + 13"}]}}}
- name: a bound that two rules imply
  before: {type: object, required: [a, b], x-kubernetes-validations: [{rule: "self.a < self.b"}], properties: {a: {type: integer}, b: {type: integer, x-kubernetes-validations: [{rule: "self < 5"}]}}}
  after: {type: object, required: [a, b], x-kubernetes-validations: [{rule: "self.a < self.b"}], properties: {a: {type: integer, maximum: 9}, b: {type: integer, x-kubernetes-validations: [{rule: "self < 5"}]}}}
- name: a rule on a field whose bound did not fit
  before: {type: object, properties: {a: {type: integer, format: int32, maximum: 4294967295}}}
  after: {type: object, x-kubernetes-validations: [{rule: "!has(oldSelf.a) || has(self.a)"}], properties: {a: {type: integer, format: int64, maximum: 4294967295}}}
  want: [transition-rule-tightened .spec schema]
- name: a bound beyond int64
  before: {type: integer}
  after: {type: integer, maximum: 1.0e+19}
  want: [bound-tightened .spec rejected]
- name: a format that cannot hold the bound
  before: {type: integer, enum: [1], maximum: 4294967295}
  after: {type: integer, enum: [1], maximum: 4294967295, format: int32}
  want: [format-narrowed .spec rejected]
- name: a bound that just fits
  before: {type: integer, format: int32}
  after: {type: integer, format: int32, maximum: 2147483647}
- name: a default on a key that was kept
  before: {type: object, x-kubernetes-preserve-unknown-fields: true}
  after: {type: object, x-kubernetes-preserve-unknown-fields: true, properties: {a: {nullable: true, default: 1, x-kubernetes-preserve-unknown-fields: true}}}
  want: [default-changed .spec.a defaulted]
- name: no default on a key that was kept
  before: {type: object, x-kubernetes-preserve-unknown-fields: true}
  after: {type: object, x-kubernetes-preserve-unknown-fields: true, properties: {a: {nullable: true, x-kubernetes-preserve-unknown-fields: true}}}
- name: dyn with a space
  before: {type: object, required: [a, b], x-kubernetes-validations: [{rule: "dyn (self.a) == dyn (self.b)"}], properties: {a: {type: object, properties: {x: {type: integer}}}, b: {type: object, properties: {x: {type: integer}}}}}
  after: {type: object, required: [a, b], x-kubernetes-validations: [{rule: "dyn (self.a) == dyn (self.b)"}], properties: {a: {type: object, properties: {x: {type: integer}, c: {type: integer, default: 1}}}, b: {type: object, properties: {x: {type: integer}}}}}
  want: [cel-rule-tightened .spec rejected, new-field-defaulted .spec.a.c]
- name: dyn in a string
  before: {type: object, x-kubernetes-validations: [{rule: "!has(self.a) || self.a != 'dyn(c)'"}], properties: {a: {type: string}}}
  after: {type: object, x-kubernetes-validations: [{rule: "!has(self.a) || self.a != 'dyn(c)'"}], properties: {a: {type: string}, c: {type: integer, default: 1}}}
  want: [new-field-defaulted .spec.c]
- name: a rule that only counts what changes its type
  before: {type: array, maxItems: 4, items: {type: object, properties: {a: {type: string, format: duration}}}, x-kubernetes-validations: [{rule: "self.map(x, 1).sum() != 3"}]}
  after: {type: array, maxItems: 4, items: {type: object, properties: {a: {type: string}}}, x-kubernetes-validations: [{rule: "self.map(x, 1).sum() != 3"}]}
- name: a new rule that reads an optional field of a new object
  before: {type: object, properties: {a: {type: integer}}}
  after: {type: object, properties: {a: {type: integer}, b: {type: object, x-kubernetes-validations: [{rule: "self.c > 0"}], properties: {c: {type: integer}}}}}
  want: [cel-rule-fails .spec.b rule-fails]
- name: one that compares it with its old value
  before: {type: object, properties: {a: {type: integer}}}
  after: {type: object, properties: {a: {type: integer}, b: {type: object, x-kubernetes-validations: [{rule: "self.c == oldSelf.c"}], properties: {c: {type: integer}}}}}
  want: [cel-rule-fails .spec.b rule-fails]
- name: one that guards it
  before: {type: object, properties: {a: {type: integer}}}
  after: {type: object, properties: {a: {type: integer}, b: {type: object, x-kubernetes-validations: [{rule: "!has(self.c) || self.c > 0"}], properties: {c: {type: integer}}}}}
- name: one whose neighbour demands it
  before: {type: object, properties: {a: {type: integer}}}
  after: {type: object, properties: {a: {type: integer}, b: {type: object, x-kubernetes-validations: [{rule: "has(self.c)"}, {rule: "self.c > 0"}], properties: {c: {type: integer}}}}}
- name: one that breaks old objects too
  before: {type: object, properties: {a: {type: integer}}}
  after: {type: object, x-kubernetes-validations: [{rule: "self.a > 0"}], properties: {a: {type: integer}}}
  want: [cel-rule-tightened .spec rejected]
