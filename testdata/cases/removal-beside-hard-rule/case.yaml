verdict: breaking
rule: field-removed
effect: pruned
path: .spec.note
why: A field is removed. The rule on its required sibling has nothing to do with it.
evidence: server
