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
// A function that the solver cannot reason about is a [Derivation]. Its result
// is a free slot during the search. When a branch has no disjunction left,
// candidate inputs are enumerated until the function gives a result that fits.
//
// # Bound
//
// The problem is NP-hard, so a search stops after maxSteps steps, or after the
// caller has rejected maxRefusals models. A container gets at most [MaxElements]
// elements that no formula names. All limits count work and not time, so the
// same question always gets the same answer.
//
// # Soundness
//
// The answer is [Impossible] only if every branch ended in a proof: a slot's set
// of values is empty, a set of inequalities has no solution, or every possible
// input of a derivation was evaluated. Treating a result as free only adds
// models, so it cannot make a satisfiable formula look impossible. A branch that
// is left for any other reason, such as a limit, makes the answer [Unknown].
//
// A model that is found is not guaranteed to satisfy the formula, since long
// lists are padded unchecked. The caller confirms it with the real validator.
package solver
