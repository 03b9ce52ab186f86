// Package solver finds a JSON value that satisfies a formula, or proves that there is none.
//
// A formula constrains slots. A slot is a variable for one location in a JSON
// value, such as a field or an item, and may be absent.
//
// # Algorithm
//
// The search is a tableau with conflict-directed backjumping. It takes one
// alternative of a disjunction at a time, and keeps for each slot the set of
// values that it can still have: intervals for numbers, an automaton for
// strings, a range of sizes for containers. When a set becomes empty, the search
// jumps back to the latest decision that the conflict depends on. A slot's
// schema is asserted only once the slot has to be present, so the work depends
// on the formula and not on the size of the schema.
//
// When a branch has no disjunction left, the relations between slots are checked.
// Equal slots share their facts. Linear inequalities over numbers, sizes and
// measures such as durations go through Fourier-Motzkin elimination, with branch
// and bound for integers. Any other function is a [Derivation]: its result is a
// free slot, and candidate inputs are enumerated until it gives a result that fits.
// A derivation may come with formulas that always hold of its result, such as
// that a count is at most the size of its list, and the search reasons with those.
//
// # Bound
//
// The problem is NP-hard, so a search has at most three rounds, with 500,000
// steps between them, and a CEL evaluation counts by its cost. A container gets
// [MaxElements] elements that no formula names, or up to 16 if that many
// quantifiers ask for one each. All limits count work and not time, so the same
// question always gets the same answer.
//
// # Soundness
//
// A branch ends in a proof when a slot's set of values is empty, when its
// inequalities have no solution, or when every possible input of a derivation
// gave a value that does not fit. Treating a result as free only adds models, so
// it cannot make a satisfiable formula look impossible.
//
// Any other end carries a [Doubt]: a limit, an error or a missing value from a
// derivation, or a model that the caller rejected, which was only one of many. A
// doubt is inherited by every conflict that depends on it, and the answer is
// [Impossible] only if the conflict at the root has none.
//
// A model that is found is not guaranteed to satisfy the formula, since long
// lists are padded unchecked. The caller confirms it with the real validator.
package solver
