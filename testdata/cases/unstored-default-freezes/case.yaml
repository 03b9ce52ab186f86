verdict: breaking
rule: transition-rule-tightened
effect: update-refused
path: .spec
why: v2 defaults a field that storage drops, so self never equals oldSelf and even an update that changes nothing is refused.
evidence: server
