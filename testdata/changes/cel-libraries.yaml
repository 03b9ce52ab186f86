- name: a shorter duration, between the two limits
  before: {type: string, maxLength: 64, x-kubernetes-validations: [{rule: "duration(self) >= duration('30s')"}]}
  after: {type: string, maxLength: 64, x-kubernetes-validations: [{rule: "duration(self) >= duration('1m')"}]}
  want: [cel-rule-tightened .spec rejected]
- name: a duration just past an exclusive limit
  before: {type: string, maxLength: 64, x-kubernetes-validations: [{rule: "duration(self) > duration('30s')"}]}
  after: {type: string, maxLength: 64, x-kubernetes-validations: [{rule: "duration(self) >= duration('1m')"}]}
  want: [cel-rule-tightened .spec rejected]
- name: a duration too large to parse
  before: {type: string, maxLength: 64, pattern: '^[0-9]+h$'}
  after: {type: string, maxLength: 64, pattern: '^[0-9]+h$', x-kubernetes-validations: [{rule: "duration(self) >= duration('0s')"}]}
  want: [cel-rule-tightened .spec rejected]
- name: a number inside a string
  before: {type: string, maxLength: 64, x-kubernetes-validations: [{rule: "cidr(self).prefixLength() <= 28"}]}
  after: {type: string, maxLength: 64, x-kubernetes-validations: [{rule: "cidr(self).prefixLength() <= 20"}]}
  want: [cel-rule-tightened .spec rejected]
- name: a URL that has to be long
  before: {type: string, maxLength: 2048, x-kubernetes-validations: [{rule: "isURL(self)"}]}
  after: {type: string, maxLength: 512, x-kubernetes-validations: [{rule: "isURL(self)"}]}
  want: [bound-tightened .spec rejected]
- name: more bytes than characters
  before: {type: string, maxLength: 8}
  after: {type: string, maxLength: 8, x-kubernetes-validations: [{rule: "size(bytes(self)) <= 8"}]}
  want: [cel-rule-tightened .spec rejected]
- name: a sum that only a long list exceeds
  before: {type: array, maxItems: 16, items: {type: integer, minimum: 0, maximum: 10}}
  after: {type: array, maxItems: 16, items: {type: integer, minimum: 0, maximum: 10}, x-kubernetes-validations: [{rule: "self.sum() <= 100"}]}
  want: [cel-rule-tightened .spec rejected]
- name: a quantity limit raised and respelt
  before: {type: string, maxLength: 64, x-kubernetes-validations: [{rule: "quantity(self).isLessThan(quantity('1Gi'))"}]}
  after: {type: string, maxLength: 64, x-kubernetes-validations: [{rule: "quantity(self).compareTo(quantity('2Gi')) <= 0"}]}
- name: a quantity limit respelt from the other side
  before: {type: string, maxLength: 64, x-kubernetes-validations: [{rule: "quantity(self).isGreaterThan(quantity('300m'))"}]}
  after: {type: string, maxLength: 64, x-kubernetes-validations: [{rule: "0 > quantity('0.3').compareTo(quantity(self))"}]}
- name: a quantity limit lowered
  before: {type: string, maxLength: 64, x-kubernetes-validations: [{rule: "quantity(self).isLessThan(quantity('2Gi'))"}]}
  after: {type: string, maxLength: 64, x-kubernetes-validations: [{rule: "quantity(self).isLessThan(quantity('1Gi'))"}]}
  want: [cel-rule-tightened .spec rejected]
- name: a divisor that divides the old one
  before: {type: integer, x-kubernetes-validations: [{rule: "self % 4 == 0"}]}
  after: {type: integer, x-kubernetes-validations: [{rule: "0 == self % 2"}]}
- name: a divisor that does not
  before: {type: integer, x-kubernetes-validations: [{rule: "self % 4 == 0"}]}
  after: {type: integer, x-kubernetes-validations: [{rule: "self % 6 == 0"}]}
  want: [cel-rule-tightened .spec rejected]
- name: lower case that the pattern implied
  before: {type: string, maxLength: 64, pattern: '^[a-z]+$'}
  after: {type: string, maxLength: 64, x-kubernetes-validations: [{rule: "self == self.lowerAscii()"}]}
- name: lower case that nothing implied
  before: {type: string, maxLength: 64}
  after: {type: string, maxLength: 64, x-kubernetes-validations: [{rule: "self == self.lowerAscii()"}]}
  want: [cel-rule-tightened .spec rejected]
- name: a subset of more values
  before: {type: array, maxItems: 8, items: {type: string, maxLength: 8}, x-kubernetes-validations: [{rule: "sets.contains(['a', 'b'], self)"}]}
  after: {type: array, maxItems: 8, items: {type: string, maxLength: 8}, x-kubernetes-validations: [{rule: "self.all(v, v in ['a', 'b', 'c'])"}]}
- name: a subset of fewer values
  before: {type: array, maxItems: 8, items: {type: string, maxLength: 8}, x-kubernetes-validations: [{rule: "sets.contains(['a', 'b'], self)"}]}
  after: {type: array, maxItems: 8, items: {type: string, maxLength: 8}, x-kubernetes-validations: [{rule: "sets.contains(['a'], self)"}]}
  want: [cel-rule-tightened .spec rejected]
- name: exists respelt with map
  before: {type: array, maxItems: 8, items: {type: object, required: [name], properties: {name: {type: string, maxLength: 8}}}, x-kubernetes-validations: [{rule: "self.exists(p, p.name == 'http')"}]}
  after: {type: array, maxItems: 8, items: {type: object, required: [name], properties: {name: {type: string, maxLength: 8}}}, x-kubernetes-validations: [{rule: "'http' in self.map(p, p.name)"}]}
- name: map fails on an item that exists forgave
  before: {type: array, maxItems: 8, items: {type: object, properties: {name: {type: string, maxLength: 8}}}, x-kubernetes-validations: [{rule: "self.exists(p, p.name == 'http')"}]}
  after: {type: array, maxItems: 8, items: {type: object, properties: {name: {type: string, maxLength: 8}}}, x-kubernetes-validations: [{rule: "'http' in self.map(p, p.name)"}]}
  want: [cel-rule-tightened .spec rejected]
- name: a guard respelt with optMap
  before: {type: object, properties: {a: {type: string, maxLength: 8}}, x-kubernetes-validations: [{rule: "!has(self.a) || size(self.a) > 2"}]}
  after: {type: object, properties: {a: {type: string, maxLength: 8}}, x-kubernetes-validations: [{rule: "self.?a.optMap(v, size(v) > 2).orValue(true)"}]}
- name: optMap that refuses an absent field
  before: {type: object, properties: {a: {type: string, maxLength: 8}}, x-kubernetes-validations: [{rule: "!has(self.a) || size(self.a) > 2"}]}
  after: {type: object, properties: {a: {type: string, maxLength: 8}}, x-kubernetes-validations: [{rule: "self.?a.optMap(v, size(v) > 2).orValue(false)"}]}
  want: [cel-rule-tightened .spec rejected]
- name: an immutable list may now grow
  before: {type: array, maxItems: 8, items: {type: string, maxLength: 8}, x-kubernetes-validations: [{rule: "self == oldSelf"}]}
  after: {type: array, maxItems: 8, items: {type: string, maxLength: 8}, x-kubernetes-validations: [{rule: "oldSelf.all(v, v in self)"}]}
- name: an immutable list must now grow
  before: {type: array, maxItems: 8, items: {type: string, maxLength: 8}, x-kubernetes-validations: [{rule: "self == oldSelf"}]}
  after: {type: array, maxItems: 8, items: {type: string, maxLength: 8}, x-kubernetes-validations: [{rule: "size(self) > size(oldSelf)"}]}
  want: [transition-rule-tightened .spec update-refused]
- name: no more keys than a rule allowed
  before: {type: object, additionalProperties: {type: string}, x-kubernetes-validations: [{rule: "self.all(k, k in ['cpu', 'memory'])"}]}
  after: {type: object, additionalProperties: {type: string}, maxProperties: 2, x-kubernetes-validations: [{rule: "self.all(k, k in ['cpu', 'memory'])"}]}
- name: fewer keys than a rule allowed
  before: {type: object, additionalProperties: {type: string}, x-kubernetes-validations: [{rule: "self.all(k, k in ['cpu', 'memory'])"}]}
  after: {type: object, additionalProperties: {type: string}, maxProperties: 1, x-kubernetes-validations: [{rule: "self.all(k, k in ['cpu', 'memory'])"}]}
  want: [bound-tightened .spec rejected]
- name: room for all the keys that a rule allows
  before: {type: object, additionalProperties: {type: string}, x-kubernetes-validations: [{rule: "self.all(k, k in ['a', 'b', 'c', 'd', 'e', 'f'])"}]}
  after: {type: object, additionalProperties: {type: string}, maxProperties: 6, x-kubernetes-validations: [{rule: "self.all(k, k in ['a', 'b', 'c', 'd', 'e', 'f'])"}]}
  want: []
- name: a default that a rule relied on is removed
  before: {type: object, properties: {a: {type: integer, default: 1}}, x-kubernetes-validations: [{rule: "self.a > 0"}]}
  after: {type: object, properties: {a: {type: integer}}, x-kubernetes-validations: [{rule: "self.a > 0"}]}
  want: [default-changed .spec.a rejected]
- name: a duration under an immutable parent becomes text
  before: {type: object, properties: {a: {type: string, format: duration}}, x-kubernetes-validations: [{rule: "self == oldSelf"}]}
  after: {type: object, properties: {a: {type: string}}, x-kubernetes-validations: [{rule: "self == oldSelf"}]}
  want: [transition-rule-tightened .spec update-refused]
- name: an immutable parent with a duration covers its other fields
  before: {type: object, properties: {a: {type: string, format: duration}, b: {type: string}}, x-kubernetes-validations: [{rule: "self == oldSelf"}]}
  after: {type: object, properties: {a: {type: string, format: duration}, b: {type: string, x-kubernetes-validations: [{rule: "self == oldSelf"}]}}}
- name: division that no longer rounds
  before: {type: object, required: [a, b], properties: {a: {type: integer}, b: {type: integer}}, x-kubernetes-validations: [{rule: "self.a / self.b * self.b != self.a"}]}
  after: {type: object, required: [a, b], properties: {a: {type: number}, b: {type: number}}, x-kubernetes-validations: [{rule: "self.a / self.b * self.b != self.a"}]}
  want: [cel-rule-tightened .spec rejected]
- name: an order means the same for numbers
  before: {type: object, required: [a, b], properties: {a: {type: integer}, b: {type: integer}}, x-kubernetes-validations: [{rule: "self.a <= self.b"}]}
  after: {type: object, required: [a, b], properties: {a: {type: number}, b: {type: number}}, x-kubernetes-validations: [{rule: "self.a <= self.b"}]}
- name: a limit on what a pattern finds
  before: {type: string, maxLength: 200, x-kubernetes-validations: [{rule: "self.find('/[a-z]+') != ''"}, {rule: "self.find('@.*:') != ''"}]}
  after: {type: string, maxLength: 200, x-kubernetes-validations: [{rule: "self.find('/[a-z]+') != ''"}, {rule: "self.find('@.*:') != ''"}, {rule: "self.find(':.*$').size() > 32"}]}
  want: [cel-rule-tightened .spec rejected]
- name: a match that was found all along
  before: {type: string, maxLength: 200, x-kubernetes-validations: [{rule: "self.find('/[a-z]+') != ''"}, {rule: "self.find('@.*:') != ''"}]}
  after: {type: string, maxLength: 200, x-kubernetes-validations: [{rule: "self.find('/[a-z]+') != ''"}, {rule: "self.find('@.*:') != ''"}, {rule: "self.contains('@')"}]}
- name: a URL that may no longer have a fragment
  before: {type: string, maxLength: 200, x-kubernetes-validations: [{rule: "isURL(self)"}, {rule: "url(self).getScheme() == 'https'"}, {rule: "url(self).getHostname() != ''"}, {rule: "!self.contains('@')"}]}
  after: {type: string, maxLength: 200, x-kubernetes-validations: [{rule: "isURL(self)"}, {rule: "url(self).getScheme() == 'https'"}, {rule: "url(self).getHostname() != ''"}, {rule: "!self.contains('@')"}, {rule: "!self.contains('#')"}]}
  want: [cel-rule-tightened .spec rejected]
- name: a long host before a port
  before: {type: string, maxLength: 300, x-kubernetes-validations: [{rule: "isURL('http://' + self) && int(url('http://' + self).getPort()) <= 65535"}]}
  after: {type: string, maxLength: 255, x-kubernetes-validations: [{rule: "isURL('http://' + self) && int(url('http://' + self).getPort()) <= 65535"}]}
  want: [bound-tightened .spec rejected]
- name: the length of a canonical address
  before: {type: string, maxLength: 64, x-kubernetes-validations: [{rule: "ip.isCanonical(self)"}]}
  after: {type: string, maxLength: 39, x-kubernetes-validations: [{rule: "ip.isCanonical(self)"}]}
- name: the length of any address
  before: {type: string, maxLength: 64, x-kubernetes-validations: [{rule: "isIP(self)"}]}
  after: {type: string, maxLength: 39, x-kubernetes-validations: [{rule: "isIP(self)"}]}
  want: [bound-tightened .spec rejected]
- name: an address that the format took and the library does not
  before: {type: string, format: ipv6, maxLength: 64}
  after: {type: string, format: ipv6, maxLength: 64, x-kubernetes-validations: [{rule: "isIP(self)"}]}
  want: [cel-rule-tightened .spec rejected]
- name: a prefix in place of a name
  before: {type: string, maxLength: 200, x-kubernetes-validations: [{rule: "!format.dns1123Label().validate(self).hasValue()"}]}
  after: {type: string, maxLength: 200, x-kubernetes-validations: [{rule: "!format.dns1123LabelPrefix().validate(self).hasValue()"}]}
- name: a name in place of a prefix
  before: {type: string, maxLength: 200, x-kubernetes-validations: [{rule: "!format.dns1123LabelPrefix().validate(self).hasValue()"}]}
  after: {type: string, maxLength: 200, x-kubernetes-validations: [{rule: "!format.dns1123Label().validate(self).hasValue()"}]}
  want: [cel-rule-tightened .spec rejected]
- name: a day of the week
  before: {type: string, format: date-time}
  after: {type: string, format: date-time, x-kubernetes-validations: [{rule: "self.getDayOfWeek() != 0"}]}
  want: [cel-rule-tightened .spec rejected]
- name: an order of two numbers in one string
  before: {type: string, maxLength: 30, x-kubernetes-validations: [{rule: "int(self.split(' ')[0]) >= 1024 && int(self.split(' ')[0]) <= 60999"}, {rule: "int(self.split(' ')[1]) >= 32768"}]}
  after: {type: string, maxLength: 30, x-kubernetes-validations: [{rule: "int(self.split(' ')[0]) >= 1024 && int(self.split(' ')[0]) <= 60999"}, {rule: "int(self.split(' ')[1]) >= 32768"}, {rule: "int(self.split(' ')[0]) <= int(self.split(' ')[1])"}]}
  want: [cel-rule-tightened .spec rejected]
- name: an order that their bounds imply
  before: {type: string, maxLength: 30, x-kubernetes-validations: [{rule: "int(self.split(' ')[0]) >= 1024 && int(self.split(' ')[0]) <= 60999"}, {rule: "int(self.split(' ')[1]) >= 32768"}]}
  after: {type: string, maxLength: 30, x-kubernetes-validations: [{rule: "int(self.split(' ')[0]) >= 1024 && int(self.split(' ')[0]) <= 60999"}, {rule: "int(self.split(' ')[1]) >= 32768"}, {rule: "int(self.split(' ')[0]) <= int(self.split(' ')[1]) || int(self.split(' ')[0]) > 32768"}]}
- name: a lower limit on an unsigned part
  before: {type: string, maxLength: 30, x-kubernetes-validations: [{rule: "uint(self.split(':')[0]) <= 65535u || uint(self.split(':')[1]) <= 70000u"}]}
  after: {type: string, maxLength: 30, x-kubernetes-validations: [{rule: "uint(self.split(':')[0]) <= 65535u || uint(self.split(':')[1]) <= 65535u"}]}
  want: [cel-rule-tightened .spec rejected]
- name: a higher one
  before: {type: string, maxLength: 30, x-kubernetes-validations: [{rule: "uint(self.split(':')[0]) <= 65535u || uint(self.split(':')[1]) <= 65535u"}]}
  after: {type: string, maxLength: 30, x-kubernetes-validations: [{rule: "uint(self.split(':')[0]) <= 65535u || uint(self.split(':')[1]) <= 70000u"}]}
- name: a port that is no longer allowed
  before: {type: string, maxLength: 64, x-kubernetes-validations: [{rule: "isURL(self) && url(self).getScheme() == 'https'"}]}
  after: {type: string, maxLength: 64, x-kubernetes-validations: [{rule: "isURL(self) && url(self).getScheme() == 'https' && url(self).getPort() in ['', '443', '8443']"}]}
  want: [cel-rule-tightened .spec rejected]
- name: a further port
  before: {type: string, maxLength: 64, x-kubernetes-validations: [{rule: "isURL(self) && url(self).getScheme() == 'https' && url(self).getPort() in ['', '443']"}]}
  after: {type: string, maxLength: 64, x-kubernetes-validations: [{rule: "isURL(self) && url(self).getScheme() == 'https' && url(self).getPort() in ['', '443', '8443']"}]}
- name: a limit on a number that a pattern finds
  before: {type: string, maxLength: 64, pattern: '^[0-9]{1,3}[dw]$'}
  after: {type: string, maxLength: 64, pattern: '^[0-9]{1,3}[dw]$', x-kubernetes-validations: [{rule: "int(self.find('[0-9]+')) <= 365"}]}
  want: [cel-rule-tightened .spec rejected]
- name: a higher limit on that number
  before: {type: string, maxLength: 64, pattern: '^[0-9]{1,3}[dw]$', x-kubernetes-validations: [{rule: "int(self.find('[0-9]+')) <= 365"}]}
  after: {type: string, maxLength: 64, pattern: '^[0-9]{1,3}[dw]$', x-kubernetes-validations: [{rule: "int(self.find('[0-9]+')) <= 400"}]}
- name: fewer matches of a pattern
  before: {type: string, maxLength: 64, x-kubernetes-validations: [{rule: "self.findAll('%[sd]').size() <= 3"}]}
  after: {type: string, maxLength: 64, x-kubernetes-validations: [{rule: "self.findAll('%[sd]').size() <= 2"}]}
  want: [cel-rule-tightened .spec rejected]
- name: more matches of it
  before: {type: string, maxLength: 64, x-kubernetes-validations: [{rule: "self.findAll('%[sd]').size() <= 2"}]}
  after: {type: string, maxLength: 64, x-kubernetes-validations: [{rule: "self.findAll('%[sd]').size() <= 3"}]}
- name: a major version that admitted its pre-releases
  before: {type: string, maxLength: 64, x-kubernetes-validations: [{rule: "isSemver(self) && semver(self).major() >= 2"}]}
  after: {type: string, maxLength: 64, x-kubernetes-validations: [{rule: "isSemver(self) && semver(self).compareTo(semver('2.0.0')) >= 0"}]}
  want: [cel-rule-tightened .spec rejected]
- name: a version that admitted build metadata
  before: {type: string, maxLength: 64, x-kubernetes-validations: [{rule: "isSemver(self) && semver(self).compareTo(semver('1.4.0')) == 0"}]}
  after: {type: string, maxLength: 64, x-kubernetes-validations: [{rule: "self == '1.4.0'"}]}
  want: [cel-rule-tightened .spec rejected]
