package iceberg

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/apache/iceberg-go"

	"github.com/lakesql/lakesql/internal/catalog/internal/iceberg/inspect"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

func (t *icebergTable) Inspect(ctx context.Context, name string, at table.AsOf) (*table.Inspection, error) {
	kind, ok := inspect.Tables[name]
	if !ok {
		names := slices.Sorted(maps.Keys(inspect.Tables))
		return nil, fault.New("TABLE_OR_VIEW_NOT_FOUND", "the table at %s has no metadata table %s", t.root, table.QuoteName(name)).
			WithNext("it has %s", strings.Join(names, ", ")).Suggest(name, names)
	}
	if kind.Needs == inspect.Metadata && (at.Version != nil || at.Time != nil || at.Tag != "") {
		return nil, fault.New("UNSUPPORTED_FEATURE.TIME_TRAVEL", "%s describes the whole table, so it has no past versions", name).
			WithNext("leave out the AS OF clause")
	}
	loaded, err := t.keeper.Load(ctx)
	if err != nil {
		return nil, err
	}
	subject := inspect.Subject{Table: loaded}
	if kind.Needs == inspect.Metadata {
		return kind.Read(subject)
	}
	snapshot, err := t.describeAt(loaded, at)
	if err != nil {
		return nil, err
	}
	s := sourceOf(snapshot)
	var entries [][]iceberg.ManifestEntry
	if kind.Needs == inspect.Manifests {
		err = s.listManifests(ctx)
	} else {
		entries, err = s.liveEntries(ctx, false)
	}
	if err != nil {
		return nil, err
	}
	subject.Columns, subject.Specs, subject.Manifests, subject.Entries = s.columns, s.specs, s.manifests, slices.Concat(entries...)
	return kind.Read(subject)
}
