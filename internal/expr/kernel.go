package expr

import (
	"errors"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/lakesql/lakesql/internal/table"
)

// kernel computes a call's result for every row of a frame.
type kernel func(f frame) (arrow.Array, error)

// frame is a call with its arguments evaluated.
type frame struct {
	*call
	args   []vector
	rows   int
	active mask
}

// errNull is returned for a row whose result is NULL.
var errNull = errors.New("the result is NULL")

// present marks the active rows in which no argument is NULL.
func (f frame) present() mask {
	valid := f.active.and(f.active)
	for _, arg := range f.args {
		valid = valid.and(arg.valid(f.rows))
	}
	return valid
}

// fill computes the valid rows, and leaves the others NULL.
func fill[R any](f frame, out codec[R], valid mask, compute func(row int) (R, error)) (arrow.Array, error) {
	cells := make([]R, f.rows)
	for row := range valid.rows() {
		switch cell, err := compute(row); {
		case err == nil:
			cells[row] = cell
		case f.try || errors.Is(err, errNull):
			valid.remove(row)
		default:
			return nil, err
		}
	}
	return out.write(f.result, cells, valid)
}

// unary makes a kernel of a typed function. NULL gives NULL.
func unary[A, R any](in codec[A], out codec[R], compute func(A) (R, error)) kernel {
	return func(f frame) (arrow.Array, error) {
		a, spread := in.read(f.args[0].array), f.args[0].spread()
		return fill(f, out, f.present(), func(row int) (R, error) { return compute(a[row&spread]) })
	}
}

// binary makes a kernel of a typed function. Any NULL gives NULL.
func binary[A, B, R any](left codec[A], right codec[B], out codec[R], compute func(A, B) (R, error)) kernel {
	return func(f frame) (arrow.Array, error) {
		a, b := left.read(f.args[0].array), right.read(f.args[1].array)
		sa, sb := f.args[0].spread(), f.args[1].spread()
		return fill(f, out, f.present(), func(row int) (R, error) { return compute(a[row&sa], b[row&sb]) })
	}
}

// ternary makes a kernel of a typed function. Any NULL gives NULL.
func ternary[A, B, C, R any](first codec[A], second codec[B], third codec[C], out codec[R], compute func(A, B, C) (R, error)) kernel {
	return func(f frame) (arrow.Array, error) {
		a, b, c := first.read(f.args[0].array), second.read(f.args[1].array), third.read(f.args[2].array)
		sa, sb, sc := f.args[0].spread(), f.args[1].spread(), f.args[2].spread()
		return fill(f, out, f.present(), func(row int) (R, error) { return compute(a[row&sa], b[row&sb], c[row&sc]) })
	}
}

// rowFunc computes one row from its arguments, and must not keep the slice.
type rowFunc func(args []table.Value) (table.Value, error)

// perRow is the easy and slow way to a kernel, for any types. It sees NULLs.
func perRow(compute rowFunc) kernel {
	return func(f frame) (arrow.Array, error) {
		args := make([]table.Value, len(f.args))
		return fill(f, values, f.active.and(f.active), func(row int) (table.Value, error) {
			for i, arg := range f.args {
				if !arg.constant || args[i].IsNull() {
					args[i] = table.ValueAt(arg.array, row&arg.spread())
				}
			}
			return compute(args)
		})
	}
}

// strictPerRow is perRow where any NULL gives NULL.
func strictPerRow(compute rowFunc) kernel {
	return func(f frame) (arrow.Array, error) {
		f.active = f.present()
		return perRow(compute)(f)
	}
}

// total adapts a function that cannot fail.
func total[A, R any](compute func(A) R) func(A) (R, error) {
	return func(a A) (R, error) { return compute(a), nil }
}
