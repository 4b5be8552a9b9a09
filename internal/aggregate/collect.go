package aggregate

import (
	"slices"
	"unsafe"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/lakesql/lakesql/internal/table"
)

// collectResolver resolves collect_set if distinct, and otherwise collect_list.
func collectResolver(distinct bool) func(string, []table.Type) (Overload, error) {
	return func(name string, args []table.Type) (Overload, error) {
		if distinct && !Orderable(args[0]) {
			return Overload{}, unordered(name, args[0])
		}
		return Overload{Args: args, Result: table.ArrayOf(args[0]), New: func() Accumulator { return &collector{distinct: distinct} }}, nil
	}
}

type collector struct {
	distinct bool
	lists    []list
	contents int64
}

// list is one group's values. Of a set, the first settled are sorted and distinct.
type list struct {
	values  []table.Value
	settled int
}

func (c *collector) Grow(groups int) { c.lists = grown(c.lists, groups) }
func (c *collector) Size() int64 {
	return int64(cap(c.lists))*int64(unsafe.Sizeof(list{})) + c.contents
}

func (c *collector) Add(groups []int32, args []arrow.Array) error {
	for row, group := range groups {
		if group < 0 {
			continue
		}
		l, value := &c.lists[group], table.ValueAt(args[0], row)
		if _, known := slices.BinarySearchFunc(l.values[:l.settled], value, table.Compare); known {
			continue
		}
		l.values = append(l.values, value)
		if c.contents += valueSize + contentsSize(value); len(l.values) > 2*l.settled {
			c.settle(l)
		}
	}
	return nil
}

// settle drops a set's repeats. It works on a copy, since earlier results share the values.
func (c *collector) settle(l *list) {
	if !c.distinct || l.settled == len(l.values) {
		return
	}
	unique := slices.CompactFunc(slices.SortedFunc(slices.Values(l.values), table.Compare), table.Value.Equal)
	c.contents += contentsSize(table.NestedValue(unique...)) - contentsSize(table.NestedValue(l.values...))
	l.values, l.settled = unique, len(unique)
}

func (c *collector) Result(group int) (table.Value, error) {
	c.settle(&c.lists[group])
	return table.NestedValue(c.lists[group].values...), nil
}
