package completion

import (
	"context"
	"fmt"
	"time"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/engine"
	"github.com/lakesql/lakesql/internal/fault"
)

// lookups runs questions one after another, away from the prompt, and keeps their answers.
type lookups struct {
	ctx    context.Context
	cancel context.CancelFunc
	// last is closed when the latest question has its answer.
	last   <-chan struct{}
	lists  map[string]*answer[[]string]
	tables map[string]*answer[engine.TableNames]
}

type answer[T any] struct {
	done  chan struct{}
	value T
}

// newLookups starts no question before after is closed. It may be nil.
func newLookups(after <-chan struct{}) *lookups {
	if after == nil {
		closed := make(chan struct{})
		close(closed)
		after = closed
	}
	ctx, cancel := context.WithCancel(context.Background())
	return &lookups{ctx: ctx, cancel: cancel, last: after, lists: map[string]*answer[[]string]{}, tables: map[string]*answer[engine.TableNames]{}}
}

// await returns the answer to a question, or nothing if that fails or is late.
// A failure is for the statement to report, when it runs.
func await[T any](p *proposal, answers map[string]*answer[T], question string, find func(context.Context) (T, error)) (none T) {
	found, asked := answers[question]
	if !asked {
		ctx, earlier := p.lookups.ctx, p.lookups.last
		found = &answer[T]{done: make(chan struct{})}
		answers[question], p.lookups.last = found, found.done
		go func() {
			defer close(found.done)
			if <-earlier; ctx.Err() == nil {
				_ = fault.Guard(func() (err error) {
					found.value, err = find(ctx)
					return err
				})()
			}
		}()
	}
	select {
	case <-found.done:
		return found.value
	case <-time.After(time.Until(p.deadline)):
		p.late = true
		return none
	}
}

func (p *proposal) list(what string, within []string, find func(context.Context, []string) ([]string, error)) []string {
	return await(p, p.lookups.lists, fmt.Sprintf("%s %q", what, within), func(ctx context.Context) ([]string, error) { return find(ctx, within) })
}

func (p *proposal) catalogNames() []string {
	return await(p, p.lookups.lists, "catalogs", p.names.Catalogs)
}

func (p *proposal) tagNames(name ast.TableName) []string {
	return await(p, p.lookups.lists, "tags "+name.String(), func(ctx context.Context) ([]string, error) { return p.names.Tags(ctx, name) })
}

func (p *proposal) namesIn(name ast.TableName) engine.TableNames {
	return await(p, p.lookups.tables, name.String(), func(ctx context.Context) (engine.TableNames, error) { return p.names.Table(ctx, name) })
}
