package plan

import (
	"fmt"
	"math"
	"strings"

	"github.com/lakesql/lakesql/internal/aggregate"
	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

// NoLimit is a count of rows that is never reached.
const NoLimit = math.MaxInt64

// Condition is a predicate, or nil for none, and how EXPLAIN spells it.
type Condition struct {
	Expr expr.Expr
	Text string
}

// Scan reads a table's rows in the order of its files.
type Scan struct {
	Target  Target
	Columns table.Schema
	// Where is over Columns. It lacks the parts that the choice of Files settles.
	Where Condition
	// Files are those that may hold a needed row.
	Files   []*table.File
	Skipped Skipped
	// InPartition reports whether rows of a partition could be needed.
	InPartition func(partition []table.Value) bool
	// Needed is how many rows the query takes at most, or NoLimit.
	Needed int64
}

// Skipped counts the files that a Scan leaves unread, by cause.
type Skipped struct{ ByPartition, ByStatistics, ByLimit int }

// Values is rows that the plan itself holds.
type Values struct {
	Columns table.Schema
	Rows    [][]table.Value
	// Origin says where the rows came from, unless from the statement.
	Origin string
}

// Range counts from Start up to or down to End, which it leaves out.
type Range struct{ Start, End, Step int64 }

// Len counts the values. It works in unsigned numbers, which hold the distance between any two bigints.
func (r *Range) Len() uint64 {
	low, high, step := r.Start, r.End, uint64(r.Step)
	if r.Step < 0 {
		low, high, step = high, low, -step
	}
	if low >= high {
		return 0
	}
	return (uint64(high-low)-1)/step + 1
}

// Filter keeps the rows for which a condition is true.
type Filter struct {
	Input Operator
	Where Condition
}

// Project computes one expression for each of its columns.
type Project struct {
	Input   Operator
	Exprs   []expr.Expr
	Columns table.Schema
}

// Aggregate gives one row for each value of its keys, in order of first
// appearance; without keys, exactly one row. Its columns are the keys, then the calls.
type Aggregate struct {
	Input   Operator
	Keys    []expr.Expr
	Calls   []AggregateCall
	Columns table.Schema
}

// AggregateCall is one use of an aggregate function.
type AggregateCall struct {
	Name     string
	Overload aggregate.Overload
	Args     []expr.Expr
	Distinct bool
	// Filter chooses the rows that count, or is nil.
	Filter   expr.Expr
	Position fault.Position
}

// Sort orders rows, and keeps the order of equal ones.
type Sort struct {
	Input Operator
	Keys  []SortKey
	// Needed is how many rows the query takes at most, or NoLimit.
	Needed int64
}

// SortKey is one column to sort by.
type SortKey struct {
	Column                 int
	Descending, NullsFirst bool
}

// Limit skips Offset rows and then keeps Count, which may be NoLimit.
type Limit struct {
	Input         Operator
	Offset, Count int64
}

// Schema implements Operator.
func (s *Scan) Schema() table.Schema { return s.Columns }

// Schema implements Operator.
func (v *Values) Schema() table.Schema { return v.Columns }

// Schema implements Operator.
func (*Range) Schema() table.Schema { return table.Schema{table.Column("id", table.Of(table.Long))} }

// Schema implements Operator.
func (f *Filter) Schema() table.Schema { return f.Input.Schema() }

// Schema implements Operator.
func (p *Project) Schema() table.Schema { return p.Columns }

// Schema implements Operator.
func (a *Aggregate) Schema() table.Schema { return a.Columns }

// Schema implements Operator.
func (s *Sort) Schema() table.Schema { return s.Input.Schema() }

// Schema implements Operator.
func (l *Limit) Schema() table.Schema { return l.Input.Schema() }

// Inputs implements Operator.
func (*Scan) Inputs() []Operator { return nil }

// Inputs implements Operator.
func (*Values) Inputs() []Operator { return nil }

// Inputs implements Operator.
func (*Range) Inputs() []Operator { return nil }

// Inputs implements Operator.
func (f *Filter) Inputs() []Operator { return []Operator{f.Input} }

// Inputs implements Operator.
func (p *Project) Inputs() []Operator { return []Operator{p.Input} }

// Inputs implements Operator.
func (a *Aggregate) Inputs() []Operator { return []Operator{a.Input} }

// Inputs implements Operator.
func (s *Sort) Inputs() []Operator { return []Operator{s.Input} }

// Inputs implements Operator.
func (l *Limit) Inputs() []Operator { return []Operator{l.Input} }

func (s *Scan) describe() Step {
	snapshot := s.Target.Snapshot
	details := []string{"columns: " + listColumns(s.Columns)}
	if s.Where.Text != "" {
		details = append(details, "filter: "+s.Where.Text)
	}
	details = append(details, fmt.Sprintf("files: %d of %d read", len(s.Files), len(snapshot.Files)))
	skipped := func(files int, cause string) {
		if files > 0 {
			details[len(details)-1] += fmt.Sprintf(", %d skipped by %s", files, cause)
		}
	}
	skipped(s.Skipped.ByPartition, "partition values")
	skipped(s.Skipped.ByStatistics, "statistics")
	skipped(s.Skipped.ByLimit, "the limit")
	return Step{Title: fmt.Sprintf("Scan %s at version %d", s.Target.Name, snapshot.Version), Details: details}
}

func (v *Values) describe() Step {
	step := Step{Title: "Values: " + units.Count(len(v.Rows), "row")}
	if v.Origin != "" {
		step.Details = []string{v.Origin}
	}
	return step
}

func (r *Range) describe() Step {
	return Step{Title: fmt.Sprintf("Range from %d to %d by %d", r.Start, r.End, r.Step)}
}

func (f *Filter) describe() Step  { return Step{Title: "Filter " + f.Where.Text} }
func (p *Project) describe() Step { return Step{Title: "Project " + listColumns(p.Columns)} }

func (a *Aggregate) describe() Step {
	keys, calls := a.Columns[:len(a.Keys)], a.Columns[len(a.Keys):]
	if len(calls) == 0 {
		return Step{Title: "Distinct " + listColumns(keys)}
	}
	step := Step{Title: "Aggregate " + listColumns(calls)}
	if len(keys) > 0 {
		step.Details = []string{"group by: " + listColumns(keys)}
	}
	return step
}

func (s *Sort) describe() Step {
	keys := make([]string, len(s.Keys))
	for i, key := range s.Keys {
		keys[i] = s.Schema()[key.Column].Name
		if key.Descending {
			keys[i] += " DESC"
		}
		switch {
		case key.Descending && key.NullsFirst:
			keys[i] += " NULLS FIRST"
		case !key.Descending && !key.NullsFirst:
			keys[i] += " NULLS LAST"
		}
	}
	step := Step{Title: "Sort by " + strings.Join(keys, ", ")}
	if s.Needed != NoLimit {
		step.Details = []string{"needs only the first " + units.Count(s.Needed, "row")}
	}
	return step
}

func (l *Limit) describe() Step {
	switch {
	case l.Count == NoLimit:
		return Step{Title: fmt.Sprintf("Offset %d", l.Offset)}
	case l.Offset == 0:
		return Step{Title: fmt.Sprintf("Limit %d", l.Count)}
	default:
		return Step{Title: fmt.Sprintf("Limit %d offset %d", l.Count, l.Offset)}
	}
}

func listColumns(columns table.Schema) string {
	if len(columns) == 0 {
		return "(none)"
	}
	return strings.Join(columns.Names(), ", ")
}
