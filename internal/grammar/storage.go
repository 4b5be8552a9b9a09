package grammar

import (
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/lakesql/lakesql/internal/ast"
)

type describedStorage struct {
	Table  tableName  `parser:"@@"`
	Retain *retention `parser:"( 'RETAIN' @@ )?"`
}

type showStorage struct {
	Pos       lexer.Position
	Container *container  `parser:"'SHOW' 'STORAGE' ( ( 'IN' | 'FROM' ) ( (?! Word ( '.' | EOF ) ) @@"`
	Name      *dottedName `parser:"| @@ ) )?"`
}

func (s *showStorage) statement() (ast.Statement, error) {
	built := &ast.ShowStorage{Inspection: inspection(s.Pos)}
	if s.Container != nil {
		built.Scope = s.Container.scope()
	} else if s.Name != nil {
		built.Scope.Name = s.Name.name
	}
	return built, nil
}

type showVersions struct {
	Pos   lexer.Position
	Tags  bool      `parser:"'SHOW' ( 'VERSIONS' | @'TAGS' ) ( (?! Word ( '.' | EOF ) ) ( 'IN' | 'FROM' | 'ON' | 'OF' ) )?"`
	Table tableName `parser:"@@"`
}

func (s *showVersions) statement() (ast.Statement, error) {
	if s.Tags {
		return &ast.ShowTags{Inspection: inspection(s.Pos), Table: s.Table.name}, nil
	}
	return &ast.ShowVersions{Inspection: inspection(s.Pos), Table: s.Table.name}, nil
}

// tagName may be quoted as a name, or as the string by which VERSION AS OF finds it.
type tagName struct {
	Name   identifier `parser:"  @@"`
	Quoted text       `parser:"| @@"`
}

func (n tagName) build() string { return n.Name.text + n.Quoted.value }

type createTag struct {
	Pos         lexer.Position
	IfNotExists bool        `parser:"'CREATE' 'TAG' ( @'IF' 'NOT' 'EXISTS' )?"`
	Name        tagName     `parser:"@@"`
	Version     *expression `parser:"( 'AS' 'OF' 'VERSION' @@ )?"`
	Retain      *retention  `parser:"( 'RETAIN' @@ )?"`
}

func (c *createTag) build(at ast.Node, table ast.TableName) (_ ast.Statement, err error) {
	built := &ast.CreateTag{Node: at, Table: table, Name: c.Name.build(), IfNotExists: c.IfNotExists}
	if c.Version != nil {
		built.AsOf = &ast.AsOf{Node: node(c.Pos), Version: c.Version.tree}
	}
	built.Retain, err = c.Retain.optional()
	return built, err
}

type dropTag struct {
	IfExists bool    `parser:"'DROP' 'TAG' ( @'IF' 'EXISTS' )?"`
	Name     tagName `parser:"@@"`
}
