package rules

import (
	"fmt"

	"k8s.io/apimachinery/pkg/api/validation"

	"github.com/crdgate/crdgate/internal/crd"
	"github.com/crdgate/crdgate/internal/finding"
)

// Largest first, since one finding is enough.
var limits = []struct {
	bytes              int
	name, impact, help string
}{
	{
		1536 << 10, "etcd's default request limit",
		`installing fails with "etcdserver: request is too large"`,
		"shorten descriptions (controller-gen has crd:maxDescLen) or drop old versions",
	},
	{
		validation.TotalAnnotationSizeLimitB, "the limit of client-side apply",
		`kubectl apply fails with "metadata.annotations: Too long", as it stores a copy of the CRD there`,
		"tell users to apply with --server-side, or shorten descriptions",
	},
}

func sizeLimits(before, after *crd.CRD) []finding.Finding {
	size := len(after.Doc.JSON())
	for _, limit := range limits {
		if size > limit.bytes && (before == nil || len(before.Doc.JSON()) <= limit.bytes) {
			message := fmt.Sprintf("the CRD is %d bytes as JSON, past %s of %d", size, limit.name, limit.bytes)
			found := sizeLimitCrossed.AtName(after.Doc, message)
			found.Impact, found.Help = limit.impact, limit.help
			return []finding.Finding{found}
		}
	}
	return nil
}
