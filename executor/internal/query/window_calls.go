package query

import (
	"context"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/lakesql/lakesql/internal/batch"
	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

// sortedRows is whole partitions of a window, in order.
type sortedRows struct {
	rows  arrow.RecordBatch
	order []plan.SortKey
	// partitions and peers give each row's partition, and the rows that tie with it.
	partitions, peers []span
	reserve           func(bytes int64) error
}

func (s *sortedRows) compute(ctx context.Context, call plan.WindowCall) (arrow.Array, error) {
	if rank := ranking(call); rank != nil {
		builder := array.NewBuilder(table.Allocator, call.Overload.Result.Arrow())
		for row, partition := range s.partitions {
			table.AppendValue(builder, rank(int64(row-int(partition.start)), int64(partition.end-partition.start),
				span{s.peers[row].start - partition.start, s.peers[row].end - partition.start}))
		}
		return builder.NewArray(), nil
	}
	args, err := s.arguments(call)
	if err != nil {
		return nil, err
	}
	if call.Name == "lag" || call.Name == "lead" {
		return s.shift(call, args)
	}
	frames, err := s.frames(call)
	if err != nil {
		return nil, err
	}
	for row, frame := range frames {
		frames[row] = span{args.before[frame.start], args.before[frame.end]}
	}
	switch call.Name {
	case "first", "first_value", "any_value":
		return pickFromFrames(args.columns[0], frames, func(frame span) int64 { return int64(frame.start) })
	case "last", "last_value":
		return pickFromFrames(args.columns[0], frames, func(frame span) int64 { return int64(frame.end) - 1 })
	case "nth_value":
		return pickFromFrames(args.columns[0], frames, func(frame span) int64 { return int64(frame.start) + call.N - 1 })
	default:
		return s.accumulate(ctx, call, args.columns, frames)
	}
}

// ranking returns the function of a row's place that a call is, or nil. It is to
// be called for each row in turn, with places counted within a partition of size rows.
func ranking(call plan.WindowCall) func(row, size int64, peers span) table.Value {
	switch call.Name {
	case "row_number":
		return func(row, _ int64, _ span) table.Value { return table.IntValue(row + 1) }
	case "rank":
		return func(_, _ int64, peers span) table.Value { return table.IntValue(int64(peers.start) + 1) }
	case "dense_rank":
		var rank int64
		return func(row, _ int64, peers span) table.Value {
			if row == int64(peers.start) {
				rank = min(rank, row) + 1
			}
			return table.IntValue(rank)
		}
	case "percent_rank":
		return func(_, size int64, peers span) table.Value {
			return table.FloatValue(float64(peers.start) / float64(max(size-1, 1)))
		}
	case "cume_dist":
		return func(_, size int64, peers span) table.Value {
			return table.FloatValue(float64(peers.end) / float64(size))
		}
	case "ntile":
		return func(row, size int64, _ span) table.Value {
			small, larger := size/call.N, size%call.N
			if row < larger*(small+1) {
				return table.IntValue(row/(small+1) + 1)
			}
			return table.IntValue((row-larger)/small + 1)
		}
	default:
		return nil
	}
}

// countedArguments holds a call's arguments for the rows that count for it.
type countedArguments struct {
	columns []arrow.Array
	// before gives for each row, and for the end, how many earlier rows count.
	before []int32
}

func (s *sortedRows) arguments(call plan.WindowCall) (args countedArguments, err error) {
	rows, counted := s.rows, make([]int32, s.rows.NumRows())
	for row := range counted {
		counted[row] = int32(row)
	}
	if call.Filter != nil {
		matches, err := expr.Matches(call.Filter, rows)
		if err != nil {
			return args, err
		}
		counted = batch.Selected(matches)
		if rows, err = batch.Take(rows, counted); err != nil {
			return args, err
		}
	}
	args.columns = make([]arrow.Array, len(call.Args))
	for i, arg := range call.Args {
		if args.columns[i], err = expr.Eval(arg, rows); err != nil {
			return args, err
		}
		if call.IgnoreNulls || !call.Overload.SeesNulls {
			counted = withoutNulls(counted, args.columns[i])
		}
	}
	var kept []int32
	args.before = make([]int32, len(s.partitions)+1)
	for i, row := range counted {
		if row >= 0 {
			kept, args.before[row+1] = append(kept, int32(i)), 1
		}
	}
	for row := range s.partitions {
		args.before[row+1] += args.before[row]
	}
	for i := 0; i < len(args.columns) && len(kept) < len(counted) && err == nil; i++ {
		args.columns[i], err = batch.TakeArray(args.columns[i], kept)
	}
	return args, err
}

// shift computes lag or lead.
func (s *sortedRows) shift(call plan.WindowCall, args countedArguments) (arrow.Array, error) {
	ahead := call.N
	if call.Name == "lag" {
		ahead = -ahead
	}
	refs := make([]batch.Ref, len(s.partitions))
	var beyond []int32
	for row, partition := range s.partitions {
		at := int64(args.before[row]) + ahead
		if ahead > 0 {
			at = int64(args.before[row+1]) + ahead - 1
		}
		switch {
		case ahead == 0 && args.before[row] == args.before[row+1]:
			refs[row].Row = -1 // the row's own NULL
		case at >= int64(args.before[partition.start]) && at < int64(args.before[partition.end]):
			refs[row].Row = int32(at)
		default:
			refs[row], beyond = batch.Ref{Batch: 1, Row: int32(len(beyond))}, append(beyond, int32(row))
		}
	}
	rows, err := batch.Take(s.rows, beyond)
	if err != nil {
		return nil, err
	}
	defaults, err := expr.Eval(call.Default, rows)
	if err != nil {
		return nil, err
	}
	return batch.GatherArray([]arrow.Array{args.columns[0], defaults}, refs)
}

// pickFromFrames takes one value of each frame: NULL if the choice is outside it.
func pickFromFrames(values arrow.Array, frames []span, choose func(span) int64) (arrow.Array, error) {
	indices := make([]int32, len(frames))
	for row, frame := range frames {
		indices[row] = -1
		if at := choose(frame); at >= int64(frame.start) && at < int64(frame.end) {
			indices[row] = int32(at)
		}
	}
	return batch.TakeArray(values, indices)
}
