// Crdgate checks changes to Kubernetes CustomResourceDefinitions.
package main

import (
	"os"
	"runtime"

	"github.com/crdgate/crdgate/internal/cli"
)

// heapFloor counts as live for the garbage collector, which would otherwise run every few
// megabytes at the start. It is never touched, so it takes no memory. A higher GOGC
// would do the same for small runs, but multiplies the peak of large ones.
const heapFloor = 64 << 20

func main() {
	ballast := make([]byte, heapFloor)
	code := cli.Main(os.Args[1:], os.Stdout, os.Stderr)
	runtime.KeepAlive(ballast)
	os.Exit(code)
}
