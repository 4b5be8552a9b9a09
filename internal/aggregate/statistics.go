package aggregate

import (
	"math"
	"slices"
	"unsafe"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/lakesql/lakesql/internal/batch"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// spread is a variance or, with root, a standard deviation.
type spread struct{ sample, root bool }

func (s spread) resolve(name string, args []table.Type) (Overload, error) {
	if !castsToDouble(args[0]) {
		return Overload{}, wrongType(name, "a number", args[0])
	}
	double := table.Of(table.Double)
	return Overload{Args: []table.Type{double}, Result: double, New: func() Accumulator { return &welford{spread: s} }}, nil
}

// welford updates a mean and the squares about it, which loses no digits to a large mean.
type welford struct {
	spread
	groups []moments
}

type moments struct{ count, mean, squares float64 }

func (w *welford) Grow(groups int) { w.groups = grown(w.groups, groups) }
func (w *welford) Size() int64     { return int64(cap(w.groups)) * int64(unsafe.Sizeof(moments{})) }

func (w *welford) Add(groups []int32, args []arrow.Array) error {
	values := batch.Values[float64](args[0])
	for row, group := range groups {
		if group >= 0 {
			m := &w.groups[group]
			m.count++
			delta := values[row] - m.mean
			step := delta / m.count
			m.mean += step
			m.squares += float64(delta * (delta - step)) // the conversion forbids a fused multiply-add
		}
	}
	return nil
}

func (w *welford) Result(group int) (table.Value, error) {
	m := w.groups[group]
	if w.sample {
		m.count--
	}
	switch {
	case m.count <= 0:
		return table.Null, nil
	case w.root:
		return table.FloatValue(math.Sqrt(m.squares / m.count)), nil
	default:
		return table.FloatValue(m.squares / m.count), nil
	}
}

// resolvePercentile resolves percentile, or median if there is no fraction.
func resolvePercentile(name string, args []table.Type) (Overload, error) {
	if !castsToDouble(args[0]) {
		return Overload{}, wrongType(name, "a number", args[0])
	}
	double := table.Of(table.Double)
	overload := Overload{Args: []table.Type{double}, Result: double, Options: len(args) - 1, AnyOrder: true}
	if len(args) > 1 {
		fraction := args[1]
		if fraction.Kind == table.Array {
			fraction, overload.Result = fraction.Fields[0].Type, table.ArrayOf(double)
		}
		if !castsToDouble(fraction) {
			return Overload{}, wrongType(name, "a fraction or an array of fractions", args[1])
		}
		overload.Args = append(overload.Args, overload.Result)
	}
	overload.New = func() Accumulator {
		return &percentiles{fractions: []table.Value{table.FloatValue(0.5)}, several: overload.Result.Kind == table.Array}
	}
	return overload, nil
}

type percentiles struct {
	fractions []table.Value
	several   bool
	samples   []sample
	count     int64
}

// sample is one group's values, of which the first sorted are in order.
type sample struct {
	values []float64
	sorted int
}

func (p *percentiles) Grow(groups int) { p.samples = grown(p.samples, groups) }

func (p *percentiles) Size() int64 {
	return int64(cap(p.samples))*int64(unsafe.Sizeof(sample{})) + 8*p.count
}

func (p *percentiles) Add(groups []int32, args []arrow.Array) error {
	if len(args) > 1 && len(groups) > 0 {
		if p.fractions = []table.Value{table.ValueAt(args[1], 0)}; p.several {
			p.fractions = p.fractions[0].Items()
		}
		if slices.ContainsFunc(p.fractions, func(f table.Value) bool { return f.IsNull() || !(f.Float() >= 0 && f.Float() <= 1) }) {
			return fault.New("DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE", "a percentile must be from 0 to 1").WithNext("for the 95th, write 0.95")
		}
	}
	values := batch.Values[float64](args[0])
	for row, group := range groups {
		if group >= 0 {
			p.samples[group].values = append(p.samples[group].values, values[row])
			p.count++
		}
	}
	return nil
}

func (p *percentiles) Result(group int) (table.Value, error) {
	s := &p.samples[group]
	if len(s.values) == 0 || len(p.fractions) == 0 {
		return table.Null, nil
	}
	s.sort()
	results := make([]table.Value, len(p.fractions))
	for i, fraction := range p.fractions {
		results[i] = table.FloatValue(s.at(fraction.Float()))
	}
	if p.several {
		return table.NestedValue(results...), nil
	}
	return results[0], nil
}

func (s *sample) sort() {
	switch last := len(s.values) - 1; {
	case s.sorted == last: // a running frame has grown by one row
		at, _ := slices.BinarySearchFunc(s.values[:last], s.values[last], table.CompareFloats)
		s.values = slices.Insert(s.values[:last], at, s.values[last])
	case s.sorted < last:
		slices.SortFunc(s.values, table.CompareFloats)
	}
	s.sorted = len(s.values)
}

func (s *sample) at(fraction float64) float64 {
	position := float64(float64(len(s.values)-1) * fraction)
	below, above := math.Floor(position), math.Ceil(position)
	low, high := s.values[int(below)], s.values[int(above)]
	if table.CompareFloats(low, high) == 0 {
		return low
	}
	return float64((above-position)*low) + float64((position-below)*high)
}
