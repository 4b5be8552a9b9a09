package bind

import (
	"fmt"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/expr"
)

// Name returns the name that Spark gives to a result column without an alias.
// Where Spark's name depends on types, as with date_add for day + 1, this one
// keeps to what was typed.
func (s Scope) Name(e ast.Expr) string {
	inner := e
	for cast, ok := inner.(*ast.Cast); ok; cast, ok = inner.(*ast.Cast) {
		inner = cast.Operand
	}
	if ref, ok := inner.(*ast.ColumnRef); ok {
		if _, _, err := s.Resolve(ref.Name); err == nil {
			return ref.Parts[len(ref.Parts)-1]
		}
	}
	return s.spell(e)
}

func (s Scope) spell(e ast.Expr) string {
	var parts []string
	for _, child := range Children(e) {
		parts = append(parts, s.spell(child))
	}
	switch e := e.(type) {
	case *ast.Literal:
		return spellLiteral(e)
	case *ast.Interval:
		if bound, err := expr.ParseInterval(e); err == nil {
			value, _ := expr.AsLiteral(bound)
			return value.IntervalText(bound.Type())
		}
		return e.Text
	case *ast.ColumnRef:
		return s.spellColumn(e.Name)
	case *ast.Unary:
		return spellUnary(e, parts[0])
	case *ast.Binary:
		_, afterInterval := e.Left.(*ast.Interval)
		if _, interval := e.Right.(*ast.Interval); interval && !afterInterval && (e.Op == ast.Plus || e.Op == ast.Minus) {
			return fmt.Sprintf("%s %s %s", parts[0], e.Op, parts[1])
		}
		if e.Escape != "" {
			parts[1] += " ESCAPE " + ast.QuoteString(e.Escape)
		}
		return spellBinary(e.Op, parts[0], parts[1])
	case *ast.Between:
		return "between(" + strings.Join(parts, ", ") + ")"
	case *ast.In:
		return fmt.Sprintf("(%s IN (%s))", parts[0], strings.Join(parts[1:], ", "))
	case *ast.Case:
		return spellCase(e, parts)
	case *ast.Cast:
		if e.To.Kind.Nested() {
			return parts[0]
		}
		function := "CAST"
		if e.Try {
			function = "TRY_CAST"
		}
		return fmt.Sprintf("%s(%s AS %s)", function, parts[0], strings.ToUpper(e.To.String()))
	case *ast.Call:
		return spellCall(e, parts)
	case *ast.Over:
		return s.spellOver(e)
	case *ast.Index:
		return parts[0] + "[" + parts[1] + "]"
	case *ast.FieldAccess:
		return parts[0] + "." + e.Field
	case *ast.SubqueryExpr:
		if e.Kind == ast.InSubquery {
			return "(" + strings.Join(parts, ", ") + " IN (listquery()))"
		}
		return map[ast.SubqueryKind]string{ast.ScalarSubquery: "scalarsubquery()", ast.ExistsSubquery: "exists()"}[e.Kind]
	default:
		return "1" // the * of count(*)
	}
}

func (s Scope) spellColumn(name ast.Name) string {
	if _, fields, err := s.Resolve(name); err == nil {
		return strings.Join(name.Parts[len(name.Parts)-len(fields)-1:], ".")
	}
	return strings.Join(name.Parts, ".")
}

func spellLiteral(l *ast.Literal) string {
	bound, err := expr.ParseLiteral(Env{}, l)
	if err != nil {
		return l.Text
	}
	value, _ := expr.AsLiteral(bound)
	text := value.Text(bound.Type(), time.UTC)
	switch l.Kind {
	case ast.NullLiteral:
		return "NULL"
	case ast.BinaryLiteral:
		return fmt.Sprintf("X'%X'", text)
	case ast.DateLiteral, ast.TimestampLiteral, ast.TimestampNTZLiteral:
		return strings.ToUpper(bound.Type().String()) + " '" + text + "'"
	default:
		return text
	}
}

func spellUnary(e *ast.Unary, operand string) string {
	switch inner, _ := e.Operand.(*ast.Unary); {
	case e.Op == ast.Not && inner != nil && inner.Op == ast.IsNull:
		return strings.TrimSuffix(operand, "NULL)") + "NOT NULL)"
	case e.Op == ast.IsNull:
		return "(" + operand + " IS NULL)"
	case e.Op == ast.IsTrue || e.Op == ast.IsFalse:
		return fmt.Sprintf("(%s <=> %t)", operand, e.Op == ast.IsTrue)
	case e.Op == ast.BitNot:
		return "~" + operand
	default:
		return fmt.Sprintf("(%s %s)", e.Op, operand)
	}
}

func spellBinary(op ast.Operator, left, right string) string {
	switch op {
	case ast.NotEqual:
		return fmt.Sprintf("(NOT (%s = %s))", left, right)
	case ast.Concat:
		return fmt.Sprintf("concat(%s, %s)", left, right)
	case ast.Like:
		return left + " LIKE " + right
	case ast.ILike:
		return fmt.Sprintf("ilike(%s, %s)", left, right)
	case ast.RLike:
		return fmt.Sprintf("RLIKE(%s, %s)", left, right)
	case ast.IntegerDivide:
		op = "div"
	}
	return fmt.Sprintf("(%s %s %s)", left, op, right)
}

func spellCase(e *ast.Case, parts []string) string {
	var text strings.Builder
	operand := parts[0]
	if e.Operand != nil {
		parts = parts[1:]
	}
	for ; len(parts) > 1; parts = parts[2:] {
		if e.Operand != nil {
			parts[0] = spellBinary(ast.Equal, operand, parts[0])
		}
		fmt.Fprintf(&text, " WHEN %s THEN %s", parts[0], parts[1])
	}
	if e.Else != nil {
		text.WriteString(" ELSE " + parts[0])
	}
	return "CASE" + text.String() + " END"
}

// omittedArguments are the last arguments that a name shows although the call
// left them out, by function and number of arguments given.
var omittedArguments = map[string]map[int]string{
	"round": {1: "0"}, "substring": {2: "2147483647"}, "substr": {2: "2147483647"}, "lpad": {2: " "}, "rpad": {2: " "},
}

func spellCall(call *ast.Call, parts []string) string {
	args := strings.Join(parts[:len(call.Args)], ", ")
	if omitted, ok := omittedArguments[call.Name][len(call.Args)]; ok {
		args += ", " + omitted
	}
	if call.Distinct {
		args = "DISTINCT " + args
	}
	switch {
	case call.Filter != nil:
		return fmt.Sprintf("%s(%s) FILTER (WHERE %s)", call.Name, args, parts[len(parts)-1])
	case call.Name == "date" || call.Name == "timestamp":
		return args
	case call.Name == "isnull":
		return "(" + args + " IS NULL)"
	case call.Name == "isnotnull":
		return "(" + args + " IS NOT NULL)"
	case call.Name == "if":
		return "(IF(" + args + "))"
	case call.Name == "extract":
		return "extract(" + strings.Join(parts, " FROM ") + ")"
	case call.Name == "floor" || call.Name == "ceil" || call.Name == "sqrt":
		return strings.ToUpper(call.Name) + "(" + args + ")"
	default:
		return call.Name + "(" + args + ")"
	}
}
