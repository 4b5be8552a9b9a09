// Package early pauses the garbage collector while the other packages start. It
// runs before most of them because it imports next to nothing.
//
// iceberg-go parses YAML as it starts, which allocates 32 MB in small pieces, and
// collecting those from so small a heap would be a third of every start-up.
package early

import "runtime/debug"

var percent = debug.SetGCPercent(-1)

// Resume lets the collector run as the environment asked.
func Resume() { debug.SetGCPercent(percent) }
