verdict: breaking
rule: cel-rule-tightened
effect: rejected
path: .spec.rules[*].timeouts
why: A has() guard is dropped, so an absent field is now an error.
evidence: server
