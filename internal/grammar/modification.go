package grammar

import (
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/lakesql/lakesql/internal/ast"
)

var insertLacks = []string{"REPLACE USING", "REPLACE ON", "IF NOT EXISTS", "WITH SCHEMA EVOLUTION"}

type insert struct {
	Pos       lexer.Position
	Overwrite bool             `parser:"'INSERT' ( 'INTO' | @'OVERWRITE' ) 'TABLE'?"`
	Table     tableName        `parser:"@@"`
	Partition []partitionValue `parser:"( 'PARTITION' '(' @@ ( ',' @@ )* ')' )?"`
	ByName    bool             `parser:"( @'BY' 'NAME'"`
	Columns   []dottedName     `parser:"| (?! '(' ( '(' | ( 'SELECT' | 'VALUES' | 'TABLE' | 'WITH' ) (?! ',' | ')' ) ) ) '(' @@ ( ',' @@ )* ')' )?"`
	Replace   expression       `parser:"( 'REPLACE' 'WHERE' @@ )?"`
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
		ReplaceWhere: i.Replace.tree,
		Partition: convert(i.Partition, func(p partitionValue) ast.PartitionValue {
			return ast.PartitionValue{Column: p.Column.name, Value: p.Value.tree}
		}),
	}, err
}

// targetTable is the table that a statement changes, and its alias.
type targetTable struct {
	Table     tableName  `parser:"@@"`
	Alias     identifier `parser:"( 'AS' @@"`
	BareAlias bareAlias  `parser:"| (?! 'SET' ) @@ )?"`
}

func (t targetTable) build() *ast.TableRef {
	return &ast.TableRef{Node: t.Table.name.Node, Table: t.Table.name, Alias: ast.Alias{Name: t.Alias.text + t.BareAlias.text}}
}

type deleteRows struct {
	Pos   lexer.Position
	Table targetTable `parser:"'DELETE' 'FROM' @@"`
	Where expression  `parser:"( 'WHERE' @@ )?"`
}

func (d *deleteRows) statement() (ast.Statement, error) {
	return &ast.Delete{Node: node(d.Pos), Table: d.Table.build(), Where: d.Where.tree}, nil
}

type truncate struct {
	Pos   lexer.Position
	Table tableName `parser:"'TRUNCATE' 'TABLE'? @@"`
}

func (t *truncate) statement() (ast.Statement, error) {
	return &ast.Truncate{Node: node(t.Pos), Table: t.Table.name}, nil
}

type update struct {
	Pos   lexer.Position
	Table targetTable  `parser:"'UPDATE' @@"`
	Set   []assignment `parser:"'SET' @@ ( ',' @@ )*"`
	Where expression   `parser:"( 'WHERE' @@ )?"`
}

func (u *update) statement() (ast.Statement, error) {
	return &ast.Update{Node: node(u.Pos), Table: u.Table.build(), Set: convert(u.Set, assignment.build), Where: u.Where.tree}, nil
}

type assignment struct {
	Column dottedName `parser:"@@ '='"`
	Value  expression `parser:"@@"`
}

func (a assignment) build() ast.Assignment {
	return ast.Assignment{Column: a.Column.name, Value: a.Value.tree}
}
