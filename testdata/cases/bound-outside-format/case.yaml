verdict: breaking
rule: bound-tightened
effect: rejected
path: .spec.serial
why: Newer servers refuse every value of an int32 field whose maximum is beyond int32. 1.34 does not.
evidence: reasoned
