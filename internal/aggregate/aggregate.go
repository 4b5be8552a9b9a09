// Package aggregate is the registry of aggregate functions: for each, the types
// that Spark gives it and a vectorised accumulator. Results are exact, or an
// error says that they do not fit.
package aggregate

import (
	"math"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// Function is one aggregate function.
type Function struct {
	Name, Usage, Doc string
	// A call has one argument, more arguments besides, and up to optional others.
	more, optional int
	resolve        func(name string, args []table.Type) (Overload, error)
}

// Overload is a function for certain types of argument.
type Overload struct {
	// Args are the types to which the arguments must be cast.
	Args   []table.Type
	Result table.Type
	New    func() Accumulator
	// Options counts the last arguments, which must be constants and not NULL.
	Options int
	// SeesNulls says that rows with a NULL argument must not be left out.
	SeesNulls bool
	// AnyOrder says that the order of the rows cannot change the result.
	AnyOrder bool
}

// Accumulator holds one function's state for groups that are numbered from 0.
type Accumulator interface {
	// Grow makes room for this many groups in all.
	Grow(groups int)
	// Add takes each row of args into the group at the same position. Callers
	// leave out rows with a NULL argument, by giving them a negative group, unless
	// the overload SeesNulls.
	Add(groups []int32, args []arrow.Array) error
	// Result may be asked for between calls of Add.
	Result(group int) (table.Value, error)
	// Size estimates the state's bytes.
	Size() int64
}

var functions = []Function{
	{Name: "any", Usage: "any(condition)", Doc: "The same as bool_or.", resolve: logicResolver(+1)},
	{Name: "any_value", Usage: "any_value(x[, ignore_nulls])", Doc: "Some value of the group.", optional: 1, resolve: pickResolver(false)},
	{Name: "array_agg", Usage: "array_agg(x)", Doc: "The same as collect_list.", resolve: collectResolver(false)},
	{Name: "avg", Usage: "avg(x)", Doc: "The mean of the values that are not NULL.", resolve: resolveAverage},
	{Name: "bool_and", Usage: "bool_and(condition)", Doc: "Whether every value that is not NULL is true.", resolve: logicResolver(-1)},
	{Name: "bool_or", Usage: "bool_or(condition)", Doc: "Whether some value is true.", resolve: logicResolver(+1)},
	{Name: "collect_list", Usage: "collect_list(x)", Doc: "An array of the values that are not NULL.", resolve: collectResolver(false)},
	{Name: "collect_set", Usage: "collect_set(x)", Doc: "An array of the distinct values that are not NULL.", resolve: collectResolver(true)},
	{Name: "count", Usage: "count(* | x, …)", Doc: "The number of rows, or of those in which no argument is NULL.", optional: math.MaxInt32, resolve: resolveCount},
	{Name: "count_if", Usage: "count_if(condition)", Doc: "The number of rows for which the condition is true.", resolve: resolveCountIf},
	{Name: "every", Usage: "every(condition)", Doc: "The same as bool_and.", resolve: logicResolver(-1)},
	{Name: "first", Usage: "first(x[, ignore_nulls])", Doc: "The value in the first row.", optional: 1, resolve: pickResolver(false)},
	{Name: "first_value", Usage: "first_value(x[, ignore_nulls])", Doc: "The same as first.", optional: 1, resolve: pickResolver(false)},
	{Name: "last", Usage: "last(x[, ignore_nulls])", Doc: "The value in the last row.", optional: 1, resolve: pickResolver(true)},
	{Name: "last_value", Usage: "last_value(x[, ignore_nulls])", Doc: "The same as last.", optional: 1, resolve: pickResolver(true)},
	{Name: "max", Usage: "max(x)", Doc: "The greatest value. NaN is above every number.", resolve: extremeResolver(+1)},
	{Name: "max_by", Usage: "max_by(x, key)", Doc: "The value of x in the row with the greatest key.", more: 1, resolve: extremeByResolver(+1)},
	{Name: "mean", Usage: "mean(x)", Doc: "The same as avg.", resolve: resolveAverage},
	{Name: "median", Usage: "median(x)", Doc: "The middle value, or the mean of the middle two.", resolve: resolvePercentile},
	{Name: "min", Usage: "min(x)", Doc: "The least value that is not NULL.", resolve: extremeResolver(-1)},
	{Name: "min_by", Usage: "min_by(x, key)", Doc: "The value of x in the row with the least key.", more: 1, resolve: extremeByResolver(-1)},
	{Name: "percentile", Usage: "percentile(x, fraction | array of fractions)", Doc: "The exact percentile, interpolated between values.", more: 1, resolve: resolvePercentile},
	{Name: "some", Usage: "some(condition)", Doc: "The same as bool_or.", resolve: logicResolver(+1)},
	{Name: "std", Usage: "std(x)", Doc: "The same as stddev_samp.", resolve: spread{sample: true, root: true}.resolve},
	{Name: "stddev", Usage: "stddev(x)", Doc: "The same as stddev_samp.", resolve: spread{sample: true, root: true}.resolve},
	{Name: "stddev_pop", Usage: "stddev_pop(x)", Doc: "The standard deviation of a population.", resolve: spread{root: true}.resolve},
	{Name: "stddev_samp", Usage: "stddev_samp(x)", Doc: "The standard deviation of a sample.", resolve: spread{sample: true, root: true}.resolve},
	{Name: "sum", Usage: "sum(x)", Doc: "The sum of the values that are not NULL. Overflow is an error.", resolve: resolveSum},
	{Name: "var_pop", Usage: "var_pop(x)", Doc: "The variance of a population.", resolve: spread{}.resolve},
	{Name: "var_samp", Usage: "var_samp(x)", Doc: "The variance of a sample.", resolve: spread{sample: true}.resolve},
	{Name: "variance", Usage: "variance(x)", Doc: "The same as var_samp.", resolve: spread{sample: true}.resolve},
}

// Functions lists the functions in order of name.
func Functions() []Function { return slices.Clone(functions) }

// Find returns the function with a name in lower case.
func Find(name string) (Function, bool) { return find(functions, name) }

func find(functions []Function, name string) (Function, bool) {
	index := slices.IndexFunc(functions, func(f Function) bool { return f.Name == name })
	if index < 0 {
		return Function{}, false
	}
	return functions[index], true
}

// Resolve checks the types of a call's arguments.
func (f Function) Resolve(args []table.Type) (Overload, error) {
	if err := f.CheckCount(len(args)); err != nil {
		return Overload{}, err
	}
	return f.resolve(f.Name, args)
}

// CheckCount checks the number of a call's arguments.
func (f Function) CheckCount(args int) error {
	if extra := args - 1 - f.more; extra < 0 || extra > f.optional {
		return fault.New("WRONG_NUM_ARGS.WITHOUT_SUGGESTION", "%s cannot take %d arguments", f.Name, args).WithNext("call it as %s", f.Usage)
	}
	return nil
}

func wrongType(name, wanted string, arg table.Type) error {
	return fault.New("DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE", "%s takes %s, not %s", name, wanted, arg).WithNext("CAST the argument")
}

// Orderable reports whether values of a type can be sorted.
func Orderable(valueType table.Type) bool {
	return !valueType.Contains(table.Map) && !valueType.Contains(table.Variant)
}

// grown returns states with zero values added up to a length.
func grown[T any](states []T, length int) []T {
	return append(states, make([]T, length-len(states))...)
}

func resolveCount(_ string, args []table.Type) (Overload, error) {
	return Overload{Args: args, Result: table.Of(table.Long), AnyOrder: true, New: func() Accumulator { return &counter{} }}, nil
}

type counter struct{ counts []int64 }

func (c *counter) Grow(groups int) { c.counts = grown(c.counts, groups) }
func (c *counter) Size() int64     { return 8 * int64(cap(c.counts)) }

func (c *counter) Add(groups []int32, _ []arrow.Array) error {
	for _, group := range groups {
		if group >= 0 {
			c.counts[group]++
		}
	}
	return nil
}

func (c *counter) Result(group int) (table.Value, error) { return table.IntValue(c.counts[group]), nil }
