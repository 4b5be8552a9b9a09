package grammar

import (
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/lakesql/lakesql/internal/ast"
)

var queryLacks = []string{
	"JOIN: joins", "INNER JOIN: joins", "LEFT: joins", "RIGHT: joins", "FULL: joins", "CROSS JOIN: joins", "NATURAL: joins",
	"SEMI JOIN: joins", "ANTI JOIN: joins", "OVER: window functions", "WINDOW: window functions", "->: lambda functions",
	"=>: named arguments", "|>: pipe syntax", "?: parameter markers", "UNION", "EXCEPT", "INTERSECT", "MINUS", "LATERAL", "PIVOT",
	"UNPIVOT", "TABLESAMPLE", "QUALIFY", "CLUSTER BY", "DISTRIBUTE BY", "SORT BY", "GROUPING SETS", "WITH ROLLUP", "WITH CUBE", "WITH",
	"WITHIN GROUP", "IGNORE NULLS", "RESPECT NULLS", "COLLATE",
}

type query struct {
	Pos     lexer.Position
	Select  *selectBody `parser:"( @@"`
	Values  *values     `parser:"| @@"`
	Table   *tableName  `parser:"| 'TABLE' @@"`
	Nested  *query      `parser:"| '(' @@ ')' )"`
	OrderBy []sortItem  `parser:"( 'ORDER' 'BY' @@ ( ',' @@ )* )?"`
	Limit   expression  `parser:"( 'LIMIT' ( 'ALL' | @@ ) )?"`
	Offset  expression  `parser:"( 'OFFSET' @@ )?"`
}

func (q *query) statement() (ast.Statement, error) { return q.build() }

func (q *query) build() (*ast.Query, error) {
	built := &ast.Query{Inspection: inspection(q.Pos), OrderBy: convert(q.OrderBy, sortItem.build), Limit: q.Limit.tree, Offset: q.Offset.tree}
	var err error
	switch {
	case q.Select != nil:
		built.Body, err = q.Select.build()
	case q.Values != nil && q.Values.Alias == nil:
		built.Body = q.Values.body()
	case q.Values != nil:
		built.Body = selectAll(q.Values.relation())
	case q.Table != nil:
		var table *ast.TableRef
		if table, err = tableRef(q.Table.name, nil, nil); err == nil {
			built.Body = selectAll(table)
		}
	default:
		nested, err := q.Nested.build()
		if err != nil || !hasTail(built) {
			return nested, err
		}
		built.Body = nested.Body
		if hasTail(nested) {
			built.Body = selectAll(&ast.Subquery{Node: nested.Node, Query: nested})
		}
	}
	return built, err
}

func hasTail(q *ast.Query) bool { return q.OrderBy != nil || q.Limit != nil || q.Offset != nil }

// selectAll is SELECT * FROM from.
func selectAll(from ast.Relation) *ast.Select {
	at := ast.Node{Pos: from.Position()}
	return &ast.Select{Node: at, Items: []ast.SelectItem{{Expr: &ast.Star{Node: at}}}, From: from}
}

type sortItem struct {
	Key        expression `parser:"@@"`
	Descending bool       `parser:"( 'ASC' | @'DESC' )?"`
	NullsFirst bool       `parser:"( 'NULLS' ( @'FIRST'"`
	NullsLast  bool       `parser:"| @'LAST' ) )?"`
}

func (s sortItem) build() ast.SortItem {
	return ast.SortItem{Expr: s.Key.tree, Descending: s.Descending, NullsFirst: s.NullsFirst || !s.NullsLast && !s.Descending}
}

type selectBody struct {
	Pos        lexer.Position
	Distinct   bool         `parser:"'SELECT' ( @'DISTINCT' | (?! 'ALL' ( ',' | '.' | 'FROM' ) ) 'ALL' )?"`
	Items      []selectItem `parser:"@@ ( ',' @@ )*"`
	From       []relation   `parser:"( 'FROM' @@ ( ',' @@ )* )?"`
	Where      expression   `parser:"( 'WHERE' @@ )?"`
	GroupByAll bool         `parser:"( 'GROUP' 'BY' ( (?! 'ALL' ( ',' | '.' ) ) @'ALL'"`
	GroupBy    []expression `parser:"| @@ ( ',' @@ )* ) )?"`
	Having     expression   `parser:"( 'HAVING' @@ )?"`
}

func (s *selectBody) build() (_ *ast.Select, err error) {
	built := &ast.Select{
		Node: node(s.Pos), Distinct: s.Distinct, Where: s.Where.tree,
		GroupBy: trees(s.GroupBy), GroupByAll: s.GroupByAll, Having: s.Having.tree,
	}
	for _, item := range s.Items {
		alias := item.Alias.text + item.BareAlias.text
		if star, ok := item.Value.tree.(*ast.Star); ok && alias != "" {
			return nil, syntaxError(star.Pos, "* cannot have an alias, but %s follows it", alias).Suggest(alias, []string{"FROM"})
		}
		built.Items = append(built.Items, ast.SelectItem{Expr: item.Value.tree, Alias: alias})
	}
	for _, key := range built.GroupBy {
		if call, ok := key.(*ast.Call); ok && (call.Name == "rollup" || call.Name == "cube") {
			return nil, unsupported(call.Pos, "ROLLUP and CUBE").WithNext("run one query for each grouping")
		}
	}
	if len(s.From) > 1 {
		return nil, unsupported(position(s.From[1].Pos), "joins").WithNext("read one table at a time")
	}
	if len(s.From) == 1 {
		built.From, err = s.From[0].build()
	}
	return built, err
}

type selectItem struct {
	Value     starOrExpression `parser:"@@"`
	Alias     identifier       `parser:"( 'AS' @@"`
	BareAlias itemAlias        `parser:"| @@ )?"`
}

type starOrExpression struct{ tree ast.Expr }

func (e *starOrExpression) Parse(tokens *lexer.PeekingLexer) (err error) {
	e.tree, err = newExpressionParser(cursor{tokens}).starOrExpression()
	return err
}

type values struct {
	Pos   lexer.Position
	Rows  rows   `parser:"'VALUES' @@"`
	Alias *alias `parser:"@@?"`
}

func (v *values) body() *ast.Values { return &ast.Values{Node: node(v.Pos), Rows: v.Rows.cells} }

func (v *values) relation() *ast.Subquery {
	return &ast.Subquery{Node: node(v.Pos), Query: &ast.Query{Inspection: inspection(v.Pos), Body: v.body()}, Alias: v.Alias.build()}
}

// rows is the list after VALUES. A row of one column needs no parentheses.
type rows struct{ cells [][]ast.Expr }

func (r *rows) Parse(tokens *lexer.PeekingLexer) (err error) {
	p := newExpressionParser(cursor{tokens})
	r.cells, err = commaList(p.cursor, func() ([]ast.Expr, error) {
		if !p.at("(") {
			cell, err := p.expression()
			return []ast.Expr{cell}, err
		}
		row, err := p.list()
		if err == nil && len(row) == 1 {
			row[0], err = p.operators(row[0], noOperator)
		}
		return row, err
	})
	return err
}
