verdict: breaking
rule: cel-rule-tightened
effect: rejected
path: .spec.size
why: A plain rule is added, in a CRD whose name is made of two fields.
evidence: server
