package grammar

import (
	"strconv"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/lakesql/lakesql/internal/ast"
)

type callProcedure struct {
	Pos       lexer.Position
	Name      dottedName `parser:"'CALL' @@"`
	Arguments []argument `parser:"'(' ( @@ ( ',' @@ )* )? ')'"`
}

// argument also takes the one character that editors and web pages make of =>.
type argument struct {
	Pos   lexer.Position
	Name  identifier `parser:"( (?= ( Word | Quoted ) ( '=>' | '⇒' ) ) @@ ( '=>' | '⇒' ) )?"`
	Value expression `parser:"@@"`
}

func (c *callProcedure) statement() (ast.Statement, error) {
	arguments := convert(c.Arguments, func(a argument) ast.Argument {
		return ast.Argument{Node: node(a.Pos), Name: a.Name.text, Value: a.Value.tree}
	})
	return &ast.CallProcedure{Node: node(c.Pos), Name: c.Name.name, Arguments: arguments}, nil
}

type expire struct {
	Pos    lexer.Position
	Table  tableName    `parser:"( 'EXPIRE' | 'EXPIRE_SNAPSHOTS' ) @@"`
	Retain retention    `parser:"'RETAIN' @@"`
	Last   *lexer.Token `parser:"( 'RETAIN' 'LAST' @Number )?"`
	DryRun bool         `parser:"( @'DRY' 'RUN' )?"`
}

func (e *expire) statement() (_ ast.Statement, err error) {
	built := &ast.Expire{Node: node(e.Pos), Table: e.Table.name, RetainLast: 1, DryRun: e.DryRun}
	if e.Last != nil {
		if built.RetainLast, err = strconv.ParseInt(e.Last.Value, 10, 32); err != nil || built.RetainLast < 1 {
			return nil, syntaxError(position(e.Last.Pos), "RETAIN LAST takes a whole number of snapshots, at least 1")
		}
	}
	built.Retain, err = e.Retain.period()
	return built, err
}

type rewriteManifests struct {
	Pos    lexer.Position
	Table  tableName `parser:"'REWRITE_MANIFESTS' @@"`
	DryRun bool      `parser:"( @'DRY' 'RUN' )?"`
}

func (r *rewriteManifests) statement() (ast.Statement, error) {
	return &ast.RewriteManifests{Node: node(r.Pos), Table: r.Table.name, DryRun: r.DryRun}, nil
}
