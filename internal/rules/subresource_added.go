package rules

import (
	"github.com/crdgate/crdgate/internal/compat"
	"github.com/crdgate/crdgate/internal/finding"
)

var subresourceAdded = &Rule{
	Name: "subresource-added", Category: finding.Breaking, Severity: finding.Error,
	Summary: "A new subresource changes how existing requests are treated.",
	Impact:  "clients that write through the main endpoint lose their status or are refused",
	Help:    "move clients to the subresource first, or add it in a new API version",
	Details: "With a status subresource, the main endpoint ignores `status`. " +
		"With a scale subresource, replica counts must be integers from 0 to 2147483647, and the label selector a string.",
	compare: reportDifferences(compat.SubresourceAdded),
}
