package aggregate

import (
	"github.com/apache/arrow-go/v18/arrow"

	"github.com/lakesql/lakesql/internal/table"
)

// cells holds one value for each group.
type cells struct {
	values []table.Value
	// contents counts the bytes that the values point to.
	contents int64
}

func (c *cells) Grow(groups int)                       { c.values = grown(c.values, groups) }
func (c *cells) Size() int64                           { return int64(cap(c.values))*valueSize + c.contents }
func (c *cells) Result(group int) (table.Value, error) { return c.values[group], nil }

func (c *cells) set(group int32, value table.Value) {
	c.contents += contentsSize(value) - contentsSize(c.values[group])
	c.values[group] = value
}

// pickResolver resolves first or last.
func pickResolver(last bool) func(string, []table.Type) (Overload, error) {
	return func(name string, args []table.Type) (Overload, error) {
		if len(args) > 1 && args[1].Kind != table.Boolean {
			return Overload{}, wrongType(name, "true or false as its second argument", args[1])
		}
		return Overload{Args: args, Result: args[0], Options: len(args) - 1, SeesNulls: true, New: func() Accumulator { return &picker{last: last} }}, nil
	}
}

type picker struct {
	cells
	last bool
	seen []bool
}

func (p *picker) Grow(groups int) {
	p.cells.Grow(groups)
	p.seen = grown(p.seen, groups)
}

func (p *picker) Add(groups []int32, args []arrow.Array) error {
	ignoreNulls := len(args) > 1 && len(groups) > 0 && table.ValueAt(args[1], 0).Bool()
	for row, group := range groups {
		if group < 0 || p.seen[group] && !p.last {
			continue
		}
		if value := table.ValueAt(args[0], row); !ignoreNulls || !value.IsNull() {
			p.set(group, value)
			p.seen[group] = true
		}
	}
	return nil
}

// extremeByResolver resolves min_by for a direction of -1, and max_by for +1.
func extremeByResolver(direction int) func(string, []table.Type) (Overload, error) {
	return func(name string, args []table.Type) (Overload, error) {
		if !Orderable(args[1]) {
			return Overload{}, unordered(name, args[1])
		}
		return Overload{Args: args, Result: args[0], SeesNulls: true, New: func() Accumulator { return &extremeBy{direction: direction} }}, nil
	}
}

// extremeBy keeps the last of the rows whose keys tie, as Spark does.
type extremeBy struct {
	cells
	keys      cells
	direction int
}

func (e *extremeBy) Size() int64 { return e.cells.Size() + e.keys.Size() }

func (e *extremeBy) Grow(groups int) {
	e.cells.Grow(groups)
	e.keys.Grow(groups)
}

func (e *extremeBy) Add(groups []int32, args []arrow.Array) error {
	for row, group := range groups {
		if group < 0 {
			continue
		}
		key, best := table.ValueAt(args[1], row), e.keys.values[group]
		if !key.IsNull() && (best.IsNull() || table.Compare(key, best) != -e.direction) {
			e.keys.set(group, key)
			e.set(group, table.ValueAt(args[0], row))
		}
	}
	return nil
}
