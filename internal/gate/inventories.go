package gate

import (
	"context"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/crdgate/crdgate/internal/finding"
	"github.com/crdgate/crdgate/internal/inventory"
	"github.com/crdgate/crdgate/internal/pairing"
	"github.com/crdgate/crdgate/internal/source"
)

// Versions are a version of the old side and one of the new side. The zero Versions compares each version with itself.
type Versions struct{ Old, New string }

// ParseVersions reads two names such as v1beta1:v1.
func ParseVersions(text string) (Versions, error) {
	before, after, _ := strings.Cut(text, ":")
	if before == "" || after == "" || strings.Contains(after, ":") {
		return Versions{}, fmt.Errorf("%q is not two versions, such as v1beta1:v1", text)
	}
	return Versions{before, after}, nil
}

// openInventories lists both sides, and reads no file. This is all in which the commands differ.
func (c *check) openInventories(ctx context.Context) (report finding.Report, err error) {
	scope := source.Scope{Filter: c.Policy, DefaultExcludes: c.DefaultExcludes}
	for _, given := range c.Paths {
		scope.Paths = append(scope.Paths, path.Clean(given))
	}
	c.diff, err = source.OpenDiff(ctx, source.Side{Tree: c.Old, Naming: c.OldNaming}, source.Side{Tree: c.New, Naming: c.NewNaming}, scope)
	if err != nil {
		return report, err
	}
	c.old, c.new = inventory.OfChange(c.diff, c.Policy, c.Builds)
	switch v := c.Versions; {
	case c.Cluster != nil:
		c.old, c.new = c.new.OnCluster(c.Cluster)
	case v != Versions{}:
		c.old, c.new = c.old.OnlyVersion(v.Old, v.New), c.new.OnlyVersion(v.New, v.New)
		report.Note("Version %s of the old side is compared with version %s of the new side, under the name %[2]s.", v.Old, v.New)
	}
	return report, nil
}

// refuseEmpty returns an error where having no CRD to compare shows a mistake in the command.
func (c *check) refuseEmpty(matched pairing.Matched[compared]) error {
	switch {
	case len(matched.Pairs) > 0:
	case c.Cluster != nil && len(matched.Diagnostics) == 0 && len(c.new.Releases()) == 0:
		return errNoCRD
	case c.Versions != Versions{}:
		return fmt.Errorf("no CRD has the version %s on the old side and %s on the new side", c.Versions.Old, c.Versions.New)
	}
	return nil
}

var errNoCRD = errors.New("there is no CRD in the given paths")
