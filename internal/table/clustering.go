package table

import (
	"context"
	"slices"

	"github.com/lakesql/lakesql/internal/fault"
)

// Clusterer changes how a table is clustered, and helps a rewrite to live beside
// other writers.
type Clusterer interface {
	// PreviewClustering checks new clustering columns without setting them. With
	// none, the table stops being clustered.
	PreviewClustering(base *Snapshot, columns []Path) (ClusteringPreview, error)
	// SetClustering commits new clustering columns. It rewrites no file.
	SetClustering(ctx context.Context, base *Snapshot, columns []Path, operation Operation) (Receipt, error)
	// ChangedSince returns the locations of the files that commits after base
	// have added, removed or changed.
	ChangedSince(ctx context.Context, base *Snapshot) (map[string]bool, error)
}

// ClusteringPreview is the checked outcome of a change of clustering columns.
type ClusteringPreview struct {
	// Columns are spelled as in the schema.
	Columns  []Path
	Protocol Protocol
	Notices  []fault.Notice
}

// Liquid is the Ordering.Provider of files that follow a Hilbert curve through
// a table's clustering columns. A run of them is also called a cube.
const Liquid = "liquid"

// Clustered reports whether merging the file with others would undo an order.
func (o Ordering) Clustered() bool { return len(o.ZOrderBy) > 0 || o.Provider != "" }

// UsesClustering reports whether the table is under liquid clustering, which it
// stays even after its clustering columns have been taken away.
func (s *Snapshot) UsesClustering() bool {
	return len(s.ClusteringColumns) > 0 || slices.Contains(s.Protocol.Features, "clustering")
}
