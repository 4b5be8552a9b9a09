package upkeep

// The kinds of maintenance, as MAINTAIN's rows and the record of a run name them.
// Scripts may match on these.
const (
	Compact    = "compact"
	Cluster    = "cluster"
	Purge      = "purge"
	Checkpoint = "checkpoint"
	Vacuum     = "vacuum"
	CleanLog   = "clean log"
)

// Deletes reports whether a kind of maintenance removes files from storage.
func Deletes(action string) bool { return action == Vacuum || action == CleanLog }

// Rewrites reports whether a kind of maintenance replaces data files.
func Rewrites(action string) bool { return action == Compact || action == Cluster || action == Purge }
