verdict: breaking
rule: field-removed
effect: update-refused
path: .spec.approvedBy
why: A field that only an update could set is removed.
evidence: server
