package query

import (
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/bind"
	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/functions"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

const unsupportedGenerator = "UNSUPPORTED_GENERATOR"

func isGenerator(e ast.Expr) bool {
	call, ok := e.(*ast.Call)
	return ok && functions.IsGenerator(call.Name)
}

func newExplode(input plan.Operator, collection expr.Expr, text string) *plan.Explode {
	added := table.Schema{table.Column("pos", table.Of(table.Integer))}
	for _, part := range collection.Type().Fields {
		added = append(added, table.Column(part.Name, part.Type))
	}
	if collection.Type().Kind == table.Array {
		added[1].Name = "col"
	}
	return &plan.Explode{Input: input, Collection: collection, Passed: upTo(len(input.Schema())), Added: added, Text: text}
}

// explode applies a generator. The result has the input's columns, and then the generator's.
func (p *planner) explode(input relation, view ast.LateralView) (result relation, err error) {
	call, ok := view.Generator.(*ast.Call)
	switch {
	case !ok || !isGenerator(call):
		return result, fault.New(unsupportedGenerator, "%s is not a generator that lakesql has", input.scope.Name(view.Generator)).
			At(view.Generator.Position()).WithNext("use explode, posexplode, or one of them with _outer")
	case len(call.Args) != 1 || call.Distinct || call.Filter != nil:
		return result, fault.New("WRONG_NUM_ARGS.WITHOUT_SUGGESTION", "%s takes one array or map, and nothing else", call.Name).At(call.Pos).
			WithNext("call it as %s(collection)", call.Name)
	}
	collection, err := p.binder(input.scope, unsupportedGenerator, call.Name).Bind(call.Args[0])
	if err != nil {
		return result, err
	}
	if kind := collection.Type().Kind; kind != table.Array && kind != table.Map {
		return result, fault.New("DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE", "%s takes an array or a map, not %s", call.Name, collection.Type()).
			At(call.Args[0].Position()).WithNext("make one first, as with split or array")
	}
	width := len(input.scope)
	attached := p.attach(input.operator, &collection)
	exploded := newExplode(attached, collection, "each entry of "+input.scope.Name(call.Args[0]))
	exploded.Outer = view.Outer || strings.HasSuffix(call.Name, "_outer")
	first, columns := len(attached.Schema()), exploded.Added
	if !strings.HasPrefix(call.Name, "pos") {
		first, columns = first+1, columns[1:]
	}
	named, err := aliased(relation{scope: bind.ScopeOf(columns)}, view.Alias, "UDTF_ALIAS_NUMBER_MISMATCH", call.Pos)
	if err != nil {
		return result, err
	}
	all := upTo(len(exploded.Schema()))
	return relation{keep(exploded, slices.Concat(all[:width], all[first:])), slices.Concat(input.scope, named.scope)}, nil
}

// generate adds the columns of a generator in the select list, which no name reaches.
func (s *selection) generate(selected ast.SelectItem, body *ast.Select) error {
	groups := func(item ast.SelectItem) bool { return bind.Contains(item.Expr, spansRows) }
	if body.GroupByAll || len(body.GroupBy) > 0 || body.GroupingSets != nil || body.Having != nil || body.Qualify != nil || slices.ContainsFunc(body.Items, groups) {
		return fault.New(unsupportedGenerator, "a select list cannot have a generator beside grouping, aggregates or windows").At(selected.Expr.Position()).
			WithNext("use LATERAL VIEW to generate first, or a subquery in FROM to aggregate first")
	}
	view := ast.LateralView{Generator: selected.Expr, Alias: ast.Alias{Name: "of the generator", Columns: selected.Aliases}}
	if selected.Alias != "" {
		view.Alias.Columns = []string{selected.Alias}
	}
	first := len(s.input.scope)
	generated, err := s.explode(s.input, view)
	if err != nil {
		return err
	}
	s.input = generated
	for c := first; c < len(generated.scope); c++ {
		column := generated.scope[c]
		ref := &ast.ColumnRef{Name: ast.Name{Node: ast.Node{Pos: selected.Expr.Position()}, Parts: []string{column.Name}}}
		s.starred[ref], s.items = c, append(s.items, item{source: ref, name: column.Name})
		s.input.scope[c] = bind.Column{Field: table.Column("", column.Type), Hidden: true}
	}
	return nil
}

func narrowExplode(explode *plan.Explode, needed []int) (plan.Operator, []int) {
	width := len(explode.Passed)
	added := upTo(len(explode.Schema()))[width:]
	split, _ := slices.BinarySearch(needed, width)
	passed := pick(explode.Passed, needed[:split])
	input, kept := narrow(explode.Input, union(passed, expr.Columns(explode.Collection)))
	restate(kept, &explode.Collection)
	explode.Input, explode.Passed = input, nil
	for _, column := range passed {
		explode.Passed = append(explode.Passed, slices.Index(kept, column))
	}
	return explode, slices.Concat(needed[:split], added)
}
