package rules

import (
	"crypto/sha256"
	"fmt"
	"sync"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/crdgate/crdgate/internal/apiserver"
	"github.com/crdgate/crdgate/internal/compat"
	"github.com/crdgate/crdgate/internal/crd"
	"github.com/crdgate/crdgate/internal/crddiff"
)

// subject is a loaded pair, with the answers that several rules need. Each is worked out once, when first asked for.
type subject struct {
	Pair
	// old is nil for a new CRD, and for a lint.
	old, new *definition
	server   *apiserver.Server

	// updateErrors are what the server objects to only because the old CRD is there.
	updateErrors func() field.ErrorList
	// settings are the changes outside the schemas.
	settings       func() []crddiff.Change
	judgement      func() compat.Judgement
	wasInstallable func() bool
	// emptiness is for the review of new fields, which is not concurrent.
	emptiness *compat.Emptiness
}

// definition is one side of a pair.
type definition struct {
	*crd.CRD
	id func() specID
	// refusals are what the server's validation objects to on a create. They are the slow part of a lint.
	refusals func() []draft
}

func newDefinition(run *shared, server *apiserver.Server, c *crd.CRD) *definition {
	if c == nil {
		return nil
	}
	id := sync.OnceValue(func() specID { return specIDOf(c) })
	return &definition{CRD: c, id: id, refusals: sync.OnceValue(func() []draft { return run.validate(server, c, id()) })}
}

func newSubject(pair Pair, before, after *crd.CRD) *subject {
	server := &apiserver.Server{Budget: pair.shared.budget.NewPair()}
	s := &subject{Pair: pair, server: server, old: newDefinition(pair.shared, server, before), new: newDefinition(pair.shared, server, after)}
	s.emptiness = compat.NewEmptiness(pair.shared.warningsBudget.NewPair())
	s.updateErrors = sync.OnceValue(func() field.ErrorList {
		return apiserver.ValidateUpdate(before.Internal, after.Internal, before.StoredVersions)
	})
	s.settings = sync.OnceValue(func() []crddiff.Change { return crddiff.Settings(before, after) })
	s.judgement = sync.OnceValue(func() compat.Judgement {
		key := judgementKey{s.old.id(), s.new.id(), pair.Webhook, fmt.Sprintf("%q", pair.Focus)}
		return pair.shared.judgements.Get(key, before.Size+after.Size, func() compat.Judgement {
			return compat.Judge(server, before, after, pair.Webhook, pair.Focus...)
		})
	})
	s.wasInstallable = sync.OnceValue(s.isOldSideInstallable)
	return s
}

func (s *subject) isOldSideInstallable() bool {
	// Only a release is compared with a focus, and people have installed that.
	if s.Focus != nil {
		return true
	}
	for _, version := range s.old.Versions() {
		if s.old.V1beta1 && !apiserver.IsStructural(version.Schema) {
			return false
		}
	}
	// Rules that pass on the new side need not be compiled again.
	if !s.new.V1beta1 && len(s.new.Gaps) == 0 {
		rest := apiserver.WithoutRulesOf(s.old.Internal, s.new.Internal)
		// What is left depends on both sides.
		id := sha256.Sum256(fmt.Append(nil, s.old.id(), s.new.id()))
		if rest != nil && len(s.shared.validate(s.server, s.old.WithSpec(rest.Spec), id)) == 0 && len(s.new.refusals()) == 0 {
			return true
		}
	}
	return len(s.old.refusals()) == 0
}
