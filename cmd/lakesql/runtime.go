package main

import (
	"os"
	"runtime"
	"runtime/debug"

	"github.com/lakesql/lakesql/executor"
)

const (
	// gcPercent lets the heap reach five times its live size between collections.
	// The soft limit takes over where that would pass --memory-limit.
	gcPercent = 400
	// leastSoftLimit keeps a tiny --memory-limit from making the collector run constantly.
	leastSoftLimit = 64 << 20
)

// softLimit leaves a tenth of the limit for the program's code, which the
// runtime does not count.
func softLimit(memoryLimit int64) int64 { return max(memoryLimit/10*9, leastSoftLimit) }

// tuneRuntime fits the Go runtime to the session's limits. Go's own environment
// variables win.
func tuneRuntime(config executor.Config) {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(softLimit(config.MemoryLimit))
	}
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	if os.Getenv("GOMAXPROCS") == "" && config.Threads > 0 && config.Threads < runtime.GOMAXPROCS(0) {
		runtime.GOMAXPROCS(config.Threads)
	}
	if os.Getenv("GOTRACEBACK") == "" {
		// A crash that cannot be recovered, such as running out of memory, would
		// exit with 2, which promises that nothing ran. This aborts instead.
		debug.SetTraceback("crash")
	}
}
