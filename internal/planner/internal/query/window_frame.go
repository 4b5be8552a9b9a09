package query

import (
	"math"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/bind"
	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

// bindFrame gives a call its frame, which by default ends with the current row's ties.
func (s *selection) bindFrame(w *windowCall, frame *ast.Frame) (err error) {
	if frame == nil {
		w.Range, w.Start.Kind, w.End.Kind = true, ast.UnboundedPreceding, ast.CurrentRow
		return nil
	}
	whole := frame.Start.Kind == ast.UnboundedPreceding && frame.End.Kind == ast.UnboundedFollowing
	if w.Range = frame.Range; frame.Range && !whole && len(w.keys) == w.partitionKeys {
		return fault.New("DATATYPE_MISMATCH.RANGE_FRAME_WITHOUT_ORDER", "a RANGE frame needs an order").At(frame.Pos).WithNext("add ORDER BY to the window")
	}
	var startOffset, endOffset table.Value
	if w.Start, startOffset, err = s.bindBound(w, frame.Start); err != nil {
		return fault.Locate(err, frame.Pos)
	}
	if w.End, endOffset, err = s.bindBound(w, frame.End); err != nil {
		return fault.Locate(err, frame.Pos)
	}
	switch {
	case w.Start.Kind == ast.UnboundedFollowing || w.End.Kind == ast.UnboundedPreceding:
		return fault.New("DATATYPE_MISMATCH.SPECIFIED_WINDOW_FRAME_INVALID_BOUND", "the frame starts after it ends").At(frame.Pos).WithNext("swap its bounds")
	case !startOffset.IsNull() && !endOffset.IsNull() && table.Compare(startOffset, endOffset) > 0:
		return fault.New("DATATYPE_MISMATCH.SPECIFIED_WINDOW_FRAME_WRONG_COMPARISON", "the frame starts after it ends").At(frame.Pos).WithNext("swap its bounds")
	}
	return nil
}

// bindBound also returns how far ahead the bound lies, or NULL if it has no offset.
func (s *selection) bindBound(w *windowCall, source ast.Bound) (bound plan.FrameBound, ahead table.Value, err error) {
	if bound.Kind = source.Kind; source.Offset == nil {
		return bound, table.Null, nil
	}
	pos := source.Offset.Position()
	offset, err := bind.Binder{Env: s.Env}.Bind(source.Offset)
	if value, constant := expr.AsLiteral(offset); err != nil || !constant || value.IsNull() {
		return bound, ahead, fault.New("DATATYPE_MISMATCH.SPECIFIED_WINDOW_FRAME_WITHOUT_FOLDABLE", "the bound of a frame must be a constant that is not NULL").
			At(pos).WithCause(err).WithNext("write it as in 3 PRECEDING")
	}
	if w.Range {
		if offset, err = s.rangeOffset(w, offset, pos); err != nil {
			return bound, ahead, err
		}
	}
	if source.Kind == ast.Preceding {
		if offset, err = expr.Unary(s.Env, pos, ast.Minus, offset); err != nil {
			return bound, ahead, err
		}
	}
	if ahead, err = expr.EvalRow(offset, nil); err != nil {
		return bound, ahead, err
	}
	if w.Range {
		bound.Key, bound.Limit, err = s.rangeLimit(w.keys[w.partitionKeys], offset, pos)
		return bound, ahead, err
	}
	if bound.Rows = ahead.Int(); !offset.Type().Kind.Integral() || bound.Rows > math.MaxInt32 || bound.Rows < math.MinInt32 {
		err = fault.New("DATATYPE_MISMATCH.SPECIFIED_WINDOW_FRAME_UNACCEPTED_TYPE", "the bound of a ROWS frame must be an int").At(pos).
			WithNext("give a whole number of rows, or use RANGE")
	}
	return bound, ahead, err
}

// rangeOffset checks an offset against the window's order. A number takes the type of its key.
func (s *selection) rangeOffset(w *windowCall, offset expr.Expr, pos fault.Position) (expr.Expr, error) {
	if len(w.keys) > w.partitionKeys+1 {
		return nil, fault.New("DATATYPE_MISMATCH.RANGE_FRAME_MULTI_ORDER", "a RANGE frame with an offset needs exactly one key of order").At(pos).
			WithNext("order by one expression, or use ROWS")
	}
	keyType, kind := w.keys[w.partitionKeys].value.Type(), offset.Type().Kind
	key, interval := keyType.Kind, kind == table.DayTimeInterval || kind == table.YearMonthInterval
	switch {
	case key.Numeric() && kind.Numeric():
		return expr.Cast(s.Env, pos, offset, keyType)
	case key == table.Date && kind.Integral():
		return expr.Cast(s.Env, pos, offset, table.Of(table.Integer))
	case interval && (key == kind || key == table.Date || key == table.Timestamp || key == table.TimestampNTZ):
		return offset, nil
	case key == table.String:
		return nil, fault.New("DATATYPE_MISMATCH.SPECIFIED_WINDOW_FRAME_UNACCEPTED_TYPE", "a RANGE frame over strings cannot have an offset").
			At(pos).WithNext("CAST the key to a number or a time, or use ROWS")
	default:
		return nil, fault.New("DATATYPE_MISMATCH.RANGE_FRAME_INVALID_TYPE", "a RANGE frame over %s cannot have an offset of type %s", keyType, offset.Type()).
			At(pos).WithNext("use a number with numbers, and an INTERVAL with times")
	}
}

// rangeLimit returns a key, and the key moved ahead in its order by an offset, in one type.
func (s *selection) rangeLimit(order windowKey, offset expr.Expr, pos fault.Position) (key, limit expr.Expr, err error) {
	direction := ast.Plus
	if order.descending {
		direction = ast.Minus
	}
	if limit, err = expr.Binary(s.Env, pos, direction, order.value, offset); err != nil {
		return nil, nil, err
	}
	key, err = expr.Cast(s.Env, pos, order.value, limit.Type())
	return key, limit, err
}
