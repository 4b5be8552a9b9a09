package query

import (
	"context"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/lakesql/lakesql/internal/aggregate"
	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/batch"
	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

// frames returns each row's frame.
func (s *sortedRows) frames(call plan.WindowCall) ([]span, error) {
	start, err := s.edge(call.Start, call.Range, 0)
	if err != nil {
		return nil, err
	}
	end, err := s.edge(call.End, call.Range, 1)
	if err != nil {
		return nil, err
	}
	frames := make([]span, len(s.partitions))
	for row := range frames {
		first := start(row)
		frames[row] = span{first, max(first, end(row))}
	}
	return frames, nil
}

// edge returns where a bound lies, for each row in turn: before the rows that
// it names if past is 0, and after them if 1.
func (s *sortedRows) edge(bound plan.FrameBound, byValue bool, past int) (func(row int) int32, error) {
	switch {
	case bound.Kind == ast.UnboundedPreceding:
		return func(row int) int32 { return s.partitions[row].start }, nil
	case bound.Kind == ast.UnboundedFollowing:
		return func(row int) int32 { return s.partitions[row].end }, nil
	case !byValue:
		return func(row int) int32 {
			return int32(min(max(int64(row+past)+bound.Rows, int64(s.partitions[row].start)), int64(s.partitions[row].end)))
		}, nil
	case bound.Kind == ast.CurrentRow && past == 0:
		return func(row int) int32 { return s.peers[row].start }, nil
	case bound.Kind == ast.CurrentRow:
		return func(row int) int32 { return s.peers[row].end }, nil
	}
	keys, err := expr.Eval(bound.Key, s.rows)
	if err != nil {
		return nil, err
	}
	limits, err := expr.Eval(bound.Limit, s.rows)
	var at int32
	return func(row int) int32 {
		partition, limit := s.partitions[row], table.ValueAt(limits, row)
		at = max(at, partition.start)
		for at < partition.end && compareBy(s.order[0], table.ValueAt(keys, int(at)), limit) < past {
			at++
		}
		return at
	}, err
}

// accumulate computes an aggregate over frames of its arguments. A frame that
// holds the one before costs only its new rows.
func (s *sortedRows) accumulate(ctx context.Context, call plan.WindowCall, args []arrow.Array, frames []span) (arrow.Array, error) {
	// Frames that shrink towards the partition's end grow when taken backwards.
	backwards := call.Overload.AnyOrder && call.End.Kind == ast.UnboundedFollowing && call.Start.Kind != ast.UnboundedPreceding
	rows := slices.All(frames)
	if backwards {
		rows = slices.Backward(frames)
	}
	state := &frameState{overload: call.Overload, args: args, groups: make([]int32, len(frames))}
	results, indices := array.NewBuilder(table.Allocator, call.Overload.Result.Arrow()), make([]int32, len(frames))
	for row, frame := range rows {
		if state.accumulator == nil || frame != state.covered {
			value, err := state.moveTo(frame, backwards)
			if err == nil {
				err = ctx.Err()
			}
			if size := int64(len(value.Str()) + 8*len(value.Items())); err == nil && size > 0 {
				err = s.reserve(size)
			}
			if err != nil {
				return nil, err
			}
			table.AppendValue(results, value)
		}
		indices[row] = int32(results.Len() - 1)
	}
	distinct := results.NewArray()
	// A value that many rows share, such as a whole partition's array, is copied for each.
	if err := s.reserve(batch.ArraySize(distinct) / int64(distinct.Len()) * int64(len(frames))); err != nil {
		return nil, err
	}
	return batch.TakeArray(distinct, indices)
}

// frameState is an aggregate's state over the rows that it has covered.
type frameState struct {
	overload aggregate.Overload
	args     []arrow.Array
	// groups is all zeros.
	groups      []int32
	accumulator aggregate.Accumulator
	covered     span
}

func (f *frameState) moveTo(frame span, backwards bool) (table.Value, error) {
	added := frame
	switch {
	case f.accumulator != nil && frame.start == f.covered.start && frame.end > f.covered.end:
		added.start = f.covered.end
	case f.accumulator != nil && backwards && frame.end == f.covered.end && frame.start < f.covered.start:
		added.end = f.covered.start
	default:
		f.accumulator = f.overload.New()
		f.accumulator.Grow(1)
	}
	if f.covered = frame; added.end > added.start {
		args := make([]arrow.Array, len(f.args))
		for i, arg := range f.args {
			args[i] = array.NewSlice(arg, int64(added.start), int64(added.end))
		}
		if err := f.accumulator.Add(f.groups[added.start:added.end], args); err != nil {
			return table.Null, err
		}
	}
	return f.accumulator.Result(0)
}
