package iceberg

import (
	"context"

	"github.com/apache/iceberg-go"

	"github.com/lakesql/lakesql/internal/catalog/internal/iceberg/producer"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// removals picks the entries of latest that go: the change's data files, and the
// delete files that will then apply to no live file.
func (c *commit) removals(ctx context.Context, latest *table.Snapshot) (func(iceberg.ManifestEntry) bool, error) {
	removed, touched := filesByLocation(c.change.Removed), filesByLocation(c.touched())
	gone, needed := map[producer.Key]bool{}, map[producer.Key]bool{}
	listed := 0
	for _, file := range latest.Files {
		if touched[file.Location] != nil {
			listed++
		}
		from := file.Source.(*fileSource)
		if removed[file.Location] != nil {
			gone[producer.KeyOf(from.entry)] = true
		}
		for _, deletes := range from.deletes {
			switch {
			case removed[file.Location] != nil:
				if c.outlivesRewrite(deletes) {
					needed[producer.KeyOf(deletes)] = true
				}
			// A thinned file's new marks hold all its old positions.
			case touched[file.Location] == nil, isEquality(deletes):
				needed[producer.KeyOf(deletes)] = true
			}
		}
	}
	if len(gone) < len(removed) {
		return nil, conflict(concurrentDeleteDelete, "a file that this statement removes is no longer in the table")
	}
	// Entries go by path, so of a file that was added twice, both copies would.
	if listed > len(c.change.Removed)+len(touched)-len(removed) {
		return nil, errListedTwice()
	}
	releaseUnnamed(ctx, latest, touched, needed)
	for _, deletes := range sourceOf(latest).deletes {
		if key := producer.KeyOf(deletes); !needed[key] {
			gone[key] = true
		}
	}
	return func(entry iceberg.ManifestEntry) bool { return gone[producer.KeyOf(entry)] }, nil
}

func errListedTwice() error {
	return fault.New("ICEBERG_DUPLICATE_DATA_FILE", "the table lists a data file twice, and this statement would change only one copy").
		WithKind(fault.Refused).WithNext("give each row a place of its own with INSERT OVERWRITE t SELECT * FROM t")
}

// releaseUnnamed reads the position delete files that a touched file shared with
// others of its partition, and lets go of those that name none of the others.
func releaseUnnamed(ctx context.Context, latest *table.Snapshot, touched map[string]*table.File, needed map[producer.Key]bool) {
	unnamed := map[producer.Key]bool{}
	for _, file := range latest.Files {
		if touched[file.Location] != nil {
			for _, shared := range file.Source.(*fileSource).applying.Shared() {
				key := producer.KeyOf(shared)
				unnamed[key] = needed[key]
			}
		}
	}
	for _, file := range latest.Files {
		applying := file.Source.(*fileSource).applying
		for _, shared := range applying.Shared() {
			if key := producer.KeyOf(shared); unnamed[key] && touched[file.Location] == nil && applying.MayBeNamedIn(ctx, shared) {
				unnamed[key] = false
			}
		}
	}
	for key, released := range unnamed {
		if released {
			delete(needed, key)
		}
	}
}
