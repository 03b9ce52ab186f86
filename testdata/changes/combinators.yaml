- name: oneOf becomes anyOf
  before: {type: object, properties: &abc {a: {type: string}, b: {type: string}, c: {type: string}}, oneOf: [{required: [a]}, {required: [b]}]}
  after: {type: object, properties: *abc, anyOf: [{required: [a]}, {required: [b]}]}
- name: oneOf spelt with not
  before: {type: object, properties: *abc, oneOf: [{required: [a]}, {required: [b]}]}
  after: {type: object, properties: *abc, anyOf: [{required: [a]}, {required: [b]}], not: {required: [a, b]}}
- name: exclusive branches spelt out
  before:
    type: object
    properties: *abc
    oneOf:
    - {required: [a], not: {anyOf: [{required: [b]}, {required: [c]}]}}
    - {required: [b], not: {required: [a]}}
  after:
    type: object
    properties: *abc
    oneOf:
    - {required: [a], not: {anyOf: [{required: [b]}, {required: [c]}]}}
    - {required: [b], not: {anyOf: [{required: [a]}, {required: [c]}]}}
  want: [combinator-narrowed .spec rejected]
- name: anyOf loses a branch
  before: {type: object, properties: *abc, anyOf: [{required: [a]}, {required: [b]}, {required: [c]}]}
  after: {type: object, properties: *abc, anyOf: [{required: [a]}, {required: [b]}]}
  want: [combinator-narrowed .spec rejected]
- name: anyOf loses a branch that another covers
  before: {type: object, properties: *abc, anyOf: [{required: [a]}, {required: [a, b]}]}
  after: {type: object, properties: *abc, required: [a]}
- name: anyOf follows from required
  before: {type: object, properties: *abc, required: [a]}
  after: {type: object, properties: *abc, anyOf: [{required: [a]}, {required: [b]}]}
- name: oneOf becomes a count
  before: {type: object, properties: *abc, oneOf: [{required: [a]}, {required: [b]}, {required: [c]}]}
  after: {type: object, properties: *abc, minProperties: 1, maxProperties: 1}
- name: oneOf becomes a rule
  before: {type: object, properties: *abc, oneOf: [{required: [a]}, {required: [b]}]}
  after: {type: object, properties: *abc, x-kubernetes-validations: [{rule: has(self.a) != has(self.b)}]}
- name: a branch goes with its field
  before: {type: object, properties: *abc, oneOf: [{required: [a]}, {required: [b]}, {required: [c]}]}
  after: {type: object, properties: {a: {type: string}, b: {type: string}}, oneOf: [{required: [a]}, {required: [b]}]}
  want: [field-removed .spec.c pruned]
- name: a new default satisfies a second branch
  before: {type: object, properties: {a: {type: string}}, oneOf: [{required: [a]}]}
  after: {type: object, properties: {a: {type: string}, b: {type: string, default: x}}, oneOf: [{required: [a]}, {required: [b]}]}
  want: [new-field-defaulted .spec.b, combinator-narrowed .spec rejected]
- name: a discriminator demands a field
  before: {type: object, required: [a], properties: *abc}
  after:
    type: object
    required: [a]
    properties: *abc
    anyOf: [{properties: {a: {not: {enum: [tls]}}}}, {required: [b]}]
  want: [combinator-narrowed .spec rejected]
- name: ranges that touch
  before: {type: integer, minimum: 0, maximum: 10}
  after: {type: integer, anyOf: [{minimum: 0, maximum: 5}, {minimum: 6, maximum: 10}]}
- name: ranges with a gap
  before: {type: number, minimum: 0, maximum: 10}
  after: {type: number, anyOf: [{minimum: 0, maximum: 5}, {minimum: 6, maximum: 10}]}
  want: [combinator-narrowed .spec rejected]
- name: ranges that overlap in a oneOf
  before: {type: integer, minimum: 0, maximum: 10}
  after: {type: integer, oneOf: [{maximum: 5}, {minimum: 5}]}
  want: [combinator-narrowed .spec rejected]
- name: alternatives merged into one pattern
  before: {type: string, anyOf: [{pattern: '^a+$'}, {pattern: '^b+$'}]}
  after: {type: string, pattern: '^(a+|b+)$'}
- name: allOf adds a bound
  before: {type: string, allOf: [{minLength: 1}]}
  after: {type: string, allOf: [{minLength: 1}, {maxLength: 9}]}
  want: [combinator-narrowed .spec rejected]
- name: a constraint moves from an allOf to its field
  before: {type: object, properties: {a: {type: integer}}, allOf: [{properties: {a: {minimum: 1}}}]}
  after: {type: object, properties: {a: {type: integer, minimum: 1}}}
- name: either format
  before: {type: string, format: ipv4}
  after: {type: string, anyOf: [{format: ipv4}, {format: ipv6}]}
- name: one format is left
  before: {type: string, anyOf: [{format: ipv4}, {format: ipv6}]}
  after: {type: string, format: ipv4}
  want: [format-narrowed .spec rejected]
- name: not on a value that the enum lacks
  before: {type: string, enum: [a, b]}
  after: {type: string, not: {enum: [c]}}
- name: a branch on items
  before: {type: array, items: {type: integer}}
  after: {type: array, items: {type: integer}, anyOf: [{items: {minimum: 0}}, {items: {maximum: 0}}]}
  want: [combinator-narrowed .spec rejected]
- name: a default that takes a second branch
  before: {type: object, properties: {a: {type: string}, b: {type: string}}, oneOf: [{required: [a]}, {required: [b]}]}
  after: {type: object, properties: {a: {type: string}, b: {type: string, default: z}}, oneOf: [{required: [a]}, {required: [b]}]}
  want: [default-changed .spec.b rejected]
