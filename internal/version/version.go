// Package version says which build of crdgate is running.
package version

import "runtime/debug"

// release is set by the linker in release builds.
var release string

// String returns the release, or else the version that the go command stamped on the binary.
func String() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
