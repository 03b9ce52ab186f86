// Crdgate checks changes to Kubernetes CustomResourceDefinitions.
package main

import (
	"os"

	"github.com/crdgate/crdgate/internal/cli"
	_ "github.com/crdgate/crdgate/internal/heapfloor"
)

func main() {
	os.Exit(cli.Main(os.Args[1:], os.Stdout, os.Stderr))
}
