package query

import (
	"context"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
)

// namedQuery is a query of a WITH clause. It is planned anew for each use.
type namedQuery struct {
	ast.CTE
	// earlier leads through the names that it can see.
	earlier *namedQuery
	used    bool
}

// maxNamedUses bounds a statement's uses of named queries, which can double with each name.
const maxNamedUses = 10_000

// with plans a query that has a WITH clause.
func (p *planner) with(ctx context.Context, query *ast.Query) (relation, error) {
	before := p.named
	defer func() { p.named = before }()
	for i, cte := range query.With {
		if slices.ContainsFunc(query.With[:i], func(other ast.CTE) bool { return strings.EqualFold(other.Alias.Name, cte.Alias.Name) }) {
			return relation{}, fault.New("DUPLICATED_CTE_NAMES", "WITH defines %s twice", cte.Alias.Name).At(cte.Pos).WithNext("rename one of the two")
		}
		p.named = &namedQuery{CTE: cte, earlier: p.named}
	}
	body := *query
	body.With = nil
	result, err := p.query(ctx, &body)
	// A mistake in a query that nothing uses is still a mistake.
	for named := p.named; err == nil && named != before; named = named.earlier {
		if !named.used {
			_, err = p.expandNamed(ctx, named)
		}
	}
	return result, err
}

// findNamed returns the innermost query of that name, or nil.
func (p *planner) findNamed(name ast.TableName) *namedQuery {
	for named := p.named; named != nil && len(name.Parts) == 1; named = named.earlier {
		if strings.EqualFold(named.Alias.Name, name.Parts[0]) {
			return named
		}
	}
	return nil
}

func (p *planner) useNamed(ctx context.Context, named *namedQuery, ref *ast.TableRef) (relation, error) {
	if ref.AsOf != nil {
		return relation{}, fault.New("UNSUPPORTED_FEATURE.TIME_TRAVEL", "%s is a query of the WITH clause, and has no versions", ref.Table).
			At(ref.AsOf.Pos).WithNext("put AS OF on the tables inside it")
	}
	if p.namedUses++; p.namedUses > maxNamedUses {
		return relation{}, fault.New("STATEMENT_TOO_COMPLEX", "the queries of WITH are used more than %d times in all", maxNamedUses).
			At(ref.Pos).WithNext("store one of them with CREATE TABLE … AS")
	}
	result, err := p.expandNamed(ctx, named)
	if err != nil || ref.Alias.Name == "" {
		return result, err
	}
	return aliased(result, ref.Alias, "ASSIGNMENT_ARITY_MISMATCH", ref.Pos)
}

func (p *planner) expandNamed(ctx context.Context, named *namedQuery) (relation, error) {
	visible := p.named
	defer func() { p.named = visible }()
	p.named, named.used = named.earlier, true
	// It sees the columns of no query around its use.
	enclosing := p.enclosing
	defer func() { p.enclosing = enclosing }()
	p.enclosing = nil
	result, err := p.query(ctx, named.Query)
	if err != nil {
		return relation{}, err
	}
	return aliased(result, named.Alias, "ASSIGNMENT_ARITY_MISMATCH", named.Pos)
}

type opener = func(ctx context.Context, name ast.TableName, asOf *ast.AsOf) (plan.Target, error)

// pinned opens each table once, so that all its uses without AS OF see one version.
func pinned(open opener) opener {
	type use struct {
		name string
		asOf *ast.AsOf
	}
	opened, latest := map[use]plan.Target{}, map[string]plan.Target{}
	return func(ctx context.Context, name ast.TableName, asOf *ast.AsOf) (plan.Target, error) {
		key := use{name.String(), asOf}
		if target, ok := opened[key]; ok {
			return target, nil
		}
		target, err := open(ctx, name, asOf)
		if err != nil {
			return target, err
		}
		if asOf == nil {
			if first, ok := latest[target.Table.Location()]; ok {
				target.Snapshot = first.Snapshot
			}
			latest[target.Table.Location()] = target
		}
		opened[key] = target
		return target, nil
	}
}
