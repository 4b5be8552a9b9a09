package query

import (
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/aggregate"
	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/bind"
	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
)

// firstWindowColumn+i stands for a selection's window call i until that is computed.
const firstWindowColumn = 1 << 26

// windowing collects a selection's window calls as they are met.
type windowing struct {
	named   []ast.NamedWindow
	calls   []*windowCall
	qualify plan.Condition
}

type windowCall struct {
	plan.WindowCall
	// keys are those of PARTITION BY, then those of ORDER BY.
	keys          []windowKey
	partitionKeys int
	// placed is the call's column, once it is computed.
	placed *int
}

type windowKey struct {
	value                  expr.Expr
	name                   string
	descending, nullsFirst bool
}

func (w *windowCall) sortsLike(other *windowCall) bool {
	return w.partitionKeys == other.partitionKeys && slices.EqualFunc(w.keys, other.keys, func(a, b windowKey) bool {
		return a.descending == b.descending && a.nullsFirst == b.nullsFirst && expr.Equal(a.value, b.value)
	})
}

func (w *windowCall) sameAs(other *windowCall) bool {
	return w.Column == other.Column && w.IgnoreNulls == other.IgnoreNulls && w.sortsLike(other) &&
		slices.EqualFunc(w.Exprs(), other.Exprs(), func(a, b *expr.Expr) bool {
			return *a == nil && *b == nil || *a != nil && *b != nil && expr.Equal(*a, *b)
		})
}

// callAt returns the call that a column stands for, or nil.
func (w *windowing) callAt(column int) *windowCall {
	if i := column - firstWindowColumn; i >= 0 && i < len(w.calls) {
		return w.calls[i]
	}
	return nil
}

// restate points an expression to the columns in which its window calls were computed.
func (w *windowing) restate(e expr.Expr) expr.Expr {
	return expr.Remap(e, func(column int) int {
		if call := w.callAt(column); call != nil {
			return *call.placed
		}
		return column
	})
}

// usesWindow reports whether e holds a window call, itself or in an item that it names.
func (s *selection) usesWindow(e expr.Expr) bool {
	return slices.ContainsFunc(expr.Columns(e), func(column int) bool {
		i := column - firstItemColumn
		return s.windows.callAt(column) != nil || i >= 0 && i < len(s.items) && s.usesWindow(s.items[i].bound)
	})
}

// definition follows a window's name, if it has one.
func (w *windowing) definition(window ast.Window) (ast.Window, error) {
	for hops := 0; window.Name != ""; hops++ {
		named := func(candidate ast.NamedWindow) bool { return strings.EqualFold(candidate.Name, window.Name) }
		switch i := slices.IndexFunc(w.named, named); {
		case i < 0 || hops > len(w.named):
			return window, fault.New("MISSING_WINDOW_SPECIFICATION", "the window %s is not defined", window.Name).At(window.Pos).
				WithNext("add WINDOW %s AS (…) after FROM, WHERE, GROUP BY and HAVING", window.Name)
		case slices.ContainsFunc(w.named[i+1:], named):
			return window, fault.New("INVALID_SQL_SYNTAX.REPETITIVE_WINDOW_DEFINITION", "the window %s is defined twice", window.Name).At(w.named[i].Pos).
				WithNext("rename one of them")
		default:
			window = w.named[i].Window
		}
	}
	return window, nil
}

// withWindows returns a binder like base that also takes calls with OVER.
func (s *selection) withWindows(base bind.Binder) bind.Binder {
	binder := base
	binder.Intercept = func(e ast.Expr) (expr.Expr, error) {
		over, ok := e.(*ast.Over)
		if !ok {
			return base.Intercept(e)
		}
		column, err := s.addWindow(base, over)
		return column, fault.Locate(err, over.Pos)
	}
	return binder
}

// addWindow returns the column of a call with OVER, adding it unless it was met before.
func (s *selection) addWindow(binder bind.Binder, over *ast.Over) (expr.Expr, error) {
	window, err := s.windows.definition(over.Window)
	if err != nil {
		return nil, err
	}
	w := &windowCall{partitionKeys: len(window.PartitionBy)}
	w.Column = s.input.scope.Name(&ast.Over{Call: over.Call, Window: window})
	var keys []ast.SortItem
	for _, key := range window.PartitionBy {
		keys = append(keys, ast.SortItem{Expr: key, NullsFirst: true})
	}
	var parts []*expr.Expr
	for _, key := range append(keys, window.OrderBy...) {
		value, err := binder.Bind(key.Expr)
		if err != nil {
			return nil, err
		}
		if !aggregate.Orderable(value.Type()) {
			return nil, fault.New("DATATYPE_MISMATCH.INVALID_ORDERING_TYPE", "values of type %s have no order", value.Type()).
				At(key.Expr.Position()).WithNext("use a part of the value, or CAST it to STRING")
		}
		w.keys, parts = append(w.keys, windowKey{value, s.input.scope.Name(key.Expr), key.Descending, key.NullsFirst}), append(parts, &value)
	}
	if err := s.bindWindowFunction(w, binder, over.Call, window); err != nil {
		return nil, err
	}
	if err := s.bindFrame(w, window.Frame); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(append(parts, w.Exprs()...), func(e *expr.Expr) bool { return s.usesWindow(*e) }) {
		return nil, fault.New("UNSUPPORTED_FEATURE.LATERAL_COLUMN_ALIAS_IN_WINDOW", "a window function cannot use the result of another").
			WithNext("compute the first in a subquery in FROM")
	}
	index := slices.IndexFunc(s.windows.calls, w.sameAs)
	if index < 0 {
		index, s.windows.calls = len(s.windows.calls), append(s.windows.calls, w)
	}
	return expr.Column(firstWindowColumn+index, w.Overload.Result), nil
}

// bindQualify binds QUALIFY, once HAVING, which comes before the windows, is bound.
func (s *selection) bindQualify(body *ast.Select, having expr.Expr) (err error) {
	if s.usesWindow(having) {
		return fault.New("WINDOW_FUNCTION_NOT_ALLOWED_IN_CLAUSE", "a window function cannot be used in HAVING").At(body.Having.Position()).
			WithNext("filter by its result with QUALIFY")
	}
	if body.Qualify == nil {
		return nil
	}
	binder := s.baseBinder(func(ref *ast.ColumnRef) (int, error) { return s.itemUnlessColumn(ref, s.items) })
	s.windows.qualify.Text = s.input.scope.Name(body.Qualify)
	if s.windows.qualify.Expr, err = binder.Condition(body.Qualify); err == nil && len(s.windows.calls) == 0 {
		err = fault.New("QUALIFY_REQUIRES_WINDOW_FUNCTION", "QUALIFY needs a window function, in it or in the select list").
			At(body.Qualify.Position()).WithNext("filter with WHERE or HAVING")
	}
	return err
}

// placeWindows computes every window call, with one sort for those that can share it, and applies QUALIFY.
func (s *selection) placeWindows() {
	for _, first := range s.windows.calls {
		if first.placed != nil {
			continue
		}
		window := &plan.Window{PartitionKeys: first.partitionKeys}
		for _, key := range first.keys {
			value := s.place(key.value)
			column, ok := expr.AsColumn(value)
			if !ok {
				column, s.operator = len(s.operator.Schema()), extend(s.operator, key.name, value)
			}
			window.Keys = append(window.Keys, plan.SortKey{Column: column, Descending: key.descending, NullsFirst: key.nullsFirst})
		}
		sharing := slices.DeleteFunc(slices.Clone(s.windows.calls), func(w *windowCall) bool { return w != first && (w.placed != nil || !w.sortsLike(first)) })
		for _, w := range sharing {
			for _, e := range w.Exprs() {
				if *e != nil {
					*e = s.place(*e)
				}
			}
			window.Calls = append(window.Calls, w.WindowCall)
		}
		for i, w := range sharing {
			w.placed = new(len(s.operator.Schema()) + i)
		}
		window.Input, s.operator = s.operator, window
	}
	if qualify := s.windows.qualify; qualify.Expr != nil {
		qualify.Expr = s.place(qualify.Expr)
		s.operator = &plan.Filter{Input: s.operator, Where: qualify}
	}
}

func narrowWindow(window *plan.Window, needed []int) (plan.Operator, []int) {
	width := len(window.Input.Schema())
	split, _ := slices.BinarySearch(needed, width)
	fromInput := slices.Clone(needed[:split])
	if split == len(needed) {
		return narrow(window.Input, fromInput)
	}
	var calls []plan.WindowCall
	for _, column := range needed[split:] {
		calls = append(calls, window.Calls[column-width])
	}
	var exprs []*expr.Expr
	for i := range calls {
		exprs = append(exprs, calls[i].Exprs()...)
	}
	for _, e := range exprs {
		fromInput = append(fromInput, expr.Columns(*e)...)
	}
	for _, key := range window.Keys {
		fromInput = append(fromInput, key.Column)
	}
	input, kept := narrow(window.Input, union(fromInput, nil))
	restate(kept, exprs...)
	for i, key := range window.Keys {
		window.Keys[i].Column = slices.Index(kept, key.Column)
	}
	window.Input, window.Calls = input, calls
	return window, slices.Concat(kept, needed[split:])
}
