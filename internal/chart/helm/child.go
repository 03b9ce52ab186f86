package helm

import (
	"crypto/rand"
	"encoding/gob"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"github.com/crdgate/crdgate/internal/heapfloor"
)

// Becoming the child here, and not in main, lets every program that links this
// package render with itself, test binaries included.
func init() {
	if len(os.Args) == 2 && os.Args[1] == childArgument {
		if serve() != nil {
			os.Exit(1)
		}
		os.Exit(0)
	}
}

// serve answers the one request on standard input.
func serve() error {
	var asked request
	if err := gob.NewDecoder(os.Stdin).Decode(&asked); err != nil {
		return err
	}
	go watch(asked.Limits)
	// Garbage must not count against the limit.
	debug.SetMemoryLimit(int64(heapfloor.Size + asked.Limits.Memory/2))
	time.Local, rand.Reader = time.UTC, zeros{}

	r := renderer{checkOutput: func(size int) {
		if size > asked.Limits.Output {
			os.Exit(exitOutput)
		}
	}}
	return gob.NewEncoder(os.Stdout).Encode(r.upgrade(asked.Upgrade))
}

// watch ends the process at a limit, which is the only way to stop a template.
// The parent keeps the time too, but may itself have been killed.
func watch(limits Limits) {
	deadline := time.Now().Add(limits.Time)
	// The runtime counts an allocation at once, before its pages are written to.
	memory := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	for now := range time.Tick(10 * time.Millisecond) {
		metrics.Read(memory)
		switch {
		case memory[0].Value.Uint64()-memory[1].Value.Uint64() > uint64(heapfloor.Size+limits.Memory):
			os.Exit(exitMemory)
		case now.After(deadline):
			os.Exit(exitTime)
		}
	}
}
