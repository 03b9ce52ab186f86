package manifest

import "fmt"

// The limits are far above real use: the largest public CRD files have 5 MiB
// and nest 60 levels deep, and an API server takes no request over 3 MiB.
const (
	// MaxFileSize is the size in bytes of the largest file that is read.
	MaxFileSize = 64 << 20

	maxDepth       = 1000
	maxAliasGrowth = 16 << 20

	maxActions      = 100_000
	maxRenderings   = 256
	maxRenderedSize = 128 << 20
)

var (
	tooLarge        = fmt.Sprintf("the file is over the size limit of %d MiB", MaxFileSize>>20)
	tooDeep         = fmt.Sprintf("values are nested past the depth limit of %d levels", maxDepth)
	tooManyAliases  = fmt.Sprintf("aliases expand past the limit of %d MiB", maxAliasGrowth>>20)
	tooManyActions  = fmt.Sprintf("the template is over the limit of %d actions", maxActions)
	tooManyBranches = fmt.Sprintf("the template's branches are over the limit of %d, or of %d MiB together", maxRenderings, maxRenderedSize>>20)
)
