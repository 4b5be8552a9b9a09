package grammar

import (
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/lakesql/lakesql/internal/ast"
)

var queryLacks = []string{
	"->: lambda functions", "=>: named arguments", "|>: pipe syntax", "?: parameter markers", "LATERAL", "PIVOT",
	"UNPIVOT", "TABLESAMPLE", "CLUSTER BY", "DISTRIBUTE BY", "SORT BY",
	"WITHIN GROUP", "COLLATE",
}

type query struct {
	Pos     lexer.Position
	With    *with      `parser:"@@?"`
	First   queryTerm  `parser:"@@"`
	Others  []setTerm  `parser:"@@*"`
	OrderBy []sortItem `parser:"( 'ORDER' 'BY' @@ ( ',' @@ )* )?"`
	Limit   expression `parser:"( 'LIMIT' ( 'ALL' | @@ ) )?"`
	Offset  expression `parser:"( 'OFFSET' @@ )?"`
}

func (q *query) statement() (ast.Statement, error) { return q.build() }

func (q *query) build() (*ast.Query, error) {
	inner, err := q.combine()
	if err != nil {
		return nil, err
	}
	built := &ast.Query{Inspection: inspection(q.Pos), OrderBy: convert(q.OrderBy, func(s sortItem) ast.SortItem { return s.built }), Limit: q.Limit.tree, Offset: q.Offset.tree}
	if hasTail(built) {
		built.Body = bodyOf(inner)
		inner = built
	}
	return q.With.around(inner)
}

// bodyOf returns a body with the rows of the query.
func bodyOf(q *ast.Query) ast.QueryBody {
	if hasTail(q) || q.With != nil {
		return selectAll(&ast.Subquery{Node: q.Node, Query: q})
	}
	return q.Body
}

// combine applies the set operators from left to right, INTERSECT before the others.
func (q *query) combine() (*ast.Query, error) {
	if len(q.Others) >= maxRelations {
		return nil, tooManyRelations(q.Others[maxRelations-1].Pos)
	}
	whole, err := q.First.build()
	last := &whole
	for i := 0; err == nil && i < len(q.Others); i++ {
		term := q.Others[i]
		operation := &ast.SetOperation{Node: node(term.Pos), Op: ast.SetOperator(strings.ToUpper(term.Operator)), All: term.All}
		if operation.Op == "MINUS" {
			operation.Op = ast.Except
		}
		operation.Right, err = term.Right.build()
		combined := &ast.Query{Inspection: inspection(q.Pos), Body: operation}
		if operation.Op == ast.Intersect {
			operation.Left, *last = *last, combined
		} else {
			operation.Left, whole, last = whole, combined, &operation.Right
		}
	}
	return whole, err
}

type setTerm struct {
	Pos      lexer.Position
	Operator string    `parser:"@( 'UNION' | 'INTERSECT' | 'EXCEPT' | 'MINUS' )"`
	All      bool      `parser:"( @'ALL' | 'DISTINCT' )?"`
	Right    queryTerm `parser:"@@"`
}

type queryTerm struct {
	Pos    lexer.Position
	Select *selectBody `parser:"  @@"`
	Values *values     `parser:"| @@"`
	Table  *tableName  `parser:"| 'TABLE' @@"`
	Nested *query      `parser:"| '(' @@ ')'"`
}

func (t *queryTerm) build() (_ *ast.Query, err error) {
	built := &ast.Query{Inspection: inspection(t.Pos)}
	switch {
	case t.Select != nil:
		built.Body, err = t.Select.build()
	case t.Values != nil && t.Values.Alias == nil:
		built.Body = t.Values.body()
	case t.Values != nil:
		built.Body = selectAll(t.Values.relation())
	case t.Table != nil:
		var table *ast.TableRef
		if table, err = tableRef(t.Table.name, nil, nil); err == nil {
			built.Body = selectAll(table)
		}
	default:
		return t.Nested.build()
	}
	return built, err
}

type with struct {
	Pos       lexer.Position
	Recursive bool  `parser:"'WITH' ( (?! 'RECURSIVE' ( 'AS' | '(' ) ) @'RECURSIVE' )?"`
	Queries   []cte `parser:"@@ ( ',' @@ )*"`
}

type cte struct {
	Pos     lexer.Position
	Name    identifier   `parser:"@@"`
	Columns []identifier `parser:"( (?! '(' 'SELECT' ) '(' @@ ( ',' @@ )* ')' )?"`
	Query   query        `parser:"'AS'? '(' @@ ')'"`
}

// around puts the clause, which may be nil, before a query.
func (w *with) around(inner *ast.Query) (*ast.Query, error) {
	if w == nil {
		return inner, nil
	}
	if w.Recursive {
		return nil, unsupported(position(w.Pos), "WITH RECURSIVE").WithNext("join the table to itself once for each level")
	}
	if inner.With != nil {
		inner = &ast.Query{Body: bodyOf(inner)}
	}
	inner.Inspection = inspection(w.Pos)
	for _, named := range w.Queries {
		built, err := named.Query.build()
		if err != nil {
			return nil, err
		}
		name := alias{Name: named.Name, Columns: named.Columns}
		inner.With = append(inner.With, ast.CTE{Node: node(named.Pos), Alias: name.build(), Query: built})
	}
	return inner, nil
}

var withLacks = []string{"DELETE: WITH before DELETE", "UPDATE: WITH before UPDATE", "MERGE: WITH before MERGE"}

// withStatement is a statement that starts with WITH.
type withStatement struct {
	With   with    `parser:"@@"`
	Insert *insert `parser:"( @@"`
	Query  *query  `parser:"| (?! 'WITH' ) @@ )"`
}

func (w *withStatement) statement() (ast.Statement, error) {
	if w.Query != nil {
		w.Query.With = &w.With
		return w.Query.build()
	}
	built, err := w.Insert.statement()
	if insert, ok := built.(*ast.Insert); ok && err == nil {
		insert.Query, err = w.With.around(insert.Query)
	}
	return built, err
}

func hasTail(q *ast.Query) bool { return q.OrderBy != nil || q.Limit != nil || q.Offset != nil }

// selectAll is SELECT * FROM from.
func selectAll(from ast.Relation) *ast.Select {
	at := ast.Node{Pos: from.Position()}
	return &ast.Select{Node: at, Items: []ast.SelectItem{{Expr: &ast.Star{Node: at}}}, From: from}
}

type sortItem struct{ built ast.SortItem }

func (s *sortItem) Parse(tokens *lexer.PeekingLexer) (err error) {
	s.built, err = newExpressionParser(cursor{tokens}).sortItem()
	return err
}

type selectBody struct {
	Pos        lexer.Position
	Distinct   bool          `parser:"'SELECT' ( @'DISTINCT' | (?! 'ALL' ( ',' | '.' | 'FROM' ) ) 'ALL' )?"`
	Items      []selectItem  `parser:"@@ ( ',' @@ )*"`
	From       *joined       `parser:"( 'FROM' @@"`
	Views      []lateralView `parser:"  @@* )?"`
	Where      expression    `parser:"( 'WHERE' @@ )?"`
	GroupByAll bool          `parser:"( 'GROUP' 'BY' ( (?! 'ALL' ( ',' | '.' ) ) @'ALL'"`
	GroupBy    groupBy       `parser:"| @@ ) )?"`
	Having     expression    `parser:"( 'HAVING' @@ )?"`
	Windows    []namedWindow `parser:"( 'WINDOW' @@ ( ',' @@ )* )?"`
	Qualify    expression    `parser:"( 'QUALIFY' @@ )?"`
}

func (s *selectBody) build() (_ *ast.Select, err error) {
	built := &ast.Select{
		Node: node(s.Pos), Distinct: s.Distinct, Where: s.Where.tree,
		LateralViews: convert(s.Views, lateralView.build), GroupBy: s.GroupBy.keys, GroupingSets: s.GroupBy.sets, GroupByAll: s.GroupByAll, Having: s.Having.tree,
		Windows: convert(s.Windows, func(w namedWindow) ast.NamedWindow { return w.built }), Qualify: s.Qualify.tree,
	}
	for _, item := range s.Items {
		alias := item.Alias.text + item.BareAlias.text
		if star, ok := item.Value.tree.(*ast.Star); ok && alias != "" {
			return nil, syntaxError(star.Pos, "* cannot have an alias, but %s follows it", alias).Suggest(alias, []string{"FROM"})
		}
		built.Items = append(built.Items, ast.SelectItem{Expr: item.Value.tree, Alias: alias, Aliases: texts(item.Aliases)})
	}
	if s.From != nil {
		built.From, err = s.From.build()
	}
	return built, err
}

type selectItem struct {
	Value     starOrExpression `parser:"@@"`
	Aliases   []identifier     `parser:"( 'AS' ( '(' @@ ( ',' @@ )* ')'"`
	Alias     identifier       `parser:"  | @@ )"`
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
