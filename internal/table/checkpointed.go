package table

// Checkpointed is the SnapshotSource of a table whose state is a log of commits,
// which a checkpoint spares readers from replaying.
type Checkpointed interface {
	// SinceCheckpoint counts the commits that reading the version replays. It is
	// 0 for a snapshot read with AsOf.CountsOnly.
	SinceCheckpoint() int
	// LogRetentionProperty names the property that sets Retention.Log.
	LogRetentionProperty() string
}
