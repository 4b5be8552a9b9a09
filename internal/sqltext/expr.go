package sqltext

import (
	"regexp"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/ast"
)

var (
	bareWord = regexp.MustCompile(`^[a-z_][a-z0-9_]*$`)
	// takeUnit are the functions whose first of three arguments Spark reads as a keyword.
	takeUnit = []string{"timestampadd", "timestampdiff", "dateadd", "date_add", "datediff", "date_diff", "timediff"}
	// chains numbers the operators of which a long run needs no parentheses, by precedence.
	chains = map[ast.Operator]int{
		ast.Or: 1, ast.And: 2, ast.Plus: 3, ast.Minus: 3, ast.Concat: 3,
		ast.Times: 4, ast.Divide: 4, ast.Remainder: 4, ast.IntegerDivide: 4,
	}
	literalPrefixes = map[ast.LiteralKind]string{ast.DateLiteral: "DATE ", ast.TimestampLiteral: "TIMESTAMP ", ast.TimestampNTZLiteral: "TIMESTAMP_NTZ "}
)

func (p *printer) expr(e ast.Expr) {
	switch e := e.(type) {
	case *ast.Literal:
		p.literal(e)
	case *ast.Interval:
		p.write("INTERVAL ", String(e.Text))
		p.writeIf(e.From != "", " "+e.From+" TO "+e.To)
	case *ast.ColumnRef:
		p.write(Name(p.column(e.Name)...))
	case *ast.Star:
		p.star(e)
	case *ast.Unary:
		p.unary(e)
	case *ast.Binary:
		p.binary(e)
	case *ast.Between:
		p.operand(e.Operand)
		p.write(" BETWEEN ")
		p.operand(e.Low)
		p.write(" AND ")
		p.operand(e.High)
	case *ast.In:
		p.operand(e.Operand)
		list(p, " IN (", e.List, p.expr, ")")
	case *ast.Case:
		p.write("CASE")
		p.clause(" ", e.Operand)
		for _, when := range e.Whens {
			p.clause(" WHEN ", when.Condition)
			p.clause(" THEN ", when.Result)
		}
		p.clause(" ELSE ", e.Else)
		p.write(" END")
	case *ast.Cast:
		p.writeIf(e.Try, "TRY_")
		p.clause("CAST(", e.Operand)
		p.write(" AS ", spellType(e.To), ")")
	case *ast.Call:
		p.call(e)
	case *ast.Over:
		p.call(e.Call)
		p.write(" OVER ")
		p.window(e.Window)
	case *ast.Index:
		p.operand(e.Operand)
		p.clause("[", e.Index)
		p.write("]")
	case *ast.FieldAccess:
		p.enclosed(e.Operand)
		p.write(".", Name(e.Field))
	case *ast.SubqueryExpr:
		if p.writeIf(e.Kind == ast.ExistsSubquery, "EXISTS "); e.Kind == ast.InSubquery {
			p.row(e.Operands)
			p.write(" IN ")
		}
		p.subquery(e.Query)
	default:
		p.unknown(e)
	}
}

// operand prints an expression so that no operator beside it can take it apart.
func (p *printer) operand(e ast.Expr) {
	var whole bool
	switch e := e.(type) {
	case *ast.ColumnRef, *ast.Call, *ast.Cast, *ast.Case, *ast.Index, *ast.FieldAccess:
		whole = true
	case *ast.Literal:
		whole = e.Kind != ast.NumberLiteral || !strings.HasPrefix(e.Text, "-")
	case *ast.SubqueryExpr:
		whole = e.Kind == ast.ScalarSubquery
	}
	if whole {
		p.expr(e)
	} else {
		p.enclosed(e)
	}
}

func (p *printer) enclosed(e ast.Expr) {
	p.clause("(", e)
	p.write(")")
}

// row prints (a, b). Spark would read a lone struct as the row itself.
func (p *printer) row(cells []ast.Expr) {
	if call, ok := cells[0].(*ast.Call); ok && len(cells) == 1 && call.Name == "struct" {
		p.write("struct")
	}
	list(p, "(", cells, p.expr, ")")
}

func (p *printer) literal(e *ast.Literal) {
	switch e.Kind {
	case ast.NullLiteral:
		p.write("NULL")
	case ast.BooleanLiteral, ast.NumberLiteral:
		p.write(e.Text)
	case ast.BinaryLiteral:
		p.write(binary(e.Text))
	default:
		p.write(literalPrefixes[e.Kind], String(e.Text))
	}
}

func (p *printer) star(e *ast.Star) {
	if e.Qualifier != nil {
		parts := p.column(ast.Name{Node: e.Node, Parts: append(slices.Clip(e.Qualifier), "*")})
		p.write(Name(parts[:len(parts)-1]...), ".")
	}
	p.write("*")
	list(p, " EXCEPT (", e.Except, p.name, ")")
}

func (p *printer) unary(e *ast.Unary) {
	if e.Op == ast.IsNull || e.Op == ast.IsTrue || e.Op == ast.IsFalse {
		p.operand(e.Operand)
		p.write(" ", string(e.Op))
		return
	}
	// The parentheses keep a minus from joining a number, or another minus.
	p.write(string(e.Op))
	p.writeIf(e.Op == ast.Not, " ")
	p.enclosed(e.Operand)
}

func (p *printer) binary(e *ast.Binary) {
	if left, ok := e.Left.(*ast.Binary); ok && chains[e.Op] != 0 && chains[left.Op] == chains[e.Op] {
		p.binary(left)
	} else {
		p.operand(e.Left)
	}
	p.write(" ", string(e.Op), " ")
	p.operand(e.Right)
	if e.Escape != "" {
		p.write(" ESCAPE ", String(e.Escape))
	}
}

func (p *printer) function(name string) {
	if !bareWord.MatchString(name) {
		name = Name(name)
	}
	p.write(name, "(")
}

func (p *printer) call(e *ast.Call) {
	p.function(e.Name)
	p.writeIf(e.Distinct, "DISTINCT ")
	args := e.Args
	if len(args) == 3 && slices.Contains(takeUnit, e.Name) {
		if unit, ok := args[0].(*ast.Literal); ok && unit.Kind == ast.StringLiteral && bareWord.MatchString(strings.ToLower(unit.Text)) {
			p.write(unit.Text, ", ")
			args = args[1:]
		}
	}
	list(p, "", args, p.argument, "")
	p.write(")")
	if e.Filter != nil {
		p.clause(" FILTER (WHERE ", e.Filter)
		p.write(")")
	}
	p.writeIf(e.Nulls != "", " "+string(e.Nulls))
}

// argument encloses conditions, since position(a IN b) and its kin have keywords of their own.
func (p *printer) argument(e ast.Expr) {
	if _, isStar := e.(*ast.Star); isStar {
		p.expr(e)
	} else {
		p.operand(e)
	}
}

func (p *printer) window(window ast.Window) {
	if window.Name != "" {
		p.word(window.Name)
		return
	}
	p.write("(")
	space := ""
	if list(p, "PARTITION BY ", window.PartitionBy, p.expr, ""); window.PartitionBy != nil {
		space = " "
	}
	if list(p, space+"ORDER BY ", window.OrderBy, p.sortItem, ""); window.OrderBy != nil {
		space = " "
	}
	if frame := window.Frame; frame != nil {
		p.write(space, map[bool]string{false: "ROWS", true: "RANGE"}[frame.Range], " BETWEEN ")
		p.bound(frame.Start)
		p.write(" AND ")
		p.bound(frame.End)
	}
	p.write(")")
}

func (p *printer) bound(bound ast.Bound) {
	if bound.Offset != nil {
		p.operand(bound.Offset)
	}
	p.write([...]string{
		ast.UnboundedPreceding: "UNBOUNDED PRECEDING", ast.Preceding: " PRECEDING", ast.CurrentRow: "CURRENT ROW",
		ast.Following: " FOLLOWING", ast.UnboundedFollowing: "UNBOUNDED FOLLOWING",
	}[bound.Kind])
}

func (p *printer) sortItem(item ast.SortItem) {
	p.expr(item.Expr)
	p.writeIf(item.Descending, " DESC")
	if item.NullsFirst == item.Descending {
		p.write(map[bool]string{false: " NULLS LAST", true: " NULLS FIRST"}[item.NullsFirst])
	}
}
