// Package usage counts, by day, the statements that filter on each column of a
// table. It stores names and counts, never a value.
package usage

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"
	"time"

	"github.com/lakesql/lakesql/internal/catalog/internal/numbered"
	"github.com/lakesql/lakesql/internal/catalog/internal/state"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

// Counter keeps the counts of one table.
type Counter struct {
	series  numbered.Series[record]
	tableID string
}

// Open returns the counter, in a warehouse, of the table at a location. A new
// table in an old one's place has another id, and starts from nothing.
func Open(store storage.Store, warehouse, location, tableID string) Counter {
	key := sha256.Sum256([]byte(location))
	return Counter{tableID: tableID, series: numbered.Series[record]{
		Store: store, Directory: storage.Join(warehouse, state.Directory, "usage", hex.EncodeToString(key[:16])), Renewable: true,
		Title: "the record of filters", Remedy: "none; the next filter starts it afresh",
	}}
}

type record struct {
	TableID string   `json:"tableId"`
	Columns []column `json:"columns"`
}

type column struct {
	Path table.Path `json:"path"`
	// Days holds the counts by date in UTC.
	Days map[string]int64 `json:"days"`
}

// Counts returns the counts of the days that have not expired.
func (c Counter) Counts(ctx context.Context, now time.Time) ([]table.FilterCount, error) {
	current, err := c.series.Load(ctx)
	if err != nil {
		return nil, err
	}
	c.forget(&current, now)
	counts := make([]table.FilterCount, len(current.Columns))
	for i, counted := range current.Columns {
		counts[i].Path = counted.Path
		for _, count := range counted.Days {
			counts[i].Statements += count
		}
	}
	return counts, nil
}

// Add counts one statement that filters on the columns.
func (c Counter) Add(ctx context.Context, now time.Time, paths []table.Path) error {
	return c.series.Update(ctx, func(current *record) error {
		c.forget(current, now)
		for _, path := range paths {
			i := slices.IndexFunc(current.Columns, func(counted column) bool { return slices.Equal(counted.Path, path) })
			if i < 0 {
				i, current.Columns = len(current.Columns), append(current.Columns, column{path, map[string]int64{}})
			}
			current.Columns[i].Days[date(now)]++
		}
		return nil
	})
}

// forget drops what has expired, or is another table's.
func (c Counter) forget(current *record, now time.Time) {
	if current.TableID != c.tableID {
		*current = record{TableID: c.tableID}
	}
	expired := date(now.Add(-table.FilterMemory))
	current.Columns = slices.DeleteFunc(current.Columns, func(counted column) bool {
		maps.DeleteFunc(counted.Days, func(day string, _ int64) bool { return day <= expired })
		return len(counted.Days) == 0
	})
}

func date(instant time.Time) string { return instant.UTC().Format(time.DateOnly) }
