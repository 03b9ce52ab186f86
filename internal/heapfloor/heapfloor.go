// Package heapfloor makes the garbage collector run less often while the heap is small. A higher
// GOGC would do the same, but multiplies the peak of large runs.
//
// It has no imports, so it is set up before the linked libraries, whose start-up would otherwise be collected three times.
package heapfloor

// Size is how many bytes the runtime counts as live on top of the real ones.
const Size = 128 << 20

// ballast is never touched, so the system gives it no memory.
var ballast []byte //nolint:unused // It only has to stay reachable.

func init() {
	ballast = make([]byte, Size)
}
