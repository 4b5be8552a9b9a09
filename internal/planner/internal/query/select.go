package query

import (
	"context"
	"slices"
	"strconv"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/bind"
	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

// selection is one SELECT while it is planned.
//
// Its items, HAVING and ORDER BY are bound over the base: the input, or the
// groups if it aggregates. They may also refer to an item by name, which binds
// to the column firstItemColumn+i until place computes that item.
type selection struct {
	*planner
	input relation
	items []item
	// starred holds the input column of each reference that a star expanded to,
	// since its name may be ambiguous.
	starred map[*ast.ColumnRef]int
	// inputSubqueries holds the subqueries that have been bound over the input.
	inputSubqueries map[*ast.SubqueryExpr]expr.Expr
	// groups is nil unless the selection aggregates.
	groups  *grouping
	windows windowing

	// operator is the tree so far, and placed the column in it of each item
	// that has been computed.
	operator plan.Operator
	placed   map[int]int
}

const firstItemColumn = 1 << 30

// item is one column of a selection's result.
type item struct {
	source ast.Expr
	name   string
	bound  expr.Expr
}

func (p *planner) selectRows(ctx context.Context, body *ast.Select, order []ast.SortItem) (relation, error) {
	p.offerMetadata(body, order)
	input, err := p.from(ctx, body.From)
	for i := 0; err == nil && i < len(body.LateralViews); i++ {
		input, err = p.explode(input, body.LateralViews[i])
	}
	if err != nil {
		return relation{}, err
	}
	if body.Where != nil {
		if input.operator, err = p.where(input, body.Where, "INVALID_WHERE_CONDITION", "WHERE"); err != nil {
			return relation{}, err
		}
	}
	s := &selection{planner: p, input: input, starred: map[*ast.ColumnRef]int{}, placed: map[int]int{}, inputSubqueries: map[*ast.SubqueryExpr]expr.Expr{}}
	s.windows.named = body.Windows
	if err := s.bindItems(body); err != nil {
		return relation{}, err
	}
	var having plan.Condition
	if body.Having != nil {
		if having.Expr, err = s.havingBinder().Condition(body.Having); err != nil {
			return relation{}, err
		}
		having.Text = input.scope.Name(body.Having)
	}
	if err := s.bindQualify(body, having.Expr); err != nil {
		return relation{}, err
	}
	if body.Distinct {
		return s.distinct(having, order)
	}
	return s.ordered(having, order)
}

// bindItems expands stars, works out any grouping, and binds the select list.
func (s *selection) bindItems(body *ast.Select) error {
	for _, selected := range body.Items {
		if isGenerator(selected.Expr) {
			if err := s.generate(selected, body); err != nil {
				return err
			}
			continue
		}
		if len(selected.Aliases) > 0 {
			return fault.New(unsupportedGenerator, "only a generator, such as explode, takes a list of aliases").At(selected.Expr.Position()).WithNext("write AS name")
		}
		if star, ok := selected.Expr.(*ast.Star); ok {
			first := len(s.items)
			if err := s.expand(star); err != nil {
				return err
			}
			if err := s.leaveOut(star, first); err != nil {
				return err
			}
			continue
		}
		name := selected.Alias
		if name == "" {
			name = s.input.scope.Name(selected.Expr)
		}
		s.items = append(s.items, item{source: selected.Expr, name: name})
	}
	if len(s.items) == 0 {
		return fault.New("INVALID_USAGE_OF_STAR_OR_REGEX", "EXCEPT leaves no column to select").At(body.Pos).WithNext("keep at least one")
	}
	if body.GroupByAll || len(body.GroupBy) > 0 || body.GroupingSets != nil || body.Having != nil || slices.ContainsFunc(s.items, item.aggregates) {
		if err := s.group(body); err != nil {
			return err
		}
	}
	for i := range s.items {
		earlier := func(ref *ast.ColumnRef) (int, error) { return s.itemUnlessColumn(ref, s.items[:i]) }
		var err error
		if s.items[i].bound, err = s.baseBinder(earlier).Bind(s.items[i].source); err != nil {
			return err
		}
	}
	return nil
}

// expand adds the columns of a relation, or else the fields of a struct.
func (s *selection) expand(star *ast.Star) error {
	before := len(s.items)
	for c, column := range s.input.scope {
		if column.QualifiedBy(star.Qualifier) && (!column.Hidden || column.Merged && len(star.Qualifier) > 0) {
			ref := &ast.ColumnRef{Name: ast.Name{Node: star.Node, Parts: []string{column.Name}}}
			s.starred[ref] = c
			s.items = append(s.items, item{source: ref, name: column.Name})
		}
	}
	if len(s.items) > before {
		return nil
	}
	if len(star.Qualifier) == 0 {
		return fault.New("INVALID_USAGE_OF_STAR_OR_REGEX", "there are no columns for * to stand for").At(star.Pos).WithNext("add FROM and a table")
	}
	ref := &ast.ColumnRef{Name: ast.Name{Node: star.Node, Parts: star.Qualifier}}
	parent, err := bind.Binder{Env: s.Env, Scope: s.input.scope}.Bind(ref)
	if err != nil || parent.Type().Kind != table.Struct {
		return fault.New("CANNOT_RESOLVE_STAR_EXPAND", "%s is neither a table of the query nor a struct column", ref.Name).At(star.Pos).
			WithNext("use the table's alias if it has one, or a plain *")
	}
	for _, field := range parent.Type().Fields {
		s.items = append(s.items, item{source: &ast.FieldAccess{Node: star.Node, Operand: ref, Field: field.Name}, name: field.Name})
	}
	return nil
}

// ordinal reads an integer literal as the number of one of count columns. It
// returns the column's index, or -1 for any other expression.
func ordinal(e ast.Expr, count int, class string) (int, error) {
	literal, ok := e.(*ast.Literal)
	if !ok || literal.Kind != ast.NumberLiteral {
		return -1, nil
	}
	if number, err := strconv.ParseInt(literal.Text, 10, 32); err == nil {
		if number < 1 || int(number) > count {
			return -1, fault.New(class, "position %d is not in the select list", number).At(literal.Pos).
				WithNext("give a position from 1 to %d", count)
		}
		return int(number) - 1, nil
	}
	return -1, nil
}

// project builds the tree up to the result's columns, followed by the hidden ones.
func (s *selection) project(having plan.Condition, hidden []item) (*plan.Project, error) {
	s.operator = s.input.operator
	if s.groups != nil {
		rows, err := s.repeatForSets(s.attach(s.operator, s.groups.exprs()...))
		if err != nil {
			return nil, err
		}
		s.operator = s.groups.over(rows)
	}
	if having.Expr != nil {
		having.Expr = s.place(having.Expr)
		s.operator = &plan.Filter{Input: s.operator, Where: having}
	}
	s.placeWindows()
	result := &plan.Project{}
	for _, column := range slices.Concat(s.items, hidden) {
		result.Exprs = append(result.Exprs, s.place(column.bound))
		result.Columns = append(result.Columns, table.Column(column.name, column.bound.Type()))
	}
	for i, column := range s.placed {
		result.Exprs[i] = expr.Column(column, result.Columns[i].Type)
	}
	result.Input = s.operator
	return result, nil
}

// place computes the items that e refers to, once each, and restates e over
// the operator that holds them.
func (s *selection) place(e expr.Expr) expr.Expr {
	e = s.placeSubqueries(&s.operator, e, s.place)
	e = s.windows.restate(e)
	for _, column := range expr.Columns(e) {
		i := column - firstItemColumn
		if _, done := s.placed[i]; i >= 0 && !done {
			value := s.place(s.items[i].bound)
			s.placed[i] = len(s.operator.Schema())
			s.operator = extend(s.operator, s.items[i].name, value)
		}
	}
	return expr.Remap(e, func(column int) int {
		if column >= firstItemColumn {
			return s.placed[column-firstItemColumn]
		}
		return column
	})
}

// resultScope names the result's columns. One that is just an input column
// keeps its qualifier and its CHAR length.
func (s *selection) resultScope() bind.Scope {
	scope := make(bind.Scope, len(s.items))
	for i, column := range s.items {
		scope[i].Field = table.Column(column.name, column.bound.Type())
		if ref, ok := column.source.(*ast.ColumnRef); ok {
			if c, fields, err := s.resolve(ref); err == nil && len(fields) == 0 {
				input := s.input.scope[c]
				scope[i].Qualifier, scope[i].MaxLength, scope[i].Padded = input.Qualifier, input.MaxLength, input.Padded
			}
		}
	}
	return scope
}

// distinct finishes a SELECT DISTINCT, which can be ordered only by what it selects.
func (s *selection) distinct(having plan.Condition, order []ast.SortItem) (relation, error) {
	for _, column := range s.items {
		if err := checkGroupable(column.bound.Type(), column.source.Position()); err != nil {
			return relation{}, err
		}
		if column.bound.Type().Contains(table.Map) {
			return relation{}, fault.New("UNSUPPORTED_FEATURE.SET_OPERATION_ON_MAP_TYPE", "DISTINCT cannot compare values of type %s", column.bound.Type()).
				At(column.source.Position()).WithNext("leave the column out, or CAST it to STRING")
		}
	}
	selected := map[ast.Expr]int{}
	for _, key := range order {
		// A key that fails here fails again over the result, with a fitter message.
		if bound, err := s.baseBinder(s.orderItem).Bind(key.Expr); err == nil {
			if i := s.indexOfItem(bound); i >= 0 {
				selected[key.Expr] = i
			}
		}
	}
	rows, err := s.project(having, nil)
	if err != nil {
		return relation{}, err
	}
	unique := &plan.Aggregate{Input: rows, Keys: columnsOf(rows.Columns), Columns: rows.Columns}
	return s.orderResult(relation{unique, s.resultScope()}, order, selected)
}

// ordered finishes a SELECT, which can be ordered by anything in its base.
func (s *selection) ordered(having plan.Condition, order []ast.SortItem) (relation, error) {
	order = expandOrderByAll(order, slices.Concat(s.resultScope(), s.input.scope), len(s.items))
	var hidden []item
	keys, err := sortKeys(order, len(s.items), func(e ast.Expr) (int, error) {
		bound, err := s.baseBinder(s.orderItem).Bind(e)
		if err != nil {
			return 0, err
		}
		if i := s.indexOfItem(bound); i >= 0 {
			return i, nil
		}
		hidden = append(hidden, item{name: s.input.scope.Name(e), bound: bound})
		return len(s.items) + len(hidden) - 1, nil
	})
	if err != nil {
		return relation{}, err
	}
	rows, err := s.project(having, hidden)
	if err != nil {
		return relation{}, err
	}
	return sorted(relation{rows, s.resultScope()}, keys, order)
}

// indexOfItem returns the item that has the value of e, or -1.
func (s *selection) indexOfItem(e expr.Expr) int {
	if column, ok := expr.AsColumn(e); ok && column >= firstItemColumn {
		return column - firstItemColumn
	}
	return slices.IndexFunc(s.items, func(column item) bool { return expr.Equal(column.bound, e) })
}
