package policy

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// tagVersion finds the numbers in tags such as v1.2.3, api/v0.4.0 and chart-1.2, and what follows them.
var tagVersion = regexp.MustCompile(`(?:^|[/_@-])[vV]?(\d+(?:\.\d+)*)([-+].*)?$`)

// Releases returns the tags that are releases, highest version first.
// The last release is the first of them that is reachable from the base.
func (p *Policy) Releases(tags []string) []string {
	var releases []string
	versions := map[string][]int{}
	for _, tag := range tags {
		if version, ok := releaseVersion(tag); ok && glob(p.Released).matches(tag) {
			releases = append(releases, tag)
			versions[tag] = version
		}
	}
	slices.SortFunc(releases, func(a, b string) int {
		return cmp.Or(slices.Compare(versions[b], versions[a]), strings.Compare(a, b))
	})
	return releases
}

// releaseVersion returns the numbers of a tag that names a version and is no prerelease.
func releaseVersion(tag string) ([]int, bool) {
	match := tagVersion.FindStringSubmatch(tag)
	if match == nil || strings.HasPrefix(match[2], "-") {
		return nil, false
	}
	var version []int
	for part := range strings.SplitSeq(match[1], ".") {
		number, err := strconv.Atoi(part)
		if err != nil {
			return nil, false
		}
		version = append(version, number)
	}
	return version, true
}
