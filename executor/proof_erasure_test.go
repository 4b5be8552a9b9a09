package executor

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/parquet/pqarrow"

	"github.com/lakesql/lakesql/internal/table"
)

// filesHolding lists the Parquet files outside the log that have a text in their
// bytes or, as another reader decodes them, in any row.
func (l *lake) filesHolding(text string) []string {
	return slices.DeleteFunc(l.dataFiles("."), func(name string) bool {
		content := l.contentOf(name)
		rows, err := pqarrow.ReadTable(l.t.Context(), strings.NewReader(content), nil, pqarrow.ArrowReadProperties{}, table.Allocator)
		l.must(err)
		for batches := array.NewTableReader(rows, -1); batches.Next(); {
			decoded, err := batches.RecordBatch().MarshalJSON()
			l.must(err)
			content += string(decoded)
		}
		return !strings.Contains(content, text)
	})
}

func TestTheErasureRecipeLeavesTheCustomerInNoDataOrChangeFile(t *testing.T) {
	const erased, kept = "ada@example.com", "bo@example.com"
	story, err := os.ReadFile("../testdata/sql/recipe_erase_customer.sql")
	l := newLake(t)
	l.must(err)
	untilVacuum, rest, _ := strings.Cut(string(story), "-- clock: +")

	play(l, untilVacuum)
	holders := l.filesHolding(erased)
	if changes := strings.Count(strings.Join(holders, " "), "_change_data/"); changes == 0 || changes == len(holders) {
		t.Fatalf("before VACUUM, want the customer in data files and change files, got %q", holders)
	}

	play(l, "-- clock: +"+rest)
	if holders := l.filesHolding(erased); len(holders) > 0 {
		t.Errorf("the customer is still in %q", holders)
	}
	if len(l.filesHolding(kept)) == 0 {
		t.Error("another customer is gone too")
	}

	inLog := func() bool {
		return slices.ContainsFunc(l.files("orders/_delta_log"), func(name string) bool { return strings.Contains(l.contentOf(name), erased) })
	}
	if !inLog() {
		t.Error("the manual says that the log still names the customer")
	}
	l.run("CHECKPOINT orders")
	l.clock.advance(32 * day)
	if l.run("INSERT INTO orders VALUES (9, 'cy@example.com', 1); CHECKPOINT orders"); inLog() {
		t.Error("the log names the customer after its clean-up")
	}
}
