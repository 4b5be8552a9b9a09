package grammar

import (
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/lakesql/lakesql/internal/ast"
)

type copyInto struct {
	Pos   lexer.Position
	Table tableName `parser:"'COPY' 'INTO' @@"`
}

func (c *copyInto) statement() (ast.Statement, error) { panic("unfinished") }

type copyTo struct {
	Pos   lexer.Position
	Query query `parser:"'COPY' '(' @@ ')'"`
}

func (c *copyTo) statement() (ast.Statement, error) { panic("unfinished") }
