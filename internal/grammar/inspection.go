package grammar

import (
	"strconv"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/lakesql/lakesql/internal/ast"
)

type use struct {
	Pos     lexer.Position
	Catalog bool       `parser:"( 'SET' @'CATALOG' | 'USE' ( (?! Word ( '.' | EOF ) ) ( @'CATALOG' | 'SCHEMA' | 'DATABASE' | 'NAMESPACE' ) )? )"`
	Name    dottedName `parser:"@@"`
}

func (u *use) statement() (ast.Statement, error) {
	return &ast.Use{Inspection: inspection(u.Pos), Name: u.Name.name, Catalog: u.Catalog}, nil
}

type showSchemas struct {
	Pos     lexer.Position
	Catalog *dottedName `parser:"'SHOW' ( 'SCHEMAS' | 'DATABASES' | 'NAMESPACES' ) ( ( 'IN' | 'FROM' ) @@ )?"`
	Pattern *text       `parser:"( 'LIKE'? @@ )?"`
}

func (s *showSchemas) statement() (ast.Statement, error) {
	return &ast.ShowSchemas{Inspection: inspection(s.Pos), Catalog: s.Catalog.optional(), Pattern: s.Pattern.optional()}, nil
}

type showTables struct {
	Pos     lexer.Position
	Schema  *dottedName `parser:"'SHOW' 'TABLES' ( ( 'IN' | 'FROM' ) @@ )?"`
	Pattern *text       `parser:"( 'LIKE'? @@ )?"`
}

func (s *showTables) statement() (ast.Statement, error) {
	return &ast.ShowTables{Inspection: inspection(s.Pos), Schema: s.Schema.optional(), Pattern: s.Pattern.optional()}, nil
}

type showFunctions struct {
	Pos     lexer.Position
	Pattern *text `parser:"'SHOW' 'FUNCTIONS' ( 'LIKE' @@ | @@ )?"`
}

func (s *showFunctions) statement() (ast.Statement, error) {
	return &ast.ShowFunctions{Inspection: inspection(s.Pos), Pattern: s.Pattern.optional()}, nil
}

type showProperties struct {
	Pos   lexer.Position
	Table tableName    `parser:"'SHOW' 'TBLPROPERTIES' @@"`
	Key   *propertyKey `parser:"( '(' @@ ')' )?"`
}

func (s *showProperties) statement() (ast.Statement, error) {
	built := &ast.ShowProperties{Inspection: inspection(s.Pos), Table: s.Table.name}
	if s.Key != nil {
		built.Key = new(s.Key.build())
	}
	return built, nil
}

type showOfTable struct {
	Pos     lexer.Position
	Create  bool      `parser:"'SHOW' ( @'CREATE' 'TABLE'"`
	Columns bool      `parser:"| @'COLUMNS' ( 'IN' | 'FROM' ) | 'PARTITIONS' )"`
	Table   tableName `parser:"@@"`
}

func (s *showOfTable) statement() (ast.Statement, error) {
	switch at := inspection(s.Pos); {
	case s.Create:
		return &ast.ShowCreateTable{Inspection: at, Table: s.Table.name}, nil
	case s.Columns:
		return &ast.ShowColumns{Inspection: at, Table: s.Table.name}, nil
	default:
		return &ast.ShowPartitions{Inspection: at, Table: s.Table.name}, nil
	}
}

var describeLacks = []string{
	"FUNCTION …: DESCRIBE FUNCTION", "QUERY …: DESCRIBE QUERY", "SELECT …: DESCRIBE of a query", "PARTITION", "AS JSON",
	"VERSION AS OF", "TIMESTAMP AS OF", "@: time travel in DESCRIBE",
}

// describe takes HISTORY, DETAIL and the like as keywords only where a name follows: a table may be called history.
type describe struct {
	Pos       lexer.Position
	History   *history            `parser:"( 'DESCRIBE' | 'DESC' ) ( (?! Word ( '.' | EOF ) ) 'HISTORY' @@"`
	Detail    *tableName          `parser:"| (?! Word ( '.' | EOF ) ) 'DETAIL' @@"`
	Storage   *describedStorage   `parser:"| (?! Word ( '.' | EOF ) ) 'STORAGE' @@"`
	Health    *tableName          `parser:"| (?! Word ( '.' | EOF ) ) 'HEALTH' @@"`
	Container *describedContainer `parser:"| (?! Word ( '.' | EOF ) ) @@"`
	Extended  bool                `parser:"| 'TABLE'? ( (?! Word ( '.' | EOF ) ) @( 'EXTENDED' | 'FORMATTED' ) )?"`
	Table     tableName           `parser:"  @@ )"`
}

type history struct {
	Table tableName    `parser:"@@"`
	Limit *lexer.Token `parser:"( 'LIMIT' @Number )?"`
}

func (d *describe) statement() (ast.Statement, error) {
	switch {
	case d.Detail != nil:
		return &ast.DescribeDetail{Inspection: inspection(d.Pos), Table: d.Detail.name}, nil
	case d.Storage != nil:
		retain, err := d.Storage.Retain.optional()
		return &ast.DescribeStorage{Inspection: inspection(d.Pos), Table: d.Storage.Table.name, Retain: retain}, err
	case d.Health != nil:
		return &ast.DescribeHealth{Inspection: inspection(d.Pos), Table: d.Health.name}, nil
	case d.Container != nil:
		return &ast.DescribeScope{Inspection: inspection(d.Pos), Scope: container(*d.Container).scope()}, nil
	case d.History == nil:
		return &ast.DescribeTable{Inspection: inspection(d.Pos), Table: d.Table.name, Extended: d.Extended}, nil
	}
	built := &ast.DescribeHistory{Inspection: inspection(d.Pos), Table: d.History.Table.name}
	if limit := d.History.Limit; limit != nil {
		count, err := strconv.ParseInt(limit.Value, 10, 64)
		if err != nil || count < 0 {
			return nil, syntaxError(position(limit.Pos), "LIMIT takes a whole number of at most 18 digits")
		}
		built.Limit = &count
	}
	return built, nil
}
