package expr

import (
	"math"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/table"
)

// Pruner tests a predicate against the statistics of many files or row groups.
// It may be shared between goroutines.
type Pruner struct{ predicate estimator }

// NewPruner compiles a predicate over the schema's columns. Nil matches every row.
func NewPruner(predicate Expr, schema table.Schema) *Pruner {
	if predicate == nil {
		predicate = Literal(table.BoolValue(true), booleanType)
	}
	return &Pruner{estimate(predicate, schema)}
}

// MayMatch is false only if the predicate is true of no row that the statistics describe.
func (p *Pruner) MayMatch(stats table.Stats) bool { return p.predicate(stats).mayBe(true) }

// OverPartition restates a predicate over a file's partition values, given the
// index in the schema of each partition column. EvalRow(result, file.Partition)
// is then its exact value. It is false if the predicate needs anything else.
func OverPartition(predicate Expr, partitionColumns []int) (Expr, bool) {
	if !Deterministic(predicate) || !all(Columns(predicate), func(c int) bool { return slices.Contains(partitionColumns, c) }) {
		return nil, false
	}
	return Remap(predicate, func(c int) int { return slices.Index(partitionColumns, c) }), true
}

// span encloses what an expression may be for any row of a file.
type span struct {
	// some says that it may lie from low to high, of which NULL is no bound.
	some      bool
	low, high table.Value
	// null and nan say that it may be NULL, or NaN whatever the bounds are.
	null, nan bool
	// mayHold, if set, rules out values within the bounds.
	mayHold func(table.Value) bool
}

func (s span) admits(v table.Value) bool { return s.mayHold == nil || s.mayHold(v) }

// excludes reports whether other has one value, which s cannot have.
func (s span) excludes(other span) bool {
	return s.mayHold != nil && !other.nan && !other.low.IsNull() && other.low.Equal(other.high) && !s.mayHold(other.low)
}

type estimator func(table.Stats) span

var (
	anything = span{some: true, null: true}
	nanValue = table.FloatValue(math.NaN())
)

func exactly(v table.Value) span { return span{some: !v.IsNull(), low: v, high: v, null: v.IsNull()} }

func truthSpan(mayTrue, mayFalse, mayNull bool) span {
	return span{some: mayTrue || mayFalse, low: table.BoolValue(!mayFalse), high: table.BoolValue(mayTrue), null: mayNull}
}

func (s span) mayBe(truth bool) bool {
	if truth {
		return s.some && (s.high.IsNull() || s.high.Bool())
	}
	return s.some && !s.low.Bool()
}

// single returns the one value that every row has, if there is one.
func (s span) single() (table.Value, bool) {
	if !s.some {
		return table.Null, true
	}
	return s.low, !s.null && !s.nan && !s.low.IsNull() && s.low.Equal(s.high)
}

func estimate(e Expr, schema table.Schema) estimator {
	if value, ok := AsLiteral(e); ok {
		known := exactly(value)
		return func(table.Stats) span { return known }
	}
	if path := pathOf(e, schema); path != nil {
		kind := kindOf(e)
		return func(stats table.Stats) span { return columnSpan(stats.Column(path), kind) }
	}
	c, ok := e.(*call)
	if !ok || c.volatile {
		return func(table.Stats) span { return anything }
	}
	args := make([]estimator, len(c.args))
	for i, arg := range c.args {
		args[i] = estimate(arg, schema)
	}
	if known := estimateOperator(c, args); known != nil {
		return known
	}
	return estimateByEvaluation(c, args)
}

// pathOf returns the path of the column or struct field that e is, or nil.
func pathOf(e Expr, schema table.Schema) table.Path {
	if index, ok := AsColumn(e); ok {
		return table.Path{schema[index].Name}
	}
	if c, ok := e.(*call); ok && c.name == "field" {
		if parent := pathOf(c.args[0], schema); parent != nil {
			return append(parent, c.args[0].Type().Fields[c.field].Name)
		}
	}
	return nil
}

func columnSpan(stats table.ColumnStats, kind table.Kind) span {
	if kind.Nested() {
		// Writers disagree on what the NULL count of a nested column counts.
		return anything
	}
	s := span{some: stats.Rows == table.Unknown || stats.Nulls != stats.Rows, low: stats.Min, high: stats.Max, null: stats.Nulls != 0, mayHold: stats.MayHold}
	if kind.Floating() {
		s.nan = s.some && !stats.NaNCovered
		if math.IsNaN(s.low.Float()) {
			s.low = table.Null
		}
	}
	return s
}

func estimateOperator(c *call, args []estimator) estimator {
	if verdict, ok := verdicts[c.name]; ok {
		return estimateComparison(verdict, c.name == "<=>", args[0], args[1])
	}
	switch {
	case c.name == "and" || c.name == "or":
		return estimateConnective(c.name == "or", args[0], args[1])
	case c.name == "not":
		return func(stats table.Stats) span {
			s := args[0](stats)
			return truthSpan(s.mayBe(false), s.mayBe(true), s.null)
		}
	case c.name == "isnull":
		return func(stats table.Stats) span {
			s := args[0](stats)
			return truthSpan(s.null, s.some, false)
		}
	case c.name == "in":
		return estimateIn(args[0], c.args[1:])
	case c.name == "like" || c.name == "startswith":
		return estimatePrefix(c, args)
	case c.monotone != nil:
		return estimateMonotone(c.monotone, args[0])
	default:
		return nil
	}
}

func estimateConnective(decisive bool, left, right estimator) estimator {
	return func(stats table.Stats) span {
		a, b := left(stats), right(stats)
		decided, opposite := a.mayBe(decisive) || b.mayBe(decisive), a.mayBe(!decisive) && b.mayBe(!decisive)
		if decisive {
			return truthSpan(decided, opposite, a.null || b.null)
		}
		return truthSpan(opposite, decided, a.null || b.null)
	}
}

// below reports whether low may be less than high, or than or equal to it.
func below(low, high table.Value, orEqual bool) bool {
	return low.IsNull() || high.IsNull() || table.Compare(low, high) < int(bit(orEqual))
}

// orders says whether a value of a may be less than, equal to and greater than one of b.
func orders(a, b span) [3]bool {
	if !a.some || !b.some {
		return [3]bool{}
	}
	return [3]bool{
		below(a.low, b.high, false) || b.nan,
		below(a.low, b.high, true) && below(b.low, a.high, true) && !a.excludes(b) && !b.excludes(a) || a.nan && b.mayBeNaN() || b.nan && a.mayBeNaN(),
		below(b.low, a.high, false) || a.nan,
	}
}

func (s span) mayBeNaN() bool { return s.nan || s.high.IsNull() || s.high.Equal(nanValue) }

func estimateComparison(verdict [3]bool, nullSafe bool, left, right estimator) estimator {
	return func(stats table.Stats) span {
		a, b := left(stats), right(stats)
		var mayTrue, mayFalse bool
		for order, possible := range orders(a, b) {
			mayTrue, mayFalse = mayTrue || possible && verdict[order], mayFalse || possible && !verdict[order]
		}
		if nullSafe {
			return truthSpan(mayTrue || a.null && b.null, mayFalse || a.null && b.some || a.some && b.null, false)
		}
		return truthSpan(mayTrue, mayFalse, a.null || b.null)
	}
}

func estimateIn(operand estimator, list []Expr) estimator {
	var members []table.Value
	for _, item := range list {
		if value, _ := AsLiteral(item); !value.IsNull() {
			members = append(members, value)
		}
	}
	slices.SortFunc(members, table.Compare)
	hasNull, hasNaN := len(members) < len(list), slices.ContainsFunc(members, nanValue.Equal)
	return func(stats table.Stats) span {
		s := operand(stats)
		first, found := slices.BinarySearchFunc(members, s.low, table.Compare)
		mayTrue := s.nan && hasNaN
		for ; !mayTrue && first < len(members) && below(members[first], s.high, true); first++ {
			mayTrue = s.admits(members[first])
		}
		always := found && !s.nan && s.low.Equal(s.high)
		return truthSpan(s.some && mayTrue, s.some && !always && !hasNull, s.null || hasNull)
	}
}

// estimatePrefix uses the text that every match must start with.
func estimatePrefix(c *call, args []estimator) estimator {
	pattern, _ := AsLiteral(c.args[1])
	if pattern.IsNull() {
		return nil
	}
	prefix, suffices := pattern.Str(), true
	if c.name == "like" {
		pieces, wildcards, err := splitLike(pattern.Str(), c.detail)
		if err != nil {
			return nil
		}
		prefix, suffices = pieces[0], wildcards == "%" && pieces[1] == ""
	}
	start, exact := table.StringValue(prefix), estimateByEvaluation(c, args)
	return func(stats table.Stats) span {
		s := args[0](stats)
		if _, ok := s.single(); ok {
			return exact(stats)
		}
		lowHas, highHas := strings.HasPrefix(s.low.Str(), prefix), strings.HasPrefix(s.high.Str(), prefix)
		return truthSpan(below(start, s.high, true) && (lowHas || below(s.low, start, true)), !suffices || !lowHas || !highHas, s.null)
	}
}

func estimateMonotone(apply func(table.Value) (table.Value, error), operand estimator) estimator {
	bound := func(v table.Value) table.Value {
		if v.IsNull() {
			return v
		}
		moved, err := apply(v)
		if err != nil {
			return table.Null
		}
		return moved
	}
	return func(stats table.Stats) span {
		s := operand(stats)
		s.low, s.high, s.mayHold = bound(s.low), bound(s.high), nil
		return s
	}
}

// estimateByEvaluation knows any call whose arguments each have one value in
// the whole file, as partition columns do.
func estimateByEvaluation(c *call, args []estimator) estimator {
	overArgs := *c
	overArgs.args = placeholders(c.args)
	return func(stats table.Stats) span {
		row := make([]table.Value, len(args))
		for i, arg := range args {
			var ok bool
			// Bounds of zero may enclose both 0 and -0, which some calls tell apart.
			if row[i], ok = arg(stats).single(); !ok || kindOf(c.args[i]).Floating() && row[i].Float() == 0 && !isLiteral(c.args[i]) {
				return anything
			}
		}
		value, err := EvalRow(&overArgs, row)
		if err != nil {
			return anything
		}
		return exactly(value)
	}
}
