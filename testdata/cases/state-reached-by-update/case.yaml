verdict: breaking
rule: transition-rule-tightened
effect: update-refused
path: .spec.phase
why: After witness and update, a third write (update2.yaml) is now refused.
evidence: reasoned
