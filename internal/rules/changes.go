package rules

import (
	"github.com/crdgate/crdgate/internal/crd"
	"github.com/crdgate/crdgate/internal/finding"
)

func changesBetween(_, _ *crd.CRD, _ bool) []finding.Finding {
	return nil
}
