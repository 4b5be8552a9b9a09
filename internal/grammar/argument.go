package grammar

import (
	"fmt"
	"strconv"
	"time"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/table"
)

// Value is what a parameter marker stands for. It becomes one token of its own
// type and is never scanned, so nothing in it can act as SQL.
type Value struct {
	kind lexer.TokenType
	text string
}

// Argument gives a Value to :Name, or without a Name to the next ?.
type Argument struct {
	Name  string
	Value Value
}

// NullValue returns NULL.
func NullValue() Value { return Value{kind: nullToken} }

// BoolValue returns a BOOLEAN.
func BoolValue(b bool) Value { return Value{booleanToken, strconv.FormatBool(b)} }

// IntValue returns a number that is typed as its literal would be.
func IntValue(n int64) Value { return Value{numberToken, strconv.FormatInt(n, 10)} }

// UintValue is IntValue for numbers that may need a DECIMAL.
func UintValue(n uint64) Value { return Value{numberToken, strconv.FormatUint(n, 10)} }

// FloatValue returns a DOUBLE.
func FloatValue(f float64) Value { return Value{doubleToken, strconv.FormatFloat(f, 'f', -1, 64)} }

// StringValue returns a STRING.
func StringValue(text string) Value { return Value{stringToken, text} }

// BinaryValue returns a BINARY.
func BinaryValue(bytes []byte) Value { return Value{binaryToken, string(bytes)} }

// TimeValue returns a TIMESTAMP, cut to microseconds.
func TimeValue(instant time.Time) Value {
	return Value{timestampToken, instant.UTC().Format("2006-01-02 15:04:05.999999Z07:00")}
}

// DurationValue returns an INTERVAL, cut to microseconds.
func DurationValue(period time.Duration) Value {
	return Value{intervalToken, strconv.FormatInt(period.Microseconds(), 10) + " microseconds"}
}

func (v Value) token(at lexer.Position) token {
	if v.kind == numberToken || v.kind == doubleToken {
		return token{Type: v.kind, Value: v.text, Pos: at}
	}
	return token{Type: v.kind, Value: textMark + v.text, Pos: at}
}

// argumentTypes names the types of token that only an argument can be. Typed
// out, they would be words, and a word can pass for a name.
var argumentTypes = map[lexer.TokenType]string{
	nullToken: "NULL", booleanToken: "BOOLEAN", doubleToken: "DOUBLE", binaryToken: "BINARY", timestampToken: "TIMESTAMP", intervalToken: "INTERVAL",
}

// argumentExpression returns the constant of a token in argumentTypes.
func argumentExpression(t *token) ast.Expr {
	at, text := node(t.Pos), textOf(t)
	switch t.Type {
	case booleanToken:
		return &ast.Literal{Node: at, Kind: ast.BooleanLiteral, Text: text}
	case binaryToken:
		return &ast.Literal{Node: at, Kind: ast.BinaryLiteral, Text: text}
	case timestampToken:
		return &ast.Literal{Node: at, Kind: ast.TimestampLiteral, Text: text}
	case intervalToken:
		return &ast.Interval{Node: at, Text: text}
	case doubleToken:
		return doubleExpression(at, text)
	default:
		return &ast.Literal{Node: at, Kind: ast.NullLiteral}
	}
}

func doubleExpression(at ast.Node, text string) ast.Expr {
	if name, ok := nonFinite[text]; ok {
		return &ast.Cast{Node: at, Operand: &ast.Literal{Node: at, Kind: ast.StringLiteral, Text: name}, To: table.Of(table.Double)}
	}
	return &ast.Literal{Node: at, Kind: ast.NumberLiteral, Text: doubleLiteral(text)}
}

// nonFinite gives Spark's names for the doubles that have no literal.
var nonFinite = map[string]string{"NaN": "NaN", "+Inf": "Infinity", "-Inf": "-Infinity"}

// doubleLiteral respells the plain digits that RETAIN and properties need.
func doubleLiteral(digits string) string {
	f, _ := strconv.ParseFloat(digits, 64) // FloatValue wrote them
	return strconv.FormatFloat(f, 'E', -1, 64)
}

// spellArgument writes a token in argumentTypes as SQL.
func spellArgument(t *token) string {
	switch text := textOf(t); t.Type {
	case booleanToken:
		return text
	case binaryToken:
		return fmt.Sprintf("X'%X'", text)
	case timestampToken, intervalToken:
		return argumentTypes[t.Type] + " " + ast.QuoteString(text)
	case doubleToken:
		if name, ok := nonFinite[text]; ok {
			return "CAST('" + name + "' AS DOUBLE)"
		}
		return doubleLiteral(text)
	default:
		return "NULL"
	}
}
