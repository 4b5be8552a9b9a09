package query

import (
	"math"
	"slices"

	"github.com/lakesql/lakesql/internal/aggregate"
	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/bind"
	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

// picksValue reports whether an aggregate takes the value of one row, and so can IGNORE NULLS.
func picksValue(name string) bool {
	return slices.Contains([]string{"any_value", "first", "first_value", "last", "last_value"}, name)
}

func unsupportedSyntax(call *ast.Call, syntax string) error {
	return fault.New("INVALID_SQL_SYNTAX.FUNCTION_WITH_UNSUPPORTED_SYNTAX", "%s takes no %s", call.Name, syntax).At(call.Pos).WithNext("leave it out")
}

// withNullsOption turns an aggregate's IGNORE NULLS into its second argument.
func withNullsOption(call *ast.Call, args []expr.Expr) ([]expr.Expr, error) {
	switch {
	case call.Nulls == "":
		return args, nil
	case !picksValue(call.Name) || len(args) != 1:
		return nil, unsupportedSyntax(call, string(call.Nulls)+" here")
	default:
		return append(args, expr.Literal(table.BoolValue(call.Nulls == ast.IgnoreNulls), table.Of(table.Boolean))), nil
	}
}

// checkOptions makes sure that the arguments which set an aggregate up are constants.
func checkOptions(call plan.AggregateCall) error {
	for _, option := range call.Args[len(call.Args)-call.Overload.Options:] {
		if value, constant := expr.AsLiteral(option); !constant || value.IsNull() {
			return fault.New("DATATYPE_MISMATCH.NON_FOLDABLE_INPUT", "the last argument of %s must be a constant that is not NULL", call.Name).At(call.Position)
		}
	}
	return nil
}

// bindWindowFunction binds the call before OVER.
func (s *selection) bindWindowFunction(w *windowCall, binder bind.Binder, source *ast.Call, window ast.Window) (err error) {
	function, needsOver := aggregate.FindWindow(source.Name)
	switch {
	case !needsOver && !isAggregate(source):
		if err := checkFunctionName(source); err != nil {
			return err
		}
		return fault.New("UNSUPPORTED_EXPR_FOR_WINDOW", "%s is neither an aggregate nor a window function, so it takes no OVER", source.Name).
			WithNext("put OVER right after the aggregate or window function")
	case source.Distinct:
		return fault.New("DISTINCT_WINDOW_FUNCTION_UNSUPPORTED", "DISTINCT cannot be used with OVER").
			WithNext("to count distinct values, use size(collect_set(x) OVER (…))")
	case !needsOver:
		if w.AggregateCall, err = s.bindCall(source, binder, binder); err == nil && picksValue(w.Name) && len(w.Args) > 1 {
			ignore, _ := expr.AsLiteral(w.Args[1])
			w.IgnoreNulls = ignore.Bool()
		}
		return err
	case source.Filter != nil:
		return unsupportedSyntax(source, "FILTER")
	case len(window.OrderBy) == 0:
		return fault.New("WINDOW_FUNCTION_FRAME_NOT_ORDERED", "%s needs an ordered window", source.Name).WithNext("add ORDER BY inside OVER (…)")
	case window.Frame != nil && source.Name != "nth_value" && !isRankingFrame(source.Name, window.Frame):
		return fault.New("WINDOW_FUNCTION_AND_FRAME_MISMATCH", "%s cannot be given this frame", source.Name).WithNext("leave ROWS or RANGE out of its window")
	}
	if err := function.CheckCount(len(source.Args)); err != nil {
		return err
	}
	w.Name, w.Position, w.IgnoreNulls = source.Name, source.Pos, source.Nulls == ast.IgnoreNulls
	if w.Name == "lag" || w.Name == "lead" || w.Name == "nth_value" {
		return s.bindOffsetFunction(w, binder, source)
	}
	return s.bindRanking(w, source)
}

// isRankingFrame reports whether a frame is the one that a ranking function has anyway.
func isRankingFrame(name string, frame *ast.Frame) bool {
	return name != "lag" && name != "lead" && frame.Range == (name == "cume_dist") &&
		frame.Start.Kind == ast.UnboundedPreceding && frame.End.Kind == ast.CurrentRow
}

func (s *selection) bindRanking(w *windowCall, source *ast.Call) (err error) {
	if source.Nulls != "" {
		return unsupportedSyntax(source, string(source.Nulls))
	}
	w.Overload.Result = table.Of(table.Integer)
	switch w.Name {
	case "percent_rank", "cume_dist":
		w.Overload.Result = table.Of(table.Double)
	case "ntile":
		w.N, err = s.windowCount(source, 0, 1)
	}
	return err
}

// bindOffsetFunction binds lag, lead or nth_value.
func (s *selection) bindOffsetFunction(w *windowCall, binder bind.Binder, source *ast.Call) error {
	value, err := binder.Bind(source.Args[0])
	if err != nil {
		return err
	}
	w.Args, w.N, w.Default = []expr.Expr{value}, 1, expr.Literal(table.Null, value.Type())
	w.Overload = aggregate.Overload{Result: value.Type(), SeesNulls: true}
	least := int64(math.MinInt32)
	if w.Name == "nth_value" {
		least = 1
	}
	if len(source.Args) > 1 {
		if w.N, err = s.windowCount(source, 1, least); err != nil {
			return err
		}
	}
	if len(source.Args) > 2 {
		if w.Default, err = binder.Bind(source.Args[2]); err != nil {
			return err
		}
		w.Default, err = expr.Cast(s.Env, source.Args[2].Position(), w.Default, value.Type())
	}
	return err
}

// windowCount evaluates an argument that must be a constant int.
func (s *selection) windowCount(call *ast.Call, index int, least int64) (int64, error) {
	arg := call.Args[index]
	invalid := func(cause, wanted string) (int64, error) {
		return 0, fault.New("DATATYPE_MISMATCH."+cause, "this argument of %s must be %s", call.Name, wanted).At(arg.Position()).
			WithNext("give a whole number, such as 2")
	}
	if bind.Contains(arg, isColumnRef) {
		return invalid("NON_FOLDABLE_INPUT", "a constant")
	}
	switch value, valueType, err := bind.Constant(s.Env, arg); {
	case err != nil:
		return 0, err
	case !valueType.Kind.Integral() || value.IsNull() || value.Int() > math.MaxInt32 || value.Int() < math.MinInt32:
		return invalid("UNEXPECTED_INPUT_TYPE", "an int")
	case value.Int() < least:
		return invalid("VALUE_OUT_OF_RANGE", "positive")
	default:
		return value.Int(), nil
	}
}
