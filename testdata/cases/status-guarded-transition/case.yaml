verdict: breaking
rule: transition-rule-tightened
effect: update-refused
path: .
why: While the status says Ready, a field can no longer be removed.
evidence: server
