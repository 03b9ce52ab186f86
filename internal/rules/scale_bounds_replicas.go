package rules

import (
	"github.com/crdgate/crdgate/internal/compat"
	"github.com/crdgate/crdgate/internal/finding"
)

var scaleBoundsReplicas = &Rule{
	Name: "scale-bounds-replicas", Category: finding.Risk, Severity: finding.Notice,
	Summary: "A new scale subresource limits a replica count to the range from 0 to 2147483647.",
	Impact:  "an object with a negative or larger count is refused",
	Help:    "nothing, unless you give such a count a meaning",
	compare: reportDifferences(compat.ScaleBoundsReplicas),
}
