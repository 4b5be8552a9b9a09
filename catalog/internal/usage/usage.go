// Package usage counts, by day, the statements that filter on each column of a
// table. It stores names and counts, never a value.
//
// Each change writes a table's whole record as the next numbered file, only if
// that is absent, and deletes all but the newest few. A writer that stalls for
// longer than those last reuses a number, which loses its own count and no other.
package usage

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/lakesql/lakesql/catalog/internal/state"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

const (
	formatVersion = 1
	keptFiles     = 8
	// attempts bounds how long a statement waits for its turn.
	attempts = 16
)

var fileName = regexp.MustCompile(`^0\d{19}\.json$`)

// Counter keeps the counts of one table.
type Counter struct {
	store     storage.Store
	directory string
	tableID   string
}

// Open returns the counter, in a warehouse, of the table at a location. A new
// table in an old one's place has another id, and starts from nothing.
func Open(store storage.Store, warehouse, location, tableID string) Counter {
	key := sha256.Sum256([]byte(location))
	return Counter{store, storage.Join(warehouse, state.Directory, "usage", hex.EncodeToString(key[:16])), tableID}
}

type record struct {
	FormatVersion int      `json:"formatVersion"`
	TableID       string   `json:"tableId"`
	Columns       []column `json:"columns"`
}

type column struct {
	Path table.Path `json:"path"`
	// Days holds the counts by date in UTC.
	Days map[string]int64 `json:"days"`
}

// Counts returns the counts of the days that have not expired.
func (c Counter) Counts(ctx context.Context, now time.Time) ([]table.FilterCount, error) {
	current, _, err := c.load(ctx, now)
	if err != nil {
		return nil, err
	}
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
func (c Counter) Add(ctx context.Context, now time.Time, paths []table.Path) (err error) {
	for range attempts {
		if err = c.tryAdd(ctx, now, paths); !errors.Is(err, fs.ErrExist) {
			break
		}
	}
	return err
}

func (c Counter) tryAdd(ctx context.Context, now time.Time, paths []table.Path) error {
	current, numbers, err := c.load(ctx, now)
	// Counts are only advice, so a damaged record is not worth keeping.
	if err != nil && fault.ClassOf(err) != damaged {
		return err
	}
	for _, path := range paths {
		i := slices.IndexFunc(current.Columns, func(counted column) bool { return slices.Equal(counted.Path, path) })
		if i < 0 {
			i, current.Columns = len(current.Columns), append(current.Columns, column{path, map[string]int64{}})
		}
		current.Columns[i].Days[date(now)]++
	}
	data, err := json.Marshal(current)
	if err != nil {
		return err
	}
	next := uint64(1)
	if len(numbers) > 0 {
		next += numbers[len(numbers)-1]
	}
	if err := c.store.PutIfAbsent(ctx, c.locate(next), data); err != nil {
		return err
	}
	for _, number := range numbers[:max(0, len(numbers)+1-keptFiles)] {
		_ = c.store.Delete(ctx, c.locate(number)) // the next writer tries again
	}
	return nil
}

func date(instant time.Time) string { return instant.UTC().Format(time.DateOnly) }

func (c Counter) locate(number uint64) string {
	return storage.Join(c.directory, fmt.Sprintf("%020d.json", number))
}

// load returns the newest record without what has expired, and the numbers of all files.
func (c Counter) load(ctx context.Context, now time.Time) (current record, numbers []uint64, err error) {
	current = record{FormatVersion: formatVersion, TableID: c.tableID}
	for range attempts {
		if numbers, err = c.list(ctx); err != nil || len(numbers) == 0 {
			break
		}
		// Other writers may have deleted the file since it was listed.
		if current.Columns, err = c.read(ctx, c.locate(numbers[len(numbers)-1])); !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	expired := date(now.Add(-table.FilterMemory))
	current.Columns = slices.DeleteFunc(current.Columns, func(counted column) bool {
		maps.DeleteFunc(counted.Days, func(day string, _ int64) bool { return day <= expired })
		return len(counted.Days) == 0
	})
	return current, numbers, err
}

func (c Counter) list(ctx context.Context) ([]uint64, error) {
	entries, err := c.store.Skim(ctx, c.directory, fileName.MatchString)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var numbers []uint64
	for _, entry := range entries {
		if fileName.MatchString(entry.Name) {
			number, _ := strconv.ParseUint(entry.Name[:20], 10, 64) // 19 digits fit
			numbers = append(numbers, number)
		}
	}
	return numbers, nil
}

const damaged = "CORRUPT_STATE"

func (c Counter) read(ctx context.Context, location string) ([]column, error) {
	data, err := c.store.ReadAll(ctx, location)
	if err != nil {
		return nil, err
	}
	var stored record
	switch err = json.Unmarshal(data, &stored); {
	case stored.FormatVersion > formatVersion:
		return nil, fault.New("UNSUPPORTED_STATE_VERSION", "%s has format version %d, and this lakesql reads up to %d", location, stored.FormatVersion, formatVersion).
			WithNext("upgrade lakesql")
	case err != nil || stored.FormatVersion < 1:
		return nil, fault.New(damaged, "the counts in %s are damaged", location).WithCause(err).WithNext("none; the next filter starts them afresh")
	case stored.TableID != c.tableID:
		return nil, nil
	}
	return stored.Columns, nil
}
