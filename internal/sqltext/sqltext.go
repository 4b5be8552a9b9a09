// Package sqltext prints syntax trees as Spark SQL.
//
// Every name is in backticks and every literal is spelled afresh, so text that a
// user gave stays text. Spark reads the result as lakesql reads the tree.
package sqltext

import (
	"encoding/hex"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// Options change names on their way out. The zero value prints them as they are.
type Options struct {
	// Relation replaces each *ast.TableFunction, and each *ast.TableRef that is not a query of a WITH clause.
	Relation func(ast.Relation) (ast.Relation, error)
	// Column is shown each name of a column, and the qualifier of each star with "*"
	// after it. It returns how many parts to leave off the front.
	Column func(ast.Name) (dropped int, err error)
}

// Lacking is the error for what lakesql has and Spark does not.
func Lacking(position fault.Position, what string) *fault.Error {
	return fault.New("REMOTE_UNSUPPORTED", "Spark has no %s", what).At(position)
}

// Statement prints a query, INSERT, DELETE, UPDATE, MERGE, OPTIMIZE or REORG.
func Statement(statement ast.Statement, options Options) (string, error) {
	p := newPrinter(options)
	p.statement(statement)
	return p.finish()
}

// Expression prints an expression.
func Expression(e ast.Expr, options Options) (string, error) {
	p := newPrinter(options)
	p.expr(e)
	return p.finish()
}

// Name quotes each part of a dotted name.
func Name(parts ...string) string {
	quoted := make([]string, len(parts))
	for i, part := range parts {
		quoted[i] = "`" + strings.ReplaceAll(part, "`", "``") + "`"
	}
	return strings.Join(quoted, ".")
}

// Spark would take ${…} for a variable even in quotes.
var stringEscapes = strings.NewReplacer("${", `$\{`, "\x00", `\u0000`)

// String spells a string, which need not be valid UTF-8.
func String(text string) string {
	if !utf8.ValidString(text) {
		return "CAST(" + binary(text) + " AS string)"
	}
	return stringEscapes.Replace(ast.QuoteString(text))
}

func binary(bytes string) string { return "X'" + hex.EncodeToString([]byte(bytes)) + "'" }

// spellType spells a type.
func spellType(t table.Type) string {
	if t.Kind != table.Struct && t.Kind != table.Array && t.Kind != table.Map {
		return t.String()
	}
	parts := make([]string, len(t.Fields))
	for i, field := range t.Fields {
		if parts[i] = spellType(field.Type); t.Kind != table.Struct {
			continue
		}
		if parts[i] = Name(field.Name) + ": " + parts[i]; !field.Nullable {
			parts[i] += " NOT NULL"
		}
	}
	return t.Kind.String() + "<" + strings.Join(parts, ", ") + ">"
}

// printer keeps the first error, and prints on regardless.
type printer struct {
	Options
	text strings.Builder
	err  error
	// named are the queries of WITH clauses that are in sight.
	named []string
	// relations counts the relations by their names in lower case.
	relations map[string]int
	// shortened are the columns that lost part of their qualifier.
	shortened []ast.Name
}

func newPrinter(options Options) *printer {
	return &printer{Options: options, relations: map[string]int{}}
}

func (p *printer) finish() (string, error) {
	for _, column := range p.shortened {
		if p.relations[strings.ToLower(column.Parts[0])] > 1 {
			p.fail(fault.New("AMBIGUOUS_REFERENCE", "on Spark, more than one relation of this statement would be called %s", table.QuoteName(column.Parts[0])).
				At(column.Pos).WithNext("give each an alias of its own"))
		}
	}
	if !utf8.ValidString(p.text.String()) {
		p.fail(Lacking(fault.Position{}, "names that are not valid UTF-8"))
	}
	if p.err != nil {
		return "", p.err
	}
	return p.text.String(), nil
}

func (p *printer) fail(err error) {
	if p.err == nil {
		p.err = err
	}
}

func (p *printer) unknown(node interface{ Position() fault.Position }) {
	p.fail(Lacking(node.Position(), fmt.Sprintf("counterpart of %T", node)))
}

func (p *printer) write(pieces ...string) {
	for _, piece := range pieces {
		p.text.WriteString(piece)
	}
}

func (p *printer) writeIf(wanted bool, text string) {
	if wanted {
		p.write(text)
	}
}

// list prints items with commas between, and nothing at all if there are none.
func list[T any](p *printer, before string, items []T, item func(T), after string) {
	for i, each := range items {
		p.write(before)
		item(each)
		before = ", "
		p.writeIf(i == len(items)-1, after)
	}
}

// clause prints an expression, which may be nil, after its keyword.
func (p *printer) clause(keyword string, e ast.Expr) {
	if e != nil {
		p.write(keyword)
		p.expr(e)
	}
}

func (p *printer) word(name string) { p.write(Name(name)) }

func (p *printer) name(name ast.Name) { p.write(Name(name.Parts...)) }

// column returns the parts by which a column is to be named.
func (p *printer) column(name ast.Name) []string {
	if p.Column == nil {
		return name.Parts
	}
	dropped, err := p.Column(name)
	p.fail(err)
	if name.Parts = name.Parts[dropped:]; dropped > 0 {
		p.shortened = append(p.shortened, name)
	}
	return name.Parts
}
