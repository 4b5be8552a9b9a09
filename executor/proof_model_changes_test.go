package executor

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"pgregory.net/rapid"

	"github.com/lakesql/lakesql/internal/fault"
)

// modelFilter is a condition on t, and the rows for which it is true.
type modelFilter struct {
	sql   string
	holds func(row []string) bool
}

func drawModelFilter(t *rapid.T) modelFilter {
	odd := func(row []string) bool { return strings.ContainsAny(row[0][len(row[0])-1:], "13579") }
	filters := []modelFilter{
		{"t.id % 2 <> 0", odd},
		{"t.id % 2 = 0", func(row []string) bool { return !odd(row) }},
		{"t.p = 'a'", func(row []string) bool { return row[2] == "a" }},
		{"t.p <> 'a'", func(row []string) bool { return row[2] != "a" && row[2] != "NULL" }},
		{"(t.p IS NULL OR t.id < 0)", func(row []string) bool { return row[2] == "NULL" || row[0][0] == '-' }},
	}
	return filters[rapid.IntRange(0, len(filters)-1).Draw(t, "filter")]
}

func (m *model) without(filter modelFilter) [][]string {
	return slices.DeleteFunc(slices.Clone(m.latest().rows), filter.holds)
}

// updated returns the rows with a value in one column of those that a filter holds for.
func (m *model) updated(filter modelFilter, column int, value string) [][]string {
	rows := slices.Clone(m.latest().rows)
	for i, row := range rows {
		if filter.holds(row) {
			rows[i] = slices.Replace(slices.Clone(row), column, column+1, value)
		}
	}
	return rows
}

func (m *model) delete(t *rapid.T) {
	filter := drawModelFilter(t)
	m.apply(t, "DELETE FROM t WHERE "+filter.sql, m.latest().with(m.without(filter)))
}

func (m *model) update(t *rapid.T) {
	filter, column := drawModelFilter(t), rapid.IntRange(1, 2).Draw(t, "column")
	m.apply(t, "UPDATE t SET "+m.latest().columns[column]+" = 'a' WHERE "+filter.sql, m.latest().with(m.updated(filter, column, "a")))
}

// merge has new rows in its source, and the table's own rows that a filter holds for.
func (m *model) merge(t *rapid.T) {
	filter := drawModelFilter(t)
	values, added := m.drawRows(t)
	sql := "MERGE INTO t USING (SELECT * FROM t WHERE " + filter.sql + " UNION ALL SELECT * FROM " + values + ") s ON t.id = s.id "
	const insert = " WHEN NOT MATCHED THEN INSERT *"
	switch rapid.IntRange(0, 2).Draw(t, "clauses") {
	case 0:
		m.apply(t, sql+"WHEN MATCHED THEN DELETE"+insert, m.latest().with(slices.Concat(m.without(filter), added)))
	case 1:
		m.apply(t, sql+"WHEN MATCHED THEN UPDATE SET p = 'm'"+insert, m.latest().with(slices.Concat(m.updated(filter, 2, "m"), added)))
	default:
		unmatched := modelFilter{holds: func(row []string) bool { return !filter.holds(row) }}
		m.apply(t, sql+insert+" WHEN NOT MATCHED BY SOURCE THEN DELETE", m.latest().with(slices.Concat(m.without(unmatched), added)))
	}
}

func (m *model) replaceWhere(t *rapid.T) {
	filter := drawModelFilter(t)
	values, rows := m.drawRows(t)
	sql := "INSERT INTO t REPLACE WHERE " + strings.ReplaceAll(filter.sql, "t.", "") + " " + values
	if slices.ContainsFunc(rows, func(row []string) bool { return !filter.holds(row) }) {
		m.refuse(t, sql, "DELTA_REPLACE_WHERE_MISMATCH")
	} else {
		m.apply(t, sql, m.latest().with(slices.Concat(m.without(filter), rows)))
	}
}

func (m *model) replaceTable(t *rapid.T) {
	filter := drawModelFilter(t)
	m.apply(t, "CREATE OR REPLACE TABLE t "+m.drawClauses(t)+" AS SELECT * FROM t WHERE ("+filter.sql+") IS NOT TRUE", m.latest().with(m.without(filter)))
}

// drawClauses partitions an Iceberg table anew. For Delta it restates the
// retention, which would otherwise return to its default.
func (m *model) drawClauses(t *rapid.T) string {
	if m.kind == rivalledTable {
		return ""
	}
	if m.kind == icebergV1 { // which cannot drop a partition field
		return "PARTITIONED BY (p)"
	}
	if m.kind.iceberg() {
		return rapid.SampledFrom([]string{"", "PARTITIONED BY (p)", "PARTITIONED BY (bucket(2, id))", "PARTITIONED BY (truncate(1, p), truncate(4, id))"}).Draw(t, "partitioning")
	}
	retention := fmt.Sprintf("TBLPROPERTIES (delta.deletedFileRetentionDuration = '%d days', delta.logRetentionDuration = '%d days'",
		m.fileRetention/day, m.logRetention/day)
	clauses := m.kind.clauses + " " + retention + ")"
	if strings.Contains(m.kind.clauses, "TBLPROPERTIES") {
		clauses = strings.Replace(m.kind.clauses, "TBLPROPERTIES (", retention+", ", 1)
	}
	return clauses
}

// constrain adds a check that no row may break, now or later, or tries one that some row breaks.
func (m *model) constrain(t *rapid.T) {
	if m.kind.iceberg() {
		t.Skip("needs constraints")
	}
	if rows := m.latest().rows; len(rows) > 0 && rapid.Bool().Draw(t, "broken") {
		m.refuse(t, "ALTER TABLE t ADD CONSTRAINT broken CHECK (id <> "+rows[0][0]+")", "DELTA_NEW_CHECK_CONSTRAINT_VIOLATION")
		return
	}
	name := m.newName()
	m.apply(t, "ALTER TABLE t ADD CONSTRAINT "+name+" CHECK (id <> 0)", m.latest())
	m.refuse(t, "INSERT INTO t (id) VALUES (0)", "DELTA_VIOLATE_CONSTRAINT_WITH_VALUES")
	if rapid.Bool().Draw(t, "drop") {
		m.apply(t, "ALTER TABLE t DROP CONSTRAINT "+name, m.latest())
	}
}

// load copies in a new file twice.
func (m *model) load(t *rapid.T) {
	_, rows := m.drawRows(t)
	directory, lines := "incoming"+strconv.Itoa(m.nextID), strings.Join(m.latest().columns, ",")+"\n"
	for _, row := range rows {
		lines += strings.ReplaceAll(strings.Join(row, ","), "NULL", "") + "\n"
	}
	m.l.write(directory+"/rows.csv", lines)
	sql := m.l.located(strings.Replace(copyIncoming, "incoming", directory, 1))
	m.apply(t, sql, m.latest().with(slices.Concat(m.latest().rows, rows)))
	m.apply(t, sql, m.latest())
}

// deleteByKey has another engine commit an equality delete.
func (m *model) deleteByKey(t *rapid.T) {
	if m.kind != rivalledTable || len(m.latest().rows) == 0 {
		t.Skip("needs a row that iceberg-go can delete")
	}
	id, now := rapid.SampledFrom(m.latest().rows).Draw(t, "row")[0], m.l.clock.now()
	key, err := strconv.ParseInt(id, 10, 64)
	m.l.must(err)
	iceRival{m.l}.deleteID(key)
	m.record(now, m.latest().with(m.without(modelFilter{holds: func(row []string) bool { return row[0] == id }})))
}

// refuse runs a statement that must fail and commit nothing.
func (m *model) refuse(t *rapid.T, sql, class string) {
	if _, err := m.l.try(t.Context(), sql); err == nil || !strings.HasPrefix(fault.ClassOf(err), class) || m.l.newestVersion("t") != m.newest() {
		t.Fatalf("%s gave %v, want %s and no commit", sql, err, class)
	}
}
