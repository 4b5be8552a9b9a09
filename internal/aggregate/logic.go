package aggregate

import (
	"github.com/apache/arrow-go/v18/arrow"

	"github.com/lakesql/lakesql/internal/table"
)

func overCondition(name string, arg table.Type, result table.Kind, create func() Accumulator) (Overload, error) {
	if arg.Kind != table.Boolean && arg.Kind != table.Void && arg.Kind != table.String {
		return Overload{}, wrongType(name, "a boolean", arg)
	}
	return Overload{Args: []table.Type{table.Of(table.Boolean)}, Result: table.Of(result), AnyOrder: true, New: create}, nil
}

// logicResolver resolves bool_and for a direction of -1, and bool_or for +1:
// they are the least and the greatest of booleans.
func logicResolver(direction int) func(string, []table.Type) (Overload, error) {
	return func(name string, args []table.Type) (Overload, error) {
		return overCondition(name, args[0], table.Boolean, func() Accumulator { return &valueExtreme{direction: direction} })
	}
}

func resolveCountIf(name string, args []table.Type) (Overload, error) {
	return overCondition(name, args[0], table.Long, func() Accumulator { return &trueCounter{} })
}

type trueCounter struct{ counter }

func (c *trueCounter) Add(groups []int32, args []arrow.Array) error {
	for row, group := range groups {
		if group >= 0 && table.ValueAt(args[0], row).Bool() {
			c.counts[group]++
		}
	}
	return nil
}
