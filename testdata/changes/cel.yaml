- name: operands swapped
  before:
    <<: &nums {type: object, required: [a, b], properties: {a: {type: integer}, b: {type: integer}, c: {type: integer}}}
    x-kubernetes-validations:
    - rule: "self.a <= self.b"
  after:
    <<: *nums
    x-kubernetes-validations:
    - rule: "self.b >= self.a"
- name: negation spelt out
  before:
    <<: *nums
    x-kubernetes-validations:
    - rule: "self.a <= self.b"
  after:
    <<: *nums
    x-kubernetes-validations:
    - rule: "!(self.a > self.b)"
- name: order is transitive
  before:
    <<: *nums
    x-kubernetes-validations:
    - rule: "self.a < self.b"
    - rule: "has(self.c) && self.b < self.c"
  after:
    <<: *nums
    x-kubernetes-validations:
    - rule: "self.a < self.c"
  want: [cel-rule-fails .spec rule-fails]
- name: integer bound spelt two ways
  before:
    <<: &number {type: integer}
    x-kubernetes-validations:
    - rule: "self > 0"
  after:
    <<: *number
    x-kubernetes-validations:
    - rule: "self >= 1"
- name: bound raised by one
  before:
    <<: *number
    x-kubernetes-validations:
    - rule: "self >= 0"
  after:
    <<: *number
    x-kubernetes-validations:
    - rule: "self > 0"
  want: [cel-rule-tightened .spec rejected]
- name: one rule split in two
  before:
    <<: *nums
    x-kubernetes-validations:
    - rule: "self.a > 0 && self.b > 0"
  after:
    <<: *nums
    x-kubernetes-validations:
    - rule: "self.a > 0"
    - rule: "self.b > 0"
- name: two rules joined with or
  before:
    <<: *nums
    x-kubernetes-validations:
    - rule: "self.a > 0"
    - rule: "self.b > 0"
  after:
    <<: *nums
    x-kubernetes-validations:
    - rule: "self.a > 0 || self.b > 0"
- name: or becomes and
  before:
    <<: *nums
    x-kubernetes-validations:
    - rule: "self.a > 0 || self.b > 0"
  after:
    <<: *nums
    x-kubernetes-validations:
    - rule: "self.a > 0 && self.b > 0"
  want: [cel-rule-tightened .spec rejected]
- name: a sum is limited
  before:
    <<: *nums
  after:
    <<: *nums
    x-kubernetes-validations:
    - rule: "self.a + self.b <= 100"
  want: [cel-rule-tightened .spec rejected]
- name: a sum is limited less
  before:
    <<: *nums
    x-kubernetes-validations:
    - rule: "self.a + self.b <= 100"
  after:
    <<: *nums
    x-kubernetes-validations:
    - rule: "self.a + self.b <= 200"
- name: a sum is limited more
  before:
    <<: *nums
    x-kubernetes-validations:
    - rule: "self.a + self.b <= 100"
  after:
    <<: *nums
    x-kubernetes-validations:
    - rule: "self.a + self.b < 100"
  want: [cel-rule-tightened .spec rejected]
- name: a remainder
  before:
    <<: *number
  after:
    <<: *number
    x-kubernetes-validations:
    - rule: "self % 2 == 1"
  want: [cel-rule-tightened .spec rejected]
- name: a guard is added
  before:
    <<: *nums
    x-kubernetes-validations:
    - rule: "self.c > 0"
  after:
    <<: *nums
    x-kubernetes-validations:
    - rule: "!has(self.c) || self.c > 0"
- name: a guard is dropped
  before:
    <<: *nums
    x-kubernetes-validations:
    - rule: "!has(self.c) || self.c > 0"
  after:
    <<: *nums
    x-kubernetes-validations:
    - rule: "self.c > 0"
  want: [cel-rule-tightened .spec rejected]
- name: a guard becomes a conditional
  before:
    <<: *nums
    x-kubernetes-validations:
    - rule: "!has(self.c) || self.c > 0"
  after:
    <<: *nums
    x-kubernetes-validations:
    - rule: "has(self.c) ? self.c > 0 : true"
- name: a guard becomes an optional
  before:
    <<: *nums
    x-kubernetes-validations:
    - rule: "!has(self.c) || self.c > 0"
  after:
    <<: *nums
    x-kubernetes-validations:
    - rule: "self.?c.orValue(1) > 0"
- name: De Morgan
  before:
    <<: &opts {type: object, properties: {a: {type: string}, b: {type: string}, c: {type: string}}}
    x-kubernetes-validations:
    - rule: "!(has(self.a) && has(self.b))"
  after:
    <<: *opts
    x-kubernetes-validations:
    - rule: "!has(self.a) || !has(self.b)"
- name: at most one becomes exactly one
  before:
    <<: *opts
    x-kubernetes-validations:
    - rule: "!(has(self.a) && has(self.b))"
  after:
    <<: *opts
    x-kubernetes-validations:
    - rule: "has(self.a) != has(self.b)"
  want: [cel-rule-tightened .spec rejected]
- name: exactly one spelt with a macro
  before:
    <<: *opts
    x-kubernetes-validations:
    - rule: "(has(self.a) ? 1 : 0) + (has(self.b) ? 1 : 0) + (has(self.c) ? 1 : 0) == 1"
  after:
    <<: *opts
    x-kubernetes-validations:
    - rule: "[has(self.a), has(self.b), has(self.c)].exists_one(x, x)"
- name: exactly one becomes at most one
  before:
    <<: *opts
    x-kubernetes-validations:
    - rule: "[has(self.a), has(self.b), has(self.c)].exists_one(x, x)"
  after:
    <<: *opts
    x-kubernetes-validations:
    - rule: "[has(self.a), has(self.b), has(self.c)].filter(x, x).size() <= 1"
- name: an existing field joins the count
  before:
    <<: *opts
    x-kubernetes-validations:
    - rule: "[has(self.a), has(self.b)].exists_one(x, x)"
  after:
    <<: *opts
    x-kubernetes-validations:
    - rule: "[has(self.a), has(self.b), has(self.c)].exists_one(x, x)"
  want: [cel-rule-tightened .spec rejected]
- name: a discriminator demands its field
  before:
    <<: &union {type: object, required: [kind], properties: {kind: {type: string, enum: [git, http]}, git: {type: string}, http: {type: string}}}
  after:
    <<: *union
    x-kubernetes-validations:
    - rule: "self.kind != 'git' || has(self.git)"
  want: [cel-rule-tightened .spec rejected]
- name: a discriminator for a new value
  before:
    <<: *union
  after:
    <<: &union2 {type: object, required: [kind], properties: {kind: {type: string, enum: [git, http, oci]}, git: {type: string}, http: {type: string}, oci: {type: string}}}
    x-kubernetes-validations:
    - rule: "self.kind == 'oci' ? has(self.oci) : !has(self.oci)"
- name: a list of the values that the enum has
  before:
    <<: *union
  after:
    <<: *union
    x-kubernetes-validations:
    - rule: "self.kind in ['git', 'http']"
- name: a list loses a value
  before:
    <<: &text {type: string, maxLength: 64}
    x-kubernetes-validations:
    - rule: "self in ['a', 'b', 'c']"
  after:
    <<: *text
    x-kubernetes-validations:
    - rule: "self == 'a' || self == 'b'"
  want: [cel-rule-tightened .spec rejected]
- name: size within maxLength
  before:
    <<: *text
  after:
    <<: *text
    x-kubernetes-validations:
    - rule: "size(self) <= 64"
- name: size cuts maxLength
  before:
    <<: *text
  after:
    <<: *text
    x-kubernetes-validations:
    - rule: "self.size() < 64"
  want: [cel-rule-tightened .spec rejected]
- name: not empty spelt two ways
  before:
    <<: *text
    x-kubernetes-validations:
    - rule: "self != ''"
  after:
    <<: *text
    x-kubernetes-validations:
    - rule: "self.size() > 0"
- name: a prefix follows from a pattern
  before:
    <<: *text
    x-kubernetes-validations:
    - rule: "self.matches('^https://[a-z]+$')"
  after:
    <<: *text
    x-kubernetes-validations:
    - rule: "self.startsWith('http')"
- name: a pattern narrowed
  before:
    <<: *text
    x-kubernetes-validations:
    - rule: "self.matches('^[a-z0-9]+$')"
  after:
    <<: *text
    x-kubernetes-validations:
    - rule: "self.matches('^[a-z][a-z0-9]*$')"
  want: [cel-rule-tightened .spec rejected]
- name: a prefix is reserved
  before:
    <<: *text
  after:
    <<: *text
    x-kubernetes-validations:
    - rule: "!self.startsWith('kube-')"
  want: [cel-rule-tightened .spec rejected]
- name: lower case only
  before:
    <<: *text
  after:
    <<: *text
    x-kubernetes-validations:
    - rule: "self == self.lowerAscii()"
  want: [cel-rule-tightened .spec rejected]
- name: a URL
  before:
    <<: *text
  after:
    <<: *text
    x-kubernetes-validations:
    - rule: "isURL(self)"
  want: [cel-rule-tightened .spec rejected]
- name: a URL of one scheme
  before:
    <<: *text
    x-kubernetes-validations:
    - rule: "isURL(self)"
  after:
    <<: *text
    x-kubernetes-validations:
    - rule: "isURL(self) && url(self).getScheme() == 'https'"
  want: [cel-rule-tightened .spec rejected]
- name: a URL or nothing
  before:
    <<: *text
    x-kubernetes-validations:
    - rule: "isURL(self)"
  after:
    <<: *text
    x-kubernetes-validations:
    - rule: "self == '' || isURL(self)"
- name: an address family
  before:
    <<: *text
    x-kubernetes-validations:
    - rule: "isIP(self)"
  after:
    <<: *text
    x-kubernetes-validations:
    - rule: "isIP(self) && ip(self).family() == 4"
  want: [cel-rule-tightened .spec rejected]
- name: a quantity is limited
  before:
    <<: *text
    x-kubernetes-validations:
    - rule: "isQuantity(self)"
  after:
    <<: *text
    x-kubernetes-validations:
    - rule: "isQuantity(self) && quantity(self).isLessThan(quantity('64Gi'))"
  want: [cel-rule-tightened .spec rejected]
- name: parts are counted
  before:
    <<: *text
  after:
    <<: *text
    x-kubernetes-validations:
    - rule: "self.split('/').size() <= 3"
  want: [cel-rule-tightened .spec rejected]
- name: a duration in a string is raised
  before:
    <<: *text
    x-kubernetes-validations:
    - rule: "duration(self) >= duration('1s')"
  after:
    <<: *text
    x-kubernetes-validations:
    - rule: "duration(self) >= duration('1m')"
  want: [cel-rule-tightened .spec rejected]
- name: a duration is lowered
  before:
    <<: &duration {type: string, format: duration}
    x-kubernetes-validations:
    - rule: "self >= duration('1m')"
  after:
    <<: *duration
    x-kubernetes-validations:
    - rule: "self >= duration('1s')"
- name: a duration is spelt another way
  before:
    <<: *duration
    x-kubernetes-validations:
    - rule: "self <= duration('1h')"
  after:
    <<: *duration
    x-kubernetes-validations:
    - rule: "self <= duration('60m')"
- name: a duration is raised
  before:
    <<: *duration
    x-kubernetes-validations:
    - rule: "self >= duration('1m')"
  after:
    <<: *duration
    x-kubernetes-validations:
    - rule: "self >= duration('2m')"
  want: [cel-rule-tightened .spec rejected]
- name: a duration is capped
  before:
    <<: *duration
    x-kubernetes-validations:
    - rule: "self <= duration('24h')"
  after:
    <<: *duration
    x-kubernetes-validations:
    - rule: "self <= duration('12h')"
  want: [cel-rule-tightened .spec rejected]
- name: either form of an int-or-string
  before:
    <<: &size {x-kubernetes-int-or-string: true, maxLength: 16}
  after:
    <<: *size
    x-kubernetes-validations:
    - rule: "type(self) == int ? self >= 0 : self.endsWith('%')"
  want: [cel-rule-tightened .spec rejected]
- name: all spelt with exists
  before:
    <<: &names {type: array, maxItems: 16, items: {type: string, maxLength: 64}}
    x-kubernetes-validations:
    - rule: "self.all(n, n != 'root')"
  after:
    <<: *names
    x-kubernetes-validations:
    - rule: "!self.exists(name, name == 'root')"
- name: all spelt with in
  before:
    <<: *names
    x-kubernetes-validations:
    - rule: "self.all(n, n != 'root')"
  after:
    <<: *names
    x-kubernetes-validations:
    - rule: "!('root' in self)"
- name: all is loosened
  before:
    <<: *names
    x-kubernetes-validations:
    - rule: "self.all(n, n.size() < 10)"
  after:
    <<: *names
    x-kubernetes-validations:
    - rule: "self.all(n, n.size() < 20)"
- name: all is tightened
  before:
    <<: *names
    x-kubernetes-validations:
    - rule: "self.all(n, n.size() < 20)"
  after:
    <<: *names
    x-kubernetes-validations:
    - rule: "self.all(n, n.size() < 10)"
  want: [cel-rule-tightened .spec rejected]
- name: all becomes exists
  before:
    <<: *names
    x-kubernetes-validations:
    - rule: "self.all(n, n != '')"
  after:
    <<: *names
    x-kubernetes-validations:
    - rule: "self.exists(n, n != '')"
  want: [cel-rule-tightened .spec rejected]
- name: exists_one becomes exists
  before:
    <<: *names
    x-kubernetes-validations:
    - rule: "self.exists_one(n, n == 'main')"
  after:
    <<: *names
    x-kubernetes-validations:
    - rule: "self.exists(n, n == 'main')"
- name: exists becomes exists_one
  before:
    <<: *names
    x-kubernetes-validations:
    - rule: "self.exists(n, n == 'main')"
  after:
    <<: *names
    x-kubernetes-validations:
    - rule: "self.exists_one(n, n == 'main')"
  want: [cel-rule-tightened .spec rejected]
- name: the first item
  before:
    <<: *names
  after:
    <<: *names
    x-kubernetes-validations:
    - rule: "size(self) == 0 || self[0] != 'x'"
  want: [cel-rule-tightened .spec rejected]
- name: sorted
  before:
    <<: *names
  after:
    <<: *names
    x-kubernetes-validations:
    - rule: "self.isSorted()"
  want: [cel-rule-tightened .spec rejected]
- name: unique names
  before:
    <<: &ports {type: array, maxItems: 16, items: {type: object, required: [name], properties: {name: {type: string, maxLength: 64}, port: {type: integer}, tls: {type: boolean}}}}
  after:
    <<: *ports
    x-kubernetes-validations:
    - rule: "self.all(a, self.exists_one(b, a.name == b.name))"
  want: [cel-rule-tightened .spec rejected]
- name: unique names with other variables
  before:
    <<: *ports
    x-kubernetes-validations:
    - rule: "self.all(a, self.exists_one(b, a.name == b.name))"
  after:
    <<: *ports
    x-kubernetes-validations:
    - rule: "self.all(x, self.exists_one(y, y.name == x.name))"
- name: unique names where they are keys
  before:
    <<: &keyed {type: array, maxItems: 16, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [name], items: {type: object, required: [name], properties: {name: {type: string, maxLength: 64}, port: {type: integer}}}}
  after:
    <<: *keyed
    x-kubernetes-validations:
    - rule: "self.all(a, self.exists_one(b, a.name == b.name))"
- name: unique ports too
  before:
    <<: *keyed
  after:
    <<: *keyed
    x-kubernetes-validations:
    - rule: "self.all(a, !has(a.port) || self.exists_one(b, has(b.port) && a.port == b.port))"
  want: [cel-rule-tightened .spec rejected]
- name: at most one with a flag
  before:
    <<: *ports
  after:
    <<: *ports
    x-kubernetes-validations:
    - rule: "self.filter(p, has(p.tls) && p.tls).size() <= 1"
  want: [cel-rule-tightened .spec rejected]
- name: at most two with a flag
  before:
    <<: *ports
    x-kubernetes-validations:
    - rule: "self.filter(p, has(p.tls) && p.tls).size() <= 1"
  after:
    <<: *ports
    x-kubernetes-validations:
    - rule: "self.filter(p, has(p.tls) && p.tls).size() <= 2"
- name: a mapped sum
  before:
    <<: *ports
  after:
    <<: *ports
    x-kubernetes-validations:
    - rule: "self.map(p, has(p.port) ? p.port : 0).sum() <= 100"
  want: [cel-rule-tightened .spec rejected]
- name: keys of a map
  before:
    <<: &labels {type: object, maxProperties: 16, additionalProperties: {type: string, maxLength: 64}}
  after:
    <<: *labels
    x-kubernetes-validations:
    - rule: "self.all(k, k.matches('^[a-z]+$'))"
  want: [cel-rule-tightened .spec rejected]
- name: values of a map
  before:
    <<: *labels
  after:
    <<: *labels
    x-kubernetes-validations:
    - rule: "self.all(k, self[k] != '')"
  want: [cel-rule-tightened .spec rejected]
- name: a key is demanded
  before:
    <<: *labels
  after:
    <<: *labels
    x-kubernetes-validations:
    - rule: "'app' in self"
  want: [cel-rule-tightened .spec rejected]
- name: a key spelt two ways
  before:
    <<: *labels
    x-kubernetes-validations:
    - rule: "'app' in self"
  after:
    <<: *labels
    x-kubernetes-validations:
    - rule: "has(self.app)"
- name: immutability spelt the other way round
  before:
    <<: *text
    x-kubernetes-validations:
    - rule: "self == oldSelf"
  after:
    <<: *text
    x-kubernetes-validations:
    - rule: "oldSelf == self"
- name: immutable becomes growing
  before:
    <<: *number
    x-kubernetes-validations:
    - rule: "self == oldSelf"
  after:
    <<: *number
    x-kubernetes-validations:
    - rule: "self >= oldSelf"
- name: growing becomes immutable
  before:
    <<: *number
    x-kubernetes-validations:
    - rule: "self >= oldSelf"
  after:
    <<: *number
    x-kubernetes-validations:
    - rule: "self == oldSelf"
  want: [transition-rule-tightened .spec update-refused]
- name: immutable once set
  before:
    <<: *text
    x-kubernetes-validations:
    - rule: "self == oldSelf"
  after:
    <<: *text
    x-kubernetes-validations:
    - rule: "oldSelf == '' || self == oldSelf"
- name: a field cannot be removed
  before:
    <<: *opts
  after:
    <<: *opts
    x-kubernetes-validations:
    - rule: "!has(oldSelf.a) || has(self.a)"
  want: [transition-rule-tightened .spec update-refused]
- name: a whole object is immutable
  before:
    <<: *ports
  after:
    <<: *ports
    x-kubernetes-validations:
    - rule: "self == oldSelf"
  want: [transition-rule-tightened .spec update-refused]
- name: one field of an immutable object
  before:
    <<: *nums
    x-kubernetes-validations:
    - rule: "self == oldSelf"
  after:
    <<: *nums
    x-kubernetes-validations:
    - rule: "self.a == oldSelf.a"
- name: a new field is immutable
  before:
    <<: *union
  after:
    <<: *union2
    x-kubernetes-validations:
    - rule: "has(self.oci) == has(oldSelf.oci)"
- name: a list only grows
  before:
    <<: *names
  after:
    <<: *names
    x-kubernetes-validations:
    - rule: "oldSelf.all(n, n in self)"
  want: [transition-rule-tightened .spec update-refused]
- name: a list does not shrink
  before:
    <<: *names
  after:
    <<: *names
    x-kubernetes-validations:
    - rule: "size(self) >= size(oldSelf)"
  want: [transition-rule-tightened .spec update-refused]
- name: equal durations become different strings
  before:
    <<: *duration
    x-kubernetes-validations:
    - rule: "self == oldSelf"
  after:
    <<: &plain {type: string}
    x-kubernetes-validations:
    - rule: "self == oldSelf"
  want: [transition-rule-tightened .spec update-refused]
- name: a keyword becomes a rule
  before: {type: integer, minimum: 1, maximum: 10}
  after: {type: integer, x-kubernetes-validations: [{rule: self >= 1 && self <= 10}]}
- name: a rule becomes a keyword
  before: {<<: *opts, x-kubernetes-validations: [{rule: "has(self.a) && self.a in ['x', 'y']"}]}
  after: {type: object, required: [a], properties: {a: {type: string, enum: [x, "y"]}, b: {type: string}, c: {type: string}}}
- name: a rule moves from a list to its items
  before: {<<: *names, x-kubernetes-validations: [{rule: "self.all(n, isURL(n))"}]}
  after: {<<: *names, items: {<<: *text, x-kubernetes-validations: [{rule: isURL(self)}]}}
- name: a rule moves from items to their list
  before: {<<: *names, items: {<<: *text, x-kubernetes-validations: [{rule: isURL(self)}]}}
  after: {<<: *names, x-kubernetes-validations: [{rule: "self.all(n, isURL(n))"}]}
- name: a rule reads a new field that has a default
  before: {type: object, properties: {a: {type: integer}}}
  after:
    type: object
    properties: {a: {type: integer}, mode: {type: string, default: plain}}
    x-kubernetes-validations: [{rule: "self.mode == 'plain' || has(self.a)"}]
  want: [new-field-defaulted .spec.mode]
- name: a rule with a computed message and a field path
  before: *nums
  after:
    <<: *nums
    x-kubernetes-validations:
    - {rule: self.a != 7, messageExpression: "'not ' + 'seven'", fieldPath: .a, reason: FieldValueForbidden}
  want: [cel-rule-tightened .spec rejected]
- name: a rule behind a new required field
  before: *opts
  after:
    type: object
    required: [d]
    properties: {a: {type: string}, b: {type: string}, c: {type: string}, d: {type: string}}
    x-kubernetes-validations: [{rule: "!has(self.a) || has(self.b)"}]
  want: [required-added .spec.d rejected, cel-rule-tightened .spec rejected]
- name: a ratcheting rule still refuses creates
  before: *number
  after:
    type: integer
    x-kubernetes-validations: [{rule: "self > 0 || (oldSelf.hasValue() && oldSelf.value() == self)", optionalOldSelf: true}]
  want: [cel-rule-tightened .spec rejected]
- name: a rule for creates now binds updates too
  before: {type: integer, x-kubernetes-validations: [{rule: oldSelf.hasValue() || self > 0, optionalOldSelf: true}]}
  after: {type: integer, minimum: 1}
  want: [bound-tightened .spec update-refused]
- name: a field of a keyed item is immutable
  before: *keyed
  after:
    <<: *keyed
    items:
      type: object
      required: [name]
      properties: {name: *text, port: {type: integer, x-kubernetes-validations: [{rule: self == oldSelf}]}}
  want: ["transition-rule-tightened .spec[*].port update-refused"]
- name: a key is immutable anyway
  before: *keyed
  after:
    <<: *keyed
    items:
      type: object
      required: [name]
      properties: {name: {<<: *text, x-kubernetes-validations: [{rule: self == oldSelf}]}, port: {type: integer}}
- name: immutability moves from a field to its parent
  before: {type: object, required: [a], properties: {a: {type: string, x-kubernetes-validations: [{rule: self == oldSelf}]}}}
  after: {type: object, required: [a], properties: {a: {type: string}}, x-kubernetes-validations: [{rule: self.a == oldSelf.a}]}
- name: a truth that takes algebra
  before: {type: integer, minimum: -1000000, maximum: 1000000}
  after: {type: integer, x-kubernetes-validations: [{rule: self * self >= 0}]}
  want: [change-undecided .spec undecided]
- name: a truth for each of a few values
  before: {type: integer, minimum: -10, maximum: 10}
  after: {type: integer, x-kubernetes-validations: [{rule: self * self >= 0}]}
- name: a sum within the bounds of its parts
  before: &bounded {type: object, required: [a, b], properties: {a: {type: integer, minimum: 0, maximum: 1000}, b: {type: integer, minimum: 0, maximum: 1000}}}
  after: {<<: *bounded, x-kubernetes-validations: [{rule: self.a + self.b <= 2000}]}
  want: []
- name: a sum just short of the bounds of its parts
  before: *bounded
  after: {<<: *bounded, x-kubernetes-validations: [{rule: self.a + self.b < 2000}]}
  want: [cel-rule-tightened .spec rejected]
- name: a rule that does not compile is only invalid
  before: *nums
  after: {<<: *nums, x-kubernetes-validations: [{rule: self.typo > 0}]}
  want: [crd-invalid .spec]
- name: a new default in one of two objects that a rule compares
  before: {type: object, required: [a, b], properties: {a: {type: object}, b: {type: object}}, x-kubernetes-validations: [{rule: "dyn(self.a) == dyn(self.b)"}]}
  after: {type: object, required: [a, b], properties: {a: {type: object, properties: {c: {type: string, default: x}}}, b: {type: object}}, x-kubernetes-validations: [{rule: "dyn(self.a) == dyn(self.b)"}]}
  want: [cel-rule-tightened .spec rejected, new-field-defaulted .spec.a.c]
- name: a new default beside them
  before: {type: object, required: [a, b], properties: {a: {type: object}, b: {type: object}}, x-kubernetes-validations: [{rule: "dyn(self.a) == dyn(self.b)"}]}
  after: {type: object, required: [a, b], properties: {a: {type: object}, b: {type: object}, other: {type: string, default: x}}, x-kubernetes-validations: [{rule: "dyn(self.a) == dyn(self.b)"}]}
  want: [new-field-defaulted .spec.other]
- name: a new default in an immutable object, which self and oldSelf both gain
  before: {type: object, properties: {a: {type: string}}, x-kubernetes-validations: [{rule: "self == oldSelf"}]}
  after: {type: object, properties: {a: {type: string}, b: {type: string, default: x}}, x-kubernetes-validations: [{rule: "self == oldSelf"}]}
  want: [new-field-defaulted .spec.b]
