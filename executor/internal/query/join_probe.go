package query

import (
	"context"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/lakesql/lakesql/internal/batch"
	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

// probe is one streamed batch on its way through a join.
type probe struct {
	*joiner
	rows arrow.RecordBatch
	// partners holds each row's first partner so far, or noRow.
	partners []int32
}

func (p *probe) run(ctx context.Context, starts []int32) error {
	if err := p.match(ctx, p.byKeys, starts, p.On.Expr); err != nil {
		return err
	}
	var chosen []int32
	switch {
	case p.Kind == plan.MarkJoin:
		return p.mark(ctx)
	case p.Kind == plan.OnlyJoin || p.Kind == plan.FirstJoin:
		for row := range int32(len(starts)) {
			chosen = append(chosen, row)
		}
		return p.emitPairs(p.rows, chosen, p.partners)
	case p.keepsUnmatched(!p.HoldLeft) || p.filters() && !p.HoldLeft:
		for row, partner := range p.partners {
			if (partner != noRow) == (p.Kind == plan.SemiJoin) {
				chosen = append(chosen, int32(row))
			}
		}
		return p.emitPairs(p.rows, chosen, slices.Repeat([]int32{noRow}, len(chosen)))
	}
	return nil
}

// match walks each row's chain, and tests the pairs a batch at a time.
func (p *probe) match(ctx context.Context, chains *joinTable, starts []int32, condition expr.Expr) error {
	oneIsEnough := p.Kind == plan.MarkJoin || p.Kind == plan.FirstJoin || p.filters() && !p.HoldLeft
	marksHeld := p.filters() && p.HoldLeft
	var streamed, held []int32
	for row, partner := range starts {
		for ; partner != noRow && (!oneIsEnough || p.partners[row] == noRow); partner = chains.next[partner] {
			if marksHeld && condition == nil && partner == starts[row] && p.matched[partner] {
				break // an earlier row has matched the whole chain
			}
			if condition == nil && (oneIsEnough || marksHeld) {
				p.partners[row], p.matched[partner] = partner, true
				continue
			}
			if streamed, held = append(streamed, int32(row)), append(held, partner); len(held) == batchRows {
				if err := p.test(ctx, streamed, held, condition); err != nil {
					return err
				}
				streamed, held = streamed[:0], held[:0]
			}
		}
	}
	return p.test(ctx, streamed, held, condition)
}

// test records the pairs that meet the condition, and gives them if the join is of pairs.
func (p *probe) test(ctx context.Context, streamed, held []int32, condition expr.Expr) error {
	if err := ctx.Err(); err != nil || len(held) == 0 {
		return err
	}
	if condition != nil {
		pairs, err := p.pairs(p.rows, streamed, held)
		if err != nil {
			return err
		}
		matches, err := expr.Matches(condition, pairs)
		if err != nil {
			return err
		}
		kept := batch.Selected(matches)
		for i, at := range kept {
			streamed[i], held[i] = streamed[at], held[at]
		}
		streamed, held = streamed[:len(kept)], held[:len(kept)]
	}
	for i, row := range streamed {
		p.matched[held[i]] = true
		if p.partners[row] == noRow {
			p.partners[row] = held[i]
		} else if p.Kind == plan.OnlyJoin {
			return fault.New("SCALAR_SUBQUERY_TOO_MANY_ROWS", "a subquery that stands for one value gave more than one row").At(p.Position).
				WithNext("aggregate its rows, as with max, or test them with IN or EXISTS")
		}
	}
	switch p.Kind {
	case plan.InnerJoin, plan.LeftJoin, plan.RightJoin, plan.FullJoin:
		return p.emitPairs(p.rows, streamed, held)
	default:
		return nil
	}
}

// mark gives the rows with whether each has a partner.
func (p *probe) mark(ctx context.Context) error {
	sure := slices.Clone(p.partners)
	if len(p.In) > 0 {
		if err := p.matchUndecided(ctx); err != nil {
			return err
		}
	}
	marks := array.NewBooleanBuilder(table.Allocator)
	for row, partner := range p.partners {
		if sure[row] == noRow && partner != noRow {
			marks.AppendNull()
		} else {
			marks.Append(partner != noRow)
		}
	}
	return p.emitColumns(append(slices.Clip(p.rows.Columns()), marks.NewArray()), len(sure))
}

// matchUndecided looks further for the rows without a partner, among the pairs with a NULL on either side of IN.
func (p *probe) matchUndecided(ctx context.Context) error {
	condition := expr.And(append(expr.Conjuncts(p.On.Expr), expr.Conjuncts(p.Undecided)...)...)
	values, _ := sidesOf(p.In)
	nulls, err := anyNull(values, p.rows)
	if err != nil {
		return err
	}
	for _, chains := range []*joinTable{p.withNull, p.all} {
		starts, err := chains.find(p.rows)
		if err != nil {
			return err
		}
		for row, null := range nulls {
			if null != (chains == p.all) {
				starts[row] = noRow
			}
		}
		if err := p.match(ctx, chains, starts, condition); err != nil {
			return err
		}
	}
	return nil
}
