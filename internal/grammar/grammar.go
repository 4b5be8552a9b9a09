// Package grammar turns Spark SQL text into syntax trees with positions. It
// knows no tables.
//
// A script is taken as people save it: UTF-8 or UTF-16, any line ending, with a
// notebook's cell markers. It is parsed whole, in time linear in its length, and
// yields either every statement or one error that says where, and what was
// expected there. All functions may be called from several goroutines.
//
// A ${variable} is text inside quotes, backticks and the value of SET. Elsewhere
// its value must be a number, a name, an expression or a list of those, and it
// can neither act as a keyword nor change how the text around it is grouped. A ? or
// :name is one constant, whatever its argument holds.
package grammar

import (
	"strings"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/grammar/scan"
)

// Statement is one parsed statement.
type Statement = ast.Statement

// Options say where a script came from and what its variables hold.
type Options struct {
	// File names the script in positions.
	File string
	// Vars are the values of ${name}. Using one that is not here is an error.
	Vars map[string]string
	// Arguments are the values of ? and :name. Each must be used.
	Arguments []Argument
}

// Parse returns every statement of a script, or the first error.
func Parse(script []byte, options Options) ([]Statement, error) {
	text, err := decode(script, options.File)
	if err != nil {
		return nil, err
	}
	source := newSource(text, options.File)
	source.resolve = source.lookUpIn(options.Vars)
	source.parameters.arguments = options.Arguments
	var statements []Statement
	for piece := range split(text) {
		parsed, err := source.parsePiece(piece)
		if err != nil {
			return nil, err
		}
		statements = append(statements, parsed...)
	}
	if err := source.parameters.checkAllUsed(); err != nil {
		return nil, err
	}
	return statements, nil
}

// ParseExpression parses one expression, such as a stored constraint. It has no variables.
func ParseExpression(text string) (ast.Expr, error) {
	source := newSource(text, "")
	whole := piece{text: text}
	tokens, err := source.tokenize(whole)
	if err != nil {
		return nil, err
	}
	parsed, err := wholeExpression(tokens)
	if err != nil {
		return nil, diagnose(err, tokens, queryLacks, func(probe []token) error {
			_, err := wholeExpression(probe)
			return err
		})
	}
	return parsed, nil
}

// OneLine respells text on a single line with the same meaning, for a prompt's
// history. Comments are dropped. A line break inside backticks has no other
// spelling, and stays.
func OneLine(text string) string {
	var parts []string
	for piece := range split(strings.ReplaceAll(text, "\r\n", "\n")) {
		statement := inline(piece)
		if statement != "" && piece.end.Kind != scan.End {
			statement += ";"
		}
		if statement != "" {
			parts = append(parts, statement)
		}
		if piece.end.Kind == scan.Configure || piece.end.Kind == scan.OtherCell {
			parts = append(parts, lineBreaks.Replace(piece.end.Text)+";")
		}
	}
	return strings.Join(parts, " ")
}

var lineBreaks = strings.NewReplacer("\n", " ", "\r", " ")

func inline(p piece) string {
	var line strings.Builder
	gap := ""
	for next := range p.tokens() {
		if next.Blank() {
			if gap != "" || next.Kind == scan.Comment || strings.ContainsAny(next.Text, "\r\n") {
				next.Text = " "
			}
			gap = next.Text
			continue
		}
		switch next.Kind {
		case scan.String:
			next.Text = scan.Inline(next)
		case scan.Unclosed:
			next.Text = lineBreaks.Replace(next.Text)
		}
		if line.Len() > 0 {
			line.WriteString(gap)
		}
		line.WriteString(next.Text)
		gap = ""
	}
	return line.String()
}
