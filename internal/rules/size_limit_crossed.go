package rules

import (
	"fmt"

	"k8s.io/apimachinery/pkg/api/validation"

	"github.com/crdgate/crdgate/internal/apiserver"
	"github.com/crdgate/crdgate/internal/finding"
)

var sizeLimitCrossed = &Rule{
	Name: "size-limit-crossed", Category: finding.Risk, Severity: finding.Warning,
	Summary: "The change takes the CRD past a size at which installing starts to fail.",
	Impact:  "the usual way to install the CRD fails",
	Help:    "shorten descriptions, drop old versions, or apply with --server-side",
	Details: "The limits are 256 KiB for client-side `kubectl apply` and 1.5 MiB for etcd as configured by default. " +
		"The size is that of the CRD as compact JSON, so a CRD within a few hundred bytes of a limit can fall on either side. " +
		"etcd holds a schema that all versions share only once, and so it is counted.",
	compare: compareSizes, includesNewCRDs: true,
}

// Largest first, since one finding is enough.
var sizeLimits = []struct {
	bytes              int
	name, impact, help string
	size               func(c *definition, limit int) int
}{
	{
		1536 << 10, "etcd's default request limit",
		`installing fails with "etcdserver: request is too large"`,
		"shorten descriptions (controller-gen has crd:maxDescLen) or drop old versions",
		storedSize,
	},
	{
		validation.TotalAnnotationSizeLimitB, "the limit of client-side apply",
		`kubectl apply fails with "metadata.annotations: Too long", as it stores a copy of the CRD there`,
		"tell users to apply with --server-side, or shorten descriptions",
		func(c *definition, _ int) int { return c.Size },
	},
}

// storedSize spares the conversion where it cannot matter: below the limit, or with no schema that versions share.
func storedSize(c *definition, limit int) int {
	size := c.Size
	if size <= limit || len(c.Spec.Versions) < 2 || c.Spec.Validation == nil {
		return size
	}
	if stored, err := apiserver.StoredSize(c.Internal); err == nil {
		return stored
	}
	return size
}

func compareSizes(p *pass) {
	for _, limit := range sizeLimits {
		if size := limit.size(p.new, limit.bytes); size > limit.bytes && (p.old == nil || limit.size(p.old, limit.bytes) <= limit.bytes) {
			message := fmt.Sprintf("the CRD is %d bytes as JSON, past %s of %d", size, limit.name, limit.bytes)
			p.report(draft{path: namePath, message: message, impact: limit.impact, help: limit.help})
			return
		}
	}
}
