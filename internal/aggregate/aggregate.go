// Package aggregate is the registry of aggregate functions: for each, the types
// that Spark gives it and a vectorised accumulator. Results are exact, or an
// error says that they do not fit.
package aggregate

import (
	"slices"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// Function is one aggregate function.
type Function struct {
	Name, Usage, Doc string
	// variadic allows more than one argument.
	variadic bool
	resolve  func(name string, args []table.Type) (Overload, error)
}

// Overload is a function for certain types of argument.
type Overload struct {
	// Args are the types to which the arguments must be cast.
	Args   []table.Type
	Result table.Type
	New    func() Accumulator
}

// Accumulator holds one function's state for groups that are numbered from 0.
type Accumulator interface {
	// Grow makes room for this many groups in all.
	Grow(groups int)
	// Add takes each row of args into the group at the same position. Callers
	// leave out rows with a NULL argument, by giving them a negative group.
	Add(groups []int32, args []arrow.Array) error
	Result(group int) (table.Value, error)
	// Size estimates the state's bytes.
	Size() int64
}

var functions = []Function{
	{Name: "avg", Usage: "avg(x)", Doc: "The mean of the values that are not NULL.", resolve: resolveAverage},
	{Name: "count", Usage: "count(* | x, …)", Doc: "The number of rows, or of those in which no argument is NULL.", variadic: true, resolve: resolveCount},
	{Name: "max", Usage: "max(x)", Doc: "The greatest value. NaN is above every number.", resolve: extremeResolver(+1)},
	{Name: "mean", Usage: "mean(x)", Doc: "The same as avg.", resolve: resolveAverage},
	{Name: "min", Usage: "min(x)", Doc: "The least value that is not NULL.", resolve: extremeResolver(-1)},
	{Name: "sum", Usage: "sum(x)", Doc: "The sum of the values that are not NULL. Overflow is an error.", resolve: resolveSum},
}

// Functions lists the functions in order of name.
func Functions() []Function { return slices.Clone(functions) }

// Find returns the function with a name in lower case.
func Find(name string) (Function, bool) {
	index := slices.IndexFunc(functions, func(f Function) bool { return f.Name == name })
	if index < 0 {
		return Function{}, false
	}
	return functions[index], true
}

// Resolve checks the types of a call's arguments.
func (f Function) Resolve(args []table.Type) (Overload, error) {
	if len(args) == 0 || len(args) > 1 && !f.variadic {
		return Overload{}, fault.New("WRONG_NUM_ARGS.WITHOUT_SUGGESTION", "%s cannot take %d arguments", f.Name, len(args)).
			WithNext("call it as %s", f.Usage)
	}
	return f.resolve(f.Name, args)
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
	return Overload{Args: args, Result: table.Of(table.Long), New: func() Accumulator { return &counter{} }}, nil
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
