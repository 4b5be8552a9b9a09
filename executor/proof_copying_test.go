package executor

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// columnChanges leave files of several layouts in one table.
var columnChanges = []string{
	"ALTER COLUMN s FIRST", "ALTER COLUMN nest.l AFTER m", "ALTER COLUMN f TYPE DOUBLE", "ALTER COLUMN nest.f TYPE DOUBLE",
	"ALTER COLUMN id TYPE BIGINT", "ADD COLUMN later INT FIRST",
}

func TestCopyingRowGroupsAgreesWithEncodingThemAfresh(t *testing.T) {
	fewerChecks(t)
	t.Run("delta", func(t *testing.T) {
		checkCopying(t, append([]string{"ALTER COLUMN id SET NOT NULL"}, columnChanges...), func(random *rapid.T, l *lake) {
			drawSkippedDelta(random, l)
			l.run("ALTER TABLE t SET TBLPROPERTIES (delta.enableTypeWidening = true)")
		})
	})
	t.Run("iceberg", func(t *testing.T) {
		checkCopying(t, columnChanges, func(random *rapid.T, l *lake) {
			l.run("CREATE TABLE t USING iceberg TBLPROPERTIES (" + mergeOnRead + ") AS " + drawSkippedRows(random, 0, 4))
		})
	})
}

func checkCopying(t *testing.T, changes []string, create func(*rapid.T, *lake)) {
	rapid.Check(t, func(random *rapid.T) {
		l := newLake(t)
		l.session.largeRows = 2
		create(random, l)
		for round, change := range rapid.Permutation(changes).Draw(random, "changes")[:2] {
			if rapid.Bool().Draw(random, "changed") {
				l.run("ALTER TABLE t " + change)
			}
			l.run("MERGE WITH SCHEMA EVOLUTION INTO t USING (" + drawSkippedRows(random, 10*round+10, rapid.IntRange(2, 4).Draw(random, "rows")) +
				") s ON false WHEN NOT MATCHED THEN INSERT *")
		}
		l.run(fmt.Sprint("DELETE FROM t WHERE id = ", rapid.IntRange(0, 11).Draw(random, "deleted")))
		// The answers come from the rows, and are then asked for in a way that statistics cut short.
		want := map[string][]string{"SELECT * FROM t ORDER BY id": l.run("SELECT * FROM t ORDER BY id").lines()}
		for range 6 {
			filter := drawFilter(random, 0)
			want["SELECT id FROM t WHERE "+filter+" ORDER BY id"], _ = l.idsWhere(filter)
		}
		var extremes []string
		for _, column := range skippedColumns {
			// Adding 0 makes one of 0.0 and -0.0, which tie.
			form := "count(@), min(@), max(@)"
			if column.name == "f" || column.name == "d" {
				form = "count(@), min(@) + 0, max(@) + 0"
			}
			extremes = append(extremes, strings.ReplaceAll(form, "@", column.name), strings.ReplaceAll(form, "@", "nest."+column.name))
		}
		summary := "SELECT " + strings.Join(extremes, ", ") + " FROM t"
		want[summary] = l.run(summary + " WHERE rand() < 2").lines()

		revert := l.save()
		for _, copying := range []bool{true, false} {
			result := l.run(fmt.Sprintf("SET lakesql.optimize.copyRowGroups = %t; OPTIMIZE t", copying))
			if copied := result.column("copied_row_groups")[0]; copying == (copied == "0") {
				random.Fatalf("with copying %t, %s row groups were copied", copying, copied)
			}
			for query, want := range want {
				if got := l.run(query).lines(); !slices.Equal(got, want) {
					random.Fatalf("with copying %t, %s gives %q, want %q", copying, query, got, want)
				}
			}
			revert()
		}
	})
}
