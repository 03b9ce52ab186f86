package rules

// PageWith lets the test that rewrites an example write its page in the same run.
var PageWith = (*Rule).pageWith
