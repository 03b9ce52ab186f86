package solver

import "strings"

// Doubt is the set of reasons why a search left some branch without a proof.
type Doubt uint8

// The reasons.
const (
	// Rejected means that the caller turned down the models it was offered, which says nothing of the others.
	Rejected Doubt = 1 << iota
	// NotEvaluated means that a derivation gave no value for some input.
	NotEvaluated
	// NotEnumerated means that no candidate value fitted, and that there are more values than candidates.
	NotEnumerated
	// TooManyElements means that a container needed more than MaxElements distinct elements.
	TooManyElements
	// MaybeSameElement means that a conflict took two slots for different elements, though they could be one.
	MaybeSameElement
	// OutOfSteps means that the budget ran out.
	OutOfSteps
)

var doubtTexts = []string{
	"Kubernetes did not confirm the objects that were built",
	"a CEL expression could not be evaluated",
	"none of the values that were tried fits",
	"a list or map needs too many different elements",
	"two elements of a list or map could not be told apart",
	"the search ran out of steps",
}

func (d Doubt) String() string {
	var texts []string
	for i, text := range doubtTexts {
		if d&(1<<i) != 0 {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, ", and ")
}

// conflict ends a branch. Only refute and abandon make one, so each says whether it is a proof.
type conflict struct{ because decisions }

// refute ends a branch that exact reasoning has shown to have no model, under the given decisions.
func refute(because decisions) *conflict { return &conflict{because} }

// abandon ends a branch that may have a model. The search goes on at the given decisions.
func abandon(doubt Doubt, revisit decisions) *conflict { return &conflict{revisit.doubting(doubt)} }

func (c *conflict) isProof() bool { return c.because.doubt == 0 }

// Evaluation is what came of computing a derivation on concrete inputs.
// The zero Evaluation is Unevaluable.
type Evaluation struct {
	status status
	value  any
	// cost is in CEL's units.
	cost uint64
}

type status int

const (
	unevaluable status = iota
	failed
	evaluated
	// irrelevant is for a total function of an input that is absent, which the formula around it guards against.
	irrelevant
)

// The evaluations without a value. Neither can refute an input.
var (
	// Unevaluable says that nothing is known of the result.
	Unevaluable = Evaluation{status: unevaluable}
	// Failed says that the computation raised an error. That is enough to try the input where an
	// error is wanted, but the error may be one that the real validator would not raise.
	Failed = Evaluation{status: failed}
)

// Evaluated returns the evaluation with an exact result: a JSON value, or a number as a *big.Rat.
func Evaluated(value any) Evaluation { return Evaluation{status: evaluated, value: value} }

// Costing returns the evaluation with its cost in CEL's units, which counts against the search's budget.
func (e Evaluation) Costing(cost uint64) Evaluation {
	e.cost = cost
	return e
}

// Value returns the result, if there is one.
func (e Evaluation) Value() (any, bool) { return e.value, e.status == evaluated }
