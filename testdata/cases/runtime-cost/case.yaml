verdict: breaking
rule: cel-rule-tightened
effect: rejected
path: .spec.hosts
why: The rule is implied and installs, but on a full list it exceeds the runtime cost limit.
evidence: server
