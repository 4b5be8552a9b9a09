package newrows

import (
	"math/big"
	"slices"
	"strings"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// Maker follows a recipe for one commit. It is not for concurrent use.
type Maker struct {
	*Recipe
	marks map[string]int64
}

// Start returns a maker that has handed out no identity values yet.
func (r *Recipe) Start() *Maker { return r.Continue(map[string]int64{}) }

// Continue returns a maker that numbers rows on from marks, and advances them.
func (r *Recipe) Continue(marks map[string]int64) *Maker { return &Maker{Recipe: r, marks: marks} }

// IdentityMarks returns what must be committed with the rows made so far.
func (m *Maker) IdentityMarks() map[string]int64 { return m.marks }

// Make returns the table's rows for a batch of the statement's.
func (m *Maker) Make(source arrow.RecordBatch) (arrow.RecordBatch, error) {
	draft, err := expr.Project(m.draft, m.draftSchema, source)
	if err != nil {
		return nil, err
	}
	columns := slices.Clone(draft.Columns()[:len(m.schema)])
	for _, identity := range m.identities {
		if columns[identity.column], err = m.number(identity, draft); err != nil {
			return nil, err
		}
	}
	for _, generated := range m.generated {
		if columns[generated.column], err = expr.Eval(generated.value, draft); err != nil {
			return nil, generated.explain(err)
		}
	}
	if err := checkNotNull(m.tableName, m.schema, columns, nil); err != nil {
		return nil, err
	}
	rows := array.NewRecordBatch(m.schema.Arrow(), columns, source.NumRows())
	for _, check := range m.checks {
		if err := m.enforce(check, "DELTA_VIOLATE_CONSTRAINT_WITH_VALUES", rows); err != nil {
			return nil, err
		}
	}
	if m.within != nil {
		if err := m.enforce(*m.within, "DELTA_REPLACE_WHERE_MISMATCH", rows); err != nil {
			return nil, err
		}
	}
	return rows, nil
}

func (m *Maker) number(identity identityColumn, draft arrow.RecordBatch) (arrow.Array, error) {
	wanted, err := expr.Matches(identity.wanted, draft)
	if err != nil {
		return nil, err
	}
	name, given := m.schema[identity.column].Name, draft.Column(identity.column)
	last, begun := m.marks[name]
	builder := array.NewInt64Builder(table.Allocator)
	builder.Reserve(wanted.Len())
	for row := range wanted.Len() {
		if !wanted.Value(row) {
			table.AppendValue(builder, table.ValueAt(given, row))
			continue
		}
		next := last + identity.Step
		fits := (next > last) == (identity.Step > 0)
		if !begun {
			next, fits = firstUnused(identity.Identity)
		}
		if !fits {
			return nil, fault.New("ARITHMETIC_OVERFLOW", "the identity column %s of %s has run out of BIGINT values", table.QuoteName(name), m.tableName).
				WithNext("copy the rows to a table whose identity has another start or increment")
		}
		last, begun = next, true
		builder.Append(next)
	}
	if begun {
		m.marks[name] = last
	}
	return builder.NewArray(), nil
}

// firstUnused returns the first value of the sequence past the mark, which need
// not be in the sequence itself, and whether a BIGINT holds it.
func firstUnused(identity table.Identity) (int64, bool) {
	if identity.Mark == nil {
		return identity.Start, true
	}
	start, step := big.NewInt(identity.Start), big.NewInt(identity.Step)
	next := new(big.Int).Sub(big.NewInt(*identity.Mark), start)
	if next.Sign() == -step.Sign() {
		return identity.Start, true
	}
	next.Quo(next, step).Mul(next, step).Add(next, step).Add(next, start)
	return next.Int64(), next.IsInt64()
}

func (m *Maker) enforce(check check, class string, rows arrow.RecordBatch) error {
	holds, err := expr.Matches(check.holds, rows)
	if err != nil {
		return check.explain(err)
	}
	for row := range holds.Len() {
		if !holds.Value(row) {
			return fault.New(class, "a row%s breaks the %s in %s", m.describe(rows, row, expr.Columns(check.holds)), check.storedRule, m.tableName).
				WithNext("correct those rows, or leave them out with WHERE")
		}
	}
	return nil
}

// describe spells some of a row's values, briefly and with timestamps in UTC.
func (m *Maker) describe(rows arrow.RecordBatch, row int, columns []int) string {
	if len(columns) == 0 {
		return ""
	}
	const longest = 80
	cells := make([]string, len(columns))
	for i, c := range columns {
		text := "NULL"
		if value := table.ValueAt(rows.Column(c), row); !value.IsNull() {
			text = value.Text(m.schema[c].Type, time.UTC)
		}
		if runes := []rune(text); len(runes) > longest {
			text = string(runes[:longest]) + "…"
		}
		cells[i] = table.QuoteName(m.schema[c].Name) + " = " + text
	}
	return " with " + strings.Join(cells, ", ")
}
