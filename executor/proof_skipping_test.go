package executor

import (
	"bytes"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/parquet/pqarrow"
	"pgregory.net/rapid"

	"github.com/lakesql/lakesql/internal/table"
)

// skippedColumn has values at which statistics are rounded, cut short or left out.
type skippedColumn struct {
	name, kind string
	values     []string
	// others are constants of other types that it can be compared with.
	others []string
}

var (
	longText       = strings.Repeat("é", 32)
	floatValues    = []string{"'NaN'", "'Infinity'", "'-Infinity'", "'-0.0'", "0", "0.1", "16777217"}
	instantValues  = []string{"'2024-01-01'", "'2024-01-01 00:00:00.456'", "'2024-01-01 00:00:00.456789'", "'1969-12-31 23:59:59.999999'", "'9999-12-31 23:59:59.999999'"}
	skippedColumns = []skippedColumn{
		{"b", "BOOLEAN", []string{"true", "false"}, []string{"'true'"}},
		{"l", "BIGINT", []string{"0", "1", "9007199254740992", "9007199254740993", "-9223372036854775808", "9223372036854775807"}, []string{"0.5", "9007199254740992D", "'1'"}},
		{"f", "FLOAT", floatValues, []string{"0.1D", "0.1", "16777217"}},
		{"d", "DOUBLE", floatValues, []string{"0.1F", "0"}},
		{"m", "DECIMAL(38,10)", []string{"0", "0.0000000001", "-1.5", strings.Repeat("9", 28) + ".9999999999", strings.Repeat("9", 28)}, []string{"1E28", "0.00000000005", "-1"}},
		{"s", "STRING", []string{"''", "'a'", "'ab'", "'ｚ'", "'😀'", "'" + longText + "'", "'" + longText + "a'", "'" + longText + "\U0010FFFFz'"}, []string{"'b'"}},
		{"x", "BINARY", []string{"X''", "X'00'", "X'7F'", "X'FF'"}, []string{"X'80'"}},
		{"dt", "DATE", []string{"'0001-01-01'", "'2024-01-01'", "'2024-01-02'", "'9999-12-31'"}, []string{"TIMESTAMP'2024-01-01 00:00:01'", "'2024-01-01'"}},
		{"ts", "TIMESTAMP", instantValues, []string{"DATE'2024-01-01'", "TIMESTAMP_NTZ'2024-01-01 00:00:00.4565'"}},
		{"nz", "TIMESTAMP_NTZ", instantValues, []string{"DATE'2024-01-01'", "TIMESTAMP'2024-01-01 00:00:00.4565'"}},
	}
)

func (c skippedColumn) drawValue(t *rapid.T) string {
	return "CAST(" + rapid.SampledFrom(append([]string{"NULL"}, c.values...)).Draw(t, c.name) + " AS " + c.kind + ")"
}

func drawFilter(t *rapid.T, depth int) string {
	if depth > 0 && rapid.Bool().Draw(t, "compound") {
		form := rapid.SampledFrom([]string{"(%s AND %s)", "(%s OR %s)", "(NOT (%s AND %s))", "(NOT (%s OR %s))", "((%s) IS NOT TRUE AND %s)"}).Draw(t, "form")
		return fmt.Sprintf(form, drawFilter(t, depth-1), drawFilter(t, depth-1))
	}
	column := rapid.SampledFrom(skippedColumns).Draw(t, "column")
	forms := []string{"@ = ?", "@ <> ?", "@ < ?", "@ <= ?", "@ > ?", "? <= @", "@ <=> ?", "NOT @ <=> ?", "NOT @ < ?", "@ IS NULL", "@ IS NOT NULL",
		"@ IN (?, ?)", "@ NOT IN (?, ?)", "@ BETWEEN ? AND ?", "coalesce(@, ?) = ?"}
	switch column.name {
	case "s":
		forms = append(forms, "@ LIKE concat(?, '%')", "@ NOT LIKE concat(?, '%')", "startswith(@, ?)")
	case "ts", "nz":
		forms = append(forms, "CAST(@ AS DATE) = ?", "year(@) = 2024")
	}
	name := rapid.SampledFrom([]string{"", "nest."}).Draw(t, "parent") + column.name
	filter := strings.ReplaceAll(rapid.SampledFrom(forms).Draw(t, "form"), "@", name)
	for strings.Contains(filter, "?") {
		constant := column.drawValue(t)
		if rapid.IntRange(0, 3).Draw(t, "other type") == 3 {
			constant = rapid.SampledFrom(column.others).Draw(t, "constant")
		}
		filter = strings.Replace(filter, "?", constant, 1)
	}
	return filter
}

// drawSkippedRows returns a query for rows that have each column twice, once in a struct.
func drawSkippedRows(t *rapid.T, firstID, count int) string {
	var rows, names []string
	for id := range count {
		cells := []string{fmt.Sprint(firstID + id)}
		for _, column := range skippedColumns {
			cells = append(cells, column.drawValue(t))
		}
		rows = append(rows, "("+strings.Join(cells, ", ")+")")
	}
	for _, column := range skippedColumns {
		names = append(names, column.name)
	}
	return fmt.Sprintf("SELECT *, if(id %% 5 = 4, NULL, struct(%[1]s)) AS nest FROM VALUES %s AS v(id, %[1]s)", strings.Join(names, ", "), strings.Join(rows, ", "))
}

// convertInPairs makes table t from a query, with another writer's row groups of two rows.
func (l *lake) convertInPairs(query string) {
	l.run("CREATE TABLE t AS " + query)
	l.must(os.RemoveAll(l.path("t/_delta_log")))
	for _, name := range l.dataFiles("t") {
		rows, err := pqarrow.ReadTable(l.t.Context(), strings.NewReader(l.contentOf(name)), nil, pqarrow.ArrowReadProperties{}, table.Allocator)
		l.must(err)
		var split bytes.Buffer
		l.must(pqarrow.WriteTable(rows, &split, 2, nil, pqarrow.DefaultWriterProps()))
		l.write(name, split.String())
	}
	l.run("CONVERT TO DELTA parquet.`" + l.path("t") + "`")
}

// idsWhere computes a filter as a column, for which nothing can be skipped.
func (l *lake) idsWhere(filter string) (matching, others []string) {
	for _, row := range l.run("SELECT id, " + filter + " FROM t ORDER BY id").rows {
		if row[1] == "true" {
			matching = append(matching, row[0])
		} else {
			others = append(others, row[0])
		}
	}
	return matching, others
}

func drawSkippedDelta(random *rapid.T, l *lake) {
	l.convertInPairs(drawSkippedRows(random, 0, 8))
	l.run(fmt.Sprintf("ALTER TABLE t SET TBLPROPERTIES (delta.enableDeletionVectors = %t, delta.checkpointInterval = 3, delta.dataSkippingNumIndexedCols = %d)",
		rapid.Bool().Draw(random, "vectors"), rapid.SampledFrom([]int{32, 5}).Draw(random, "indexed")))
}

func drawSkippedIceberg(random *rapid.T, l *lake) {
	terms := []string{"b", "l", "f", "d", "m", "s", "x", "dt", "ts", "nz", "nest.s", "bucket(3, l)", "bucket(3, m)", "bucket(3, s)", "bucket(3, x)", "bucket(3, dt)",
		"bucket(3, ts)", "bucket(3, nest.nz)", "truncate(10, l)", "truncate(50, m)", "truncate(1, s)", "truncate(1, x)", "years(dt)", "months(nz)", "days(ts)", "days(nest.dt)", "hours(ts)"}
	table := rapid.SampledFrom([]string{"'format-version' = '1'", mergeOnRead, "'format-version' = '3', " + mergeOnRead}).Draw(random, "properties")
	l.run(fmt.Sprintf("CREATE TABLE t USING iceberg PARTITIONED BY (%s) TBLPROPERTIES (%s) AS %s",
		rapid.SampledFrom(terms).Draw(random, "partitioning"), table, drawSkippedRows(random, 0, 4)))
}

func TestSkippingByStatisticsNeverChangesAResult(t *testing.T) {
	files, groups := regexp.MustCompile(`files: \d.* [1-9]\d* skipped by statistics`), regexp.MustCompile(`row groups.* [1-9]\d* skipped by statistics`)
	t.Run("delta", func(t *testing.T) { checkSkipping(t, drawSkippedDelta, files, groups) })
	t.Run("iceberg", func(t *testing.T) {
		fewerChecks(t)
		checkSkipping(t, drawSkippedIceberg, files)
	})
}

// checkSkipping wants some plan to match each of unseen.
func checkSkipping(t *testing.T, create func(*rapid.T, *lake), unseen ...*regexp.Regexp) {
	rapid.Check(t, func(random *rapid.T) {
		l := newLake(t)
		l.run("SET TIME ZONE " + rapid.SampledFrom([]string{"'UTC'", "'Asia/Kolkata'"}).Draw(random, "zone"))
		create(random, l)
		for round := 1; round <= 3; round++ {
			l.run("INSERT INTO t " + drawSkippedRows(random, 10*round, rapid.IntRange(1, 3).Draw(random, "rows")))
			var filter string
			var matching, others []string
			for range 5 {
				filter = drawFilter(random, 2)
				matching, others = l.idsWhere(filter)
				if got := l.run("SELECT id FROM t WHERE " + filter + " ORDER BY id").lines(); !slices.Equal(got, matching) {
					random.Fatalf("%s selects %q, want %q", filter, got, matching)
				}
				if got := l.run("SELECT count(*) FROM t WHERE " + filter).rows[0][0]; got != fmt.Sprint(len(matching)) {
					random.Fatalf("%s counts %s of %q", filter, got, matching)
				}
				if len(unseen) > 0 {
					plan := strings.Join(l.run("EXPLAIN SELECT id FROM t WHERE "+filter).lines(), "\n")
					unseen = slices.DeleteFunc(unseen, func(skip *regexp.Regexp) bool { return skip.MatchString(plan) })
				}
			}
			if got := l.run("DELETE FROM t WHERE " + filter + "; SELECT id FROM t ORDER BY id").lines(); !slices.Equal(got, others) {
				random.Fatalf("deleting where %s leaves %q, want %q", filter, got, others)
			}
		}
	})
	if len(unseen) > 0 {
		t.Errorf("no plan matched %v, so too little was skipped", unseen)
	}
}
