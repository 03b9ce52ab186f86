verdict: breaking
rule: storage-changes-objects
effect: defaulted
path: .spec.mode
why: The storage version requires the field, but its new default also fills in v1beta1 objects, where it is optional.
evidence: server
