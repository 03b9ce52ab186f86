// Package finding holds the plain types that the rest of crdgate passes around.
// Their JSON form is a promise to users: fields are added, never renamed or removed.
package finding

// Category says which question about a CRD a finding answers.
type Category string

// The categories.
const (
	Deprecated  Category = "deprecated"
	Breaking    Category = "breaking"
	ServerField Category = "server-field"
	Invalid     Category = "invalid"
	Risk        Category = "risk"
	Unchecked   Category = "unchecked"
	UserObject  Category = "object"
)

// Proof says what stands behind a breaking finding.
type Proof string

// The kinds of proof.
const (
	// ByWitness means that Kubernetes' own code confirmed the finding's object.
	ByWitness Proof = "witness"
	// BySchema means that the break follows from the two CRDs.
	BySchema Proof = "schema"
	// Undecided means that the change was shown neither safe nor breaking.
	Undecided Proof = "undecided"
)

// Effect is what a change does to an object.
type Effect string

// The effects that an object can show.
const (
	Unserved      Effect = "unserved"
	Rejected      Effect = "rejected"
	Pruned        Effect = "pruned"
	Defaulted     Effect = "defaulted"
	UpdateRefused Effect = "update-refused"
	// RuleFails is about the new CRD alone: all of it accepts the object, but for a rule that fails to evaluate.
	RuleFails Effect = "rule-fails"
)

// Witness is a custom resource that the old CRD accepts and the new one treats differently.
type Witness struct {
	Effect Effect `json:"effect"`
	// History holds the objects to write first, in order, when only an update can write Object.
	History []map[string]any `json:"history,omitempty"`
	Object  map[string]any   `json:"object"`
	// Update replaces Object, when only an update shows the break.
	Update map[string]any `json:"update,omitempty"`
	// Detail is what the API server says or does.
	Detail string `json:"detail"`
}

// Edit replaces the whole lines First to Last, counted from 1, with Lines.
type Edit struct {
	First, Last int
	// Lines have no line ends. None deletes the range.
	Lines []string
}

// Finding is one fault in one place.
//
// Everything but Rule, Category, Severity and Proof can hold text from the
// files under check, so renderers treat it as untrusted. Message, Impact and
// Help are plain text without markup.
type Finding struct {
	Rule     string   `json:"rule"`
	Category Category `json:"category"`
	// Severity is empty until policy has weighed the finding.
	Severity Severity `json:"severity"`

	// New is the line in the new file. For a removal it is the nearest surviving parent's, and nowhere if nothing survives.
	New Location `json:"-"`
	// Old is where a removed thing stood.
	Old Location `json:"-"`
	// Earlier is a line above New that the message speaks of too, such as the first of two equal keys.
	Earlier Location `json:"-"`
	// Source is the edit from which New was generated, if that is known.
	Source *Source `json:"-"`
	// CopyRank orders the copies of a CRD: the lower, the likelier it is that people edit or read this one.
	CopyRank int `json:"-"`

	CRD     string `json:"crd,omitempty"`
	Version string `json:"version,omitempty"`
	// Path is a field of the custom resource, such as .spec.ports[*].name, or
	// of the CRD itself when the fault is not in a schema.
	Path string `json:"path,omitempty"`
	// Keyword is the schema's keyword that changed, and empty for a whole field, version or CRD.
	// Change is what became of that, and empty for a fault that is not in a difference.
	Keyword string `json:"keyword,omitempty"`
	Change  Change `json:"change,omitempty"`
	// Origins are the differences that may have brought the finding about, the likeliest first.
	Origins []Origin `json:"-"`

	// Message says what changed. It reads on from Path and does not repeat it.
	Message string `json:"message"`
	// Impact says who is hurt, and Help what to do.
	Impact string `json:"impact,omitempty"`
	Help   string `json:"help,omitempty"`

	Proof   Proof    `json:"proof,omitempty"`
	Witness *Witness `json:"witness,omitempty"`

	// Object is the user's object that the finding is about, and CausedBy the break that hurts it.
	Object   *Object `json:"object,omitempty"`
	CausedBy *Break  `json:"caused_by,omitempty"`
	// MoreObjects counts the stored objects with this cause and path that get no finding of their own.
	MoreObjects int `json:"more_objects,omitempty"`
	// RefusedByCluster says that a cluster's dry run gave the finding, which no accept entry can change.
	RefusedByCluster bool `json:"-"`
	// AlwaysCounts marks a break that checking the user's objects cannot clear.
	AlwaysCounts bool `json:"-"`

	// The next five are the reasons for which policy may weigh a finding less.

	// OldSideUnreadable marks a fault that the old side may have had too.
	OldSideUnreadable bool `json:"-"`
	// MayBeFixture marks a break that rests on a copy of the CRD which may be only for a test or a reader.
	MayBeFixture bool `json:"-"`
	// Preexisting marks a fault that the old side had too.
	Preexisting bool `json:"preexisting,omitempty"`
	// Unreleased names the last release, when the change is no break against it.
	Unreleased string `json:"unreleased_since,omitempty"`
	// Unused marks a break that hurts none of the user's objects, where only those that do count.
	Unused bool `json:"unused,omitempty"`
	// Reason is why an accepted finding was accepted.
	Reason string `json:"reason,omitempty"`
	// Fix mends the fault in the new file, where whole lines can.
	Fix *Edit `json:"-"`
	// Stack is that of the panic behind a failed check.
	Stack string `json:"-"`
}
