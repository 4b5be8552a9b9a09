package sqltext

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/ast"
)

var joinWords = map[ast.JoinKind]string{
	ast.InnerJoin: "INNER", ast.LeftJoin: "LEFT", ast.RightJoin: "RIGHT", ast.FullJoin: "FULL", ast.SemiJoin: "LEFT SEMI", ast.AntiJoin: "LEFT ANTI",
}

func (p *printer) query(query *ast.Query) {
	defer func(before []string) { p.named = before }(p.named)
	list(p, "WITH ", query.With, func(cte ast.CTE) {
		p.word(cte.Alias.Name)
		list(p, " (", cte.Alias.Columns, p.word, ")")
		p.write(" AS ")
		p.subquery(cte.Query)
		p.named = append(slices.Clip(p.named), strings.ToLower(cte.Alias.Name))
	}, " ")
	switch body := query.Body.(type) {
	case *ast.Select:
		p.selection(body)
	case *ast.Values:
		list(p, "VALUES ", body.Rows, p.row, "")
	case *ast.SetOperation:
		p.setOperation(body)
	default:
		p.unknown(body)
	}
	list(p, " ORDER BY ", query.OrderBy, p.sortItem, "")
	p.clause(" LIMIT ", query.Limit)
	p.clause(" OFFSET ", query.Offset)
}

func (p *printer) subquery(query *ast.Query) {
	p.write("(")
	p.query(query)
	p.write(")")
}

func (p *printer) setOperation(operation *ast.SetOperation) {
	left := operation.Left
	inner, chained := left.Body.(*ast.SetOperation)
	_, selects := left.Body.(*ast.Select)
	plain := left.With == nil && left.OrderBy == nil && left.Limit == nil && left.Offset == nil
	// A long run of unions must not become a deep one.
	if plain && (selects || chained && (operation.Op != ast.Intersect || inner.Op == ast.Intersect)) {
		p.query(left)
	} else {
		p.subquery(left)
	}
	p.write(" ", string(operation.Op), " ")
	p.writeIf(operation.All, "ALL ")
	p.subquery(operation.Right)
}

func (p *printer) selection(body *ast.Select) {
	p.write("SELECT ")
	p.writeIf(body.Distinct, "DISTINCT ")
	list(p, "", body.Items, func(item ast.SelectItem) {
		p.expr(item.Expr)
		p.writeIf(item.Alias != "", " AS "+Name(item.Alias))
		list(p, " AS (", item.Aliases, p.word, ")")
	}, "")
	if body.From != nil {
		p.write(" FROM ")
		p.relation(body.From)
	}
	for _, view := range body.LateralViews {
		p.write(" LATERAL VIEW ")
		p.writeIf(view.Outer, "OUTER ")
		p.expr(view.Generator)
		name := cmp.Or(view.Alias.Name, "lateral view")
		p.relations[strings.ToLower(name)]++
		p.write(" ", Name(name))
		list(p, " AS ", view.Alias.Columns, p.word, "")
	}
	p.clause(" WHERE ", body.Where)
	p.writeIf(body.GroupByAll, " GROUP BY ALL")
	list(p, " GROUP BY ", body.GroupBy, p.expr, "")
	p.writeIf(len(body.GroupBy) == 0 && body.GroupingSets != nil, " GROUP BY")
	list(p, " GROUPING SETS (", body.GroupingSets, func(set []int) {
		p.write("(")
		list(p, "", set, func(key int) { p.expr(body.GroupBy[key]) }, "")
		p.write(")")
	}, ")")
	p.clause(" HAVING ", body.Having)
	list(p, " WINDOW ", body.Windows, func(named ast.NamedWindow) {
		p.write(Name(named.Name), " AS ")
		p.window(named.Window)
	}, "")
	if body.Qualify != nil {
		p.fail(Lacking(body.Qualify.Position(), "QUALIFY").WithNext("select the window function in a subquery, and filter that with WHERE"))
	}
}

func (p *printer) relation(relation ast.Relation) {
	switch relation := relation.(type) {
	case *ast.Join:
		p.join(relation)
	case *ast.Subquery:
		p.subquery(relation.Query)
		p.alias(relation.Alias)
	case *ast.TableRef:
		if parts := relation.Table.Parts; len(parts) == 1 && slices.Contains(p.named, strings.ToLower(parts[0])) {
			p.leaf(relation)
		} else {
			p.leaf(p.replaced(relation))
		}
	default:
		p.leaf(p.replaced(relation))
	}
}

func (p *printer) replaced(relation ast.Relation) ast.Relation {
	if p.Relation == nil {
		return relation
	}
	other, err := p.Relation(relation)
	if p.fail(err); err != nil {
		return relation
	}
	return other
}

func (p *printer) leaf(relation ast.Relation) {
	switch relation := relation.(type) {
	case *ast.TableFunction:
		p.function(relation.Name)
		list(p, "", relation.Args, p.expr, "")
		p.write(")")
		p.alias(relation.Alias)
	case *ast.TableRef:
		p.write(Table(relation.Table))
		if asOf := relation.AsOf; asOf != nil {
			p.clause(" VERSION AS OF ", asOf.Version)
			p.clause(" TIMESTAMP AS OF ", asOf.Timestamp)
		}
		list(p, " WITH (", relation.Options, func(option ast.Property) { p.write(String(option.Key), " = ", String(option.Value)) }, ")")
		if parts := relation.Table.Parts; parts != nil && relation.Alias.Name == "" {
			p.relations[strings.ToLower(parts[len(parts)-1])]++
		}
		p.alias(relation.Alias)
	default:
		p.unknown(relation)
	}
}

// Table spells the name of a table.
func Table(name ast.TableName) string {
	switch {
	case name.Parts != nil:
		return Name(name.Parts...)
	case name.Format != "":
		return Name(name.Format, name.Path)
	default:
		return String(name.Path)
	}
}

func (p *printer) alias(alias ast.Alias) {
	if alias.Name != "" {
		p.relations[strings.ToLower(alias.Name)]++
		p.write(" AS ", Name(alias.Name))
		list(p, " (", alias.Columns, p.word, ")")
	}
}

func (p *printer) join(join *ast.Join) {
	p.relation(join.Left)
	p.writeIf(join.Natural, " NATURAL")
	p.write(" ", joinWords[join.Kind], " JOIN ")
	p.oneRelation(join.Right)
	p.clause(" ON ", join.On)
	list(p, " USING (", join.Using, p.name, ")")
}

func (p *printer) oneRelation(relation ast.Relation) {
	_, joined := relation.(*ast.Join)
	p.writeIf(joined, "(")
	p.relation(relation)
	p.writeIf(joined, ")")
}
