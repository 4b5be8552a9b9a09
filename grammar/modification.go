package grammar

import (
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/lakesql/lakesql/internal/ast"
)

var insertLacks = []string{"REPLACE WHERE", "REPLACE USING", "REPLACE ON", "IF NOT EXISTS", "WITH SCHEMA EVOLUTION"}

type insert struct {
	Pos       lexer.Position
	Overwrite bool             `parser:"'INSERT' ( 'INTO' | @'OVERWRITE' ) 'TABLE'?"`
	Table     tableName        `parser:"@@"`
	Partition []partitionValue `parser:"( 'PARTITION' '(' @@ ( ',' @@ )* ')' )?"`
	ByName    bool             `parser:"( @'BY' 'NAME'"`
	Columns   []dottedName     `parser:"| (?! '(' ( '(' | ( 'SELECT' | 'VALUES' | 'TABLE' | 'WITH' ) (?! ',' | ')' ) ) ) '(' @@ ( ',' @@ )* ')' )?"`
	Query     query            `parser:"@@"`
}

type partitionValue struct {
	Column dottedName `parser:"@@"`
	Value  expression `parser:"( '=' @@ )?"`
}

func (i *insert) statement() (ast.Statement, error) {
	source, err := i.Query.build()
	return &ast.Insert{
		Node: node(i.Pos), Table: i.Table.name, Overwrite: i.Overwrite, Columns: names(i.Columns), ByName: i.ByName, Query: source,
		Partition: convert(i.Partition, func(p partitionValue) ast.PartitionValue {
			return ast.PartitionValue{Column: p.Column.name, Value: p.Value.tree}
		}),
	}, err
}
