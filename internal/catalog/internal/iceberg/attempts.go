package iceberg

import (
	"context"

	icetable "github.com/apache/iceberg-go/table"

	"github.com/lakesql/lakesql/internal/catalog/internal/iceberg/keeper"
	"github.com/lakesql/lakesql/internal/catalog/internal/iceberg/producer"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// attempts begins a snapshot for each try of one commit, and deletes the
// manifests of those that surely were not committed.
type attempts struct {
	ctx   context.Context
	table *icebergTable
	last  *producer.Snapshot
}

func (t *icebergTable) newAttempts(ctx context.Context) *attempts {
	return &attempts{ctx: ctx, table: t}
}

// begin must follow only an attempt that lost its race.
func (a *attempts) begin(metadata icetable.Metadata) *producer.Snapshot {
	a.discardLast()
	directory := a.table.directoryURI(metadata, metadata.Properties()[icetable.WriteMetadataPathKey], keeper.MetadataDirectory)
	a.last = producer.Begin(keeper.IO(a.ctx, a.table.store), metadata, directory)
	return a.last
}

// end is deferred with the commit's error.
func (a *attempts) end(err *error) {
	if *err != nil && fault.ClassOf(*err) != table.OutcomeUnknown {
		a.discardLast()
	}
}

func (a *attempts) discardLast() {
	if a.last != nil {
		a.table.discard(a.ctx, a.last.Written())
	}
}

// discard deletes a failed write's own files. Those that stay are orphans.
func (t *icebergTable) discard(ctx context.Context, uris []string) {
	var locations []string
	for _, uri := range uris {
		if location, err := keeper.Location(uri); err == nil {
			locations = append(locations, location)
		}
	}
	t.store.DeleteAll(context.WithoutCancel(ctx), locations)
}
