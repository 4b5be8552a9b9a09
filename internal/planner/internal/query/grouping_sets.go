package query

import (
	"slices"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

// With grouping sets, each row is repeated once for each set, and grouped by the keys of
// that set, NULL for the others, and two more keys: the set's number and its id. The
// id has a bit for each key that the set lacks, the first key's the highest.

const maxSetKeys = 63

var (
	longType = table.Of(table.Long)
	zeroLong = expr.Literal(table.IntValue(0), longType)
)

func isGroupingCall(e ast.Expr) bool {
	call, ok := e.(*ast.Call)
	return ok && (call.Name == "grouping" || call.Name == "grouping_id")
}

// defineSets takes sets of the keys as written, and for each of those the grouping's key.
func (g *grouping) defineSets(body *ast.Select, keyOf []int) error {
	if g.setKeys = len(g.keys); g.setKeys > maxSetKeys {
		return fault.New("STATEMENT_TOO_COMPLEX", "grouping sets can have at most %d different keys", maxSetKeys).At(body.Pos).WithNext("group by fewer")
	}
	for i, key := range keyOf {
		if _, isLiteral := expr.AsLiteral(g.keys[key]); isLiteral || !expr.Deterministic(g.keys[key]) {
			return fault.New("UNSUPPORTED_FEATURE", "a key of a grouping set cannot be constant or random").At(body.GroupBy[i].Position()).
				WithNext("compute it in a subquery in FROM")
		}
	}
	for _, set := range body.GroupingSets {
		id := int64(uint64(1)<<g.setKeys - 1)
		for _, written := range set {
			id &^= g.bit(keyOf[written])
		}
		g.setIDs = append(g.setIDs, table.IntValue(id))
	}
	// These hold the places of the two keys, and match no expression.
	g.keys = append(g.keys, zeroLong, zeroLong)
	g.columns = append(g.columns, table.Column("grouping set", table.Of(table.Integer)), table.Column("grouping_id()", longType))
	return nil
}

func (g *grouping) bit(key int) int64 { return 1 << (g.setKeys - 1 - key) }

// lacksKey tests whether the set with an id lacks a key.
func (s *selection) lacksKey(id expr.Expr, key int) (expr.Expr, error) {
	bit, err := expr.Binary(s.Env, fault.Position{}, ast.BitAnd, id, expr.Literal(table.IntValue(s.groups.bit(key)), longType))
	if err != nil {
		return nil, err
	}
	return expr.Binary(s.Env, fault.Position{}, ast.NotEqual, bit, zeroLong)
}

// repeatForSets returns the rows to aggregate, and restates the keys over them.
func (s *selection) repeatForSets(input plan.Operator) (plan.Operator, error) {
	g, width := s.groups, len(input.Schema())
	if g.setIDs == nil {
		return input, nil
	}
	id := expr.Column(width+1, longType)
	g.keys[g.setKeys], g.keys[g.setKeys+1] = expr.Column(width, table.Of(table.Integer)), id
	for i, key := range g.keys[:g.setKeys] {
		lacking, err := s.lacksKey(id, i)
		if err == nil {
			g.keys[i], err = expr.Case(s.Env, fault.Position{}, lacking, expr.Literal(table.Null, key.Type()), key)
		}
		if err != nil {
			return nil, err
		}
	}
	return newExplode(input, expr.Literal(table.NestedValue(g.setIDs...), table.ArrayOf(longType)), "each grouping set"), nil
}

// bindGroupingCall binds grouping(key) or grouping_id([key, …]).
func (s *selection) bindGroupingCall(call *ast.Call, find itemFinder) (expr.Expr, error) {
	g := s.groups
	if g.setIDs == nil {
		return nil, errGroupingCall(call)
	}
	id, keys := g.column(g.setKeys+1), make([]int, len(call.Args))
	for i, arg := range call.Args {
		keys[i] = s.matchKey(arg, find)
	}
	plain := !call.Distinct && call.Filter == nil
	if call.Name == "grouping_id" {
		if !plain || len(keys) > 0 && !slices.Equal(keys, upTo(g.setKeys)) {
			return nil, fault.New("GROUPING_ID_COLUMN_MISMATCH", "grouping_id takes all the keys of GROUP BY, in their order, or none").At(call.Pos).WithNext("write grouping_id()")
		}
		return id, nil
	}
	if !plain || len(keys) != 1 || keys[0] < 0 {
		return nil, fault.New("GROUPING_COLUMN_MISMATCH", "grouping takes one key of GROUP BY").At(call.Pos).WithNext("write the key as it stands there")
	}
	lacking, err := s.lacksKey(id, keys[0])
	if err != nil {
		return nil, err
	}
	return expr.Cast(s.Env, call.Pos, lacking, table.Of(table.Byte))
}

func errGroupingCall(call *ast.Call) error {
	return fault.New("UNSUPPORTED_GROUPING_EXPRESSION", "%s is for the results of ROLLUP, CUBE or GROUPING SETS", call.Name).At(call.Pos).
		WithNext("use it in the select list, HAVING or ORDER BY of a query that has one of them")
}
