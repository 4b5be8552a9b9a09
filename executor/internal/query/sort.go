package query

import (
	"cmp"
	"context"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/lakesql/lakesql/executor/internal/spill"
	"github.com/lakesql/lakesql/internal/batch"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

// mostLeaders is the largest limit for which rows are sifted before the sort.
const mostLeaders = 10_000

func (r *runner) sort(ctx context.Context, operator *plan.Sort, input table.Batches) table.Batches {
	if operator.Needed > 0 && operator.Needed <= mostLeaders {
		input = batch.Transform(input, (&leaders{keys: operator.Keys, room: int(operator.Needed)}).sift)
	}
	keys := make([]spill.Key, len(operator.Keys))
	for i, key := range operator.Keys {
		keys[i] = spill.Key{Column: key.Column, Descending: key.Descending, NullsLast: !key.NullsFirst}
	}
	budget := spill.Budget{Memory: r.Memory / sortShare, Directory: r.SpillDirectory}
	return spill.Sort(ctx, table.Rows{Schema: operator.Schema(), Batches: input}, keys, budget)
}

// leaders tracks the keys of the first rows in sort order, so that rows which
// can no longer be among them need not be sorted. Once full, its
// entries are a heap with the last row on top.
type leaders struct {
	keys    []plan.SortKey
	room    int
	entries []entry
	// seen counts the rows of earlier batches.
	seen int64
}

// entry is a row's keys, and its position in the input, which settles ties.
type entry struct {
	keys     []table.Value
	position int64
}

// sift returns the rows of a batch that are among the first so far.
func (l *leaders) sift(rows arrow.RecordBatch) (arrow.RecordBatch, error) {
	count := int(rows.NumRows())
	if count == 0 {
		return rows, nil
	}
	// Input that is sorted the other way, as for the newest rows of a table,
	// would have every row displace a leader unless taken from its end.
	row, step := 0, 1
	if l.precedes(rows, count-1, l.entryAt(rows, 0)) {
		row, step = count-1, -1
	}
	for ; row >= 0 && row < count; row += step {
		if len(l.entries) < l.room {
			if l.entries = append(l.entries, l.entryAt(rows, row)); len(l.entries) == l.room {
				// In descending order, the entries are a heap.
				slices.SortFunc(l.entries, func(a, b entry) int { return l.compare(b, a) })
			}
		} else if l.precedes(rows, row, l.entries[0]) {
			l.replaceLast(l.entryAt(rows, row))
		}
	}
	var kept []int32
	for _, leader := range l.entries {
		if leader.position >= l.seen {
			kept = append(kept, int32(leader.position-l.seen))
		}
	}
	l.seen += int64(count)
	slices.Sort(kept)
	return batch.Take(rows, kept)
}

// replaceLast puts an entry on top of the heap and lets it sink to its place.
func (l *leaders) replaceLast(newcomer entry) {
	at := 0
	for child := 1; child < len(l.entries); child = 2*at + 1 {
		if child+1 < len(l.entries) && l.compare(l.entries[child+1], l.entries[child]) > 0 {
			child++
		}
		if l.compare(l.entries[child], newcomer) < 0 {
			break
		}
		l.entries[at], at = l.entries[child], child
	}
	l.entries[at] = newcomer
}

func (l *leaders) entryAt(rows arrow.RecordBatch, row int) entry {
	keys := make([]table.Value, len(l.keys))
	for i, key := range l.keys {
		keys[i] = table.ValueAt(rows.Column(key.Column), row)
	}
	return entry{keys, l.seen + int64(row)}
}

func (l *leaders) precedes(rows arrow.RecordBatch, row int, other entry) bool {
	for i, key := range l.keys {
		if order := compareBy(key, table.ValueAt(rows.Column(key.Column), row), other.keys[i]); order != 0 {
			return order < 0
		}
	}
	return l.seen+int64(row) < other.position
}

func (l *leaders) compare(a, b entry) int {
	for i, key := range l.keys {
		if order := compareBy(key, a.keys[i], b.keys[i]); order != 0 {
			return order
		}
	}
	return cmp.Compare(a.position, b.position)
}

func compareBy(key plan.SortKey, a, b table.Value) int {
	reversed := key.Descending
	if a.IsNull() || b.IsNull() {
		reversed = !key.NullsFirst
	}
	if reversed {
		return table.Compare(b, a)
	}
	return table.Compare(a, b)
}
