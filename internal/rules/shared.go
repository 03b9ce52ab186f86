package rules

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"sync"

	"github.com/crdgate/crdgate/internal/apiserver"
	"github.com/crdgate/crdgate/internal/budget"
	"github.com/crdgate/crdgate/internal/compat"
	"github.com/crdgate/crdgate/internal/crd"
	"github.com/crdgate/crdgate/internal/manifest"
	"github.com/crdgate/crdgate/internal/memo"
)

// shared is the work that the pairs of one run have in common. The copies of a CRD differ in their lines and labels, but seldom in their specs.
// The zero value is ready for concurrent use, and keeps no CRD in memory.
type shared struct {
	// The searches that can give only a warning have a budget of their own, so that no verdict goes short.
	budget, warningsBudget budget.Run
	// validations holds a func() bool for each specID, which says whether it is valid.
	validations sync.Map

	loads      *memo.Recent[loadKey, loaded]
	judgements *memo.Recent[judgementKey, compat.Judgement]
}

type loadKey struct {
	digest [sha256.Size]byte
	xrd    string
}

type loaded struct {
	*crd.CRD
	err error
}

type judgementKey struct {
	before, after specID
	webhook       bool
	focus         string
}

// specID is equal for documents that the server, and a comparison, take for the same but for their labels and annotations.
type specID [sha256.Size]byte

func specIDOf(c *crd.CRD) specID {
	isOfMetadata := func(path manifest.Path) bool { return len(path) > 1 && path[0] == "metadata" && path[1] != "name" }
	unknown := slices.DeleteFunc(slices.Concat(c.Doc.Templated, c.Doc.Conditional), isOfMetadata)
	return sha256.Sum256(fmt.Appendf(nil, "%x%q%q%q%q%q", c.Doc.SpecHash().Sum, c.Doc.APIVersion, c.Doc.Name, unknown, c.Gaps, c.StoredVersions))
}

// load decodes equal documents once.
func (s *shared) load(doc *manifest.Document) (*crd.CRD, error) {
	first := s.loads.Get(loadKey{doc.Digest(), doc.XRD}, doc.SpecHash().Size, func() (own loaded) {
		own.CRD, own.err = crd.Load(doc)
		return own
	})
	if first.err != nil {
		return nil, first.err
	}
	return first.In(doc), nil
}

// validate checks the schemas of equal specs once, if they are valid.
func (s *shared) validate(server *apiserver.Server, c *crd.CRD, id specID) []draft {
	var own []draft
	isFirst := false
	once, _ := s.validations.LoadOrStore(id, sync.OnceValue(func() bool {
		own, isFirst = validate(server, c), true
		return len(own) == 0
	}))
	switch isValid := once.(func() bool)(); {
	case isFirst:
		return own
	case isValid && !c.V1beta1 && len(apiserver.ValidateAllButSchemas(c.Internal)) == 0:
		return nil
	}
	return validate(server, c)
}
