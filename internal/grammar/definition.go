package grammar

import (
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/lakesql/lakesql/internal/ast"
)

var (
	createSchemaLacks = []string{"COMMENT", "LOCATION", "MANAGED LOCATION", "WITH DBPROPERTIES", "WITH PROPERTIES"}
	createTableLacks  = []string{
		"CLUSTERED BY", "OPTIONS", "STORED AS", "ROW FORMAT", "SKEWED BY", "LIKE", "SHALLOW CLONE", "DEEP CLONE", "CLONE",
		"CONSTRAINT", "PRIMARY KEY", "FOREIGN KEY", "REFERENCES", "UNIQUE", "CHECK",
	}
)

type createSchema struct {
	Pos         lexer.Position
	IfNotExists bool       `parser:"'CREATE' ( 'SCHEMA' | 'DATABASE' | 'NAMESPACE' ) ( @'IF' 'NOT' 'EXISTS' )?"`
	Name        dottedName `parser:"@@"`
}

func (c *createSchema) statement() (ast.Statement, error) {
	return &ast.CreateSchema{Node: node(c.Pos), Name: c.Name.name, IfNotExists: c.IfNotExists}, nil
}

type dropSchema struct {
	Pos      lexer.Position
	IfExists bool       `parser:"'DROP' ( 'SCHEMA' | 'DATABASE' | 'NAMESPACE' ) ( @'IF' 'EXISTS' )?"`
	Name     dottedName `parser:"@@"`
	Cascade  bool       `parser:"( 'RESTRICT' | @'CASCADE' )?"`
}

func (d *dropSchema) statement() (ast.Statement, error) {
	return &ast.DropSchema{Node: node(d.Pos), Name: d.Name.name, IfExists: d.IfExists, Cascade: d.Cascade}, nil
}

type createTable struct {
	Pos         lexer.Position
	OrReplace   bool               `parser:"( 'CREATE' ( @'OR' 'REPLACE' )?"`
	MustExist   bool               `parser:"| @'REPLACE' ) 'TABLE'"`
	IfNotExists bool               `parser:"( @'IF' 'NOT' 'EXISTS' )?"`
	Table       tableName          `parser:"@@"`
	Columns     []columnDefinition `parser:"( (?! '(' 'SELECT' ) '(' @@ ( ',' @@ )* ')' )?"`
	Clauses     []tableClause      `parser:"@@*"`
	As          *query             `parser:"( 'AS' @@ | (?= '('? 'SELECT' ) @@ )?"`
}

// columnDefinition looks ahead so that a table constraint is not read as a column of an unknown type.
type columnDefinition struct {
	Pos  lexer.Position
	Name identifier `parser:"(?! 'CONSTRAINT' ~',' ( 'PRIMARY' | 'FOREIGN' | 'CHECK' | 'UNIQUE' ) | ( 'PRIMARY' | 'FOREIGN' ) 'KEY' | ( 'CHECK' | 'UNIQUE' ) '(' ) @@"`
	Type ruledType  `parser:"@@"`
}

func defineColumn(at lexer.Position, name string, columnType columnType) ast.ColumnDefinition {
	columnType.field.Name = name
	return ast.ColumnDefinition{Node: node(at), Field: columnType.field}
}

type tableClause struct {
	Pos           lexer.Position
	Using         *identifier       `parser:"  'USING' @@"`
	PartitionedBy []partitionColumn `parser:"| 'PARTITIONED' 'BY' '(' @@ ( ',' @@ )* ')'"`
	ClusterBy     []dottedName      `parser:"| 'CLUSTER' 'BY' '(' @@ ( ',' @@ )* ')'"`
	Location      *text             `parser:"| 'LOCATION' @@"`
	Comment       *text             `parser:"| 'COMMENT' @@"`
	Properties    *properties       `parser:"| 'TBLPROPERTIES' @@"`
}

type partitionColumn struct {
	Pos       lexer.Position
	Name      dottedName   `parser:"@@"`
	Transform []expression `parser:"( '(' @@ ( ',' @@ )* ')'"`
	Type      *columnType  `parser:"| @@ )?"`
}

func (c *createTable) statement() (_ ast.Statement, err error) {
	built := &ast.CreateTable{Node: node(c.Pos), Table: c.Table.name, IfNotExists: c.IfNotExists, Replace: c.OrReplace || c.MustExist, MustExist: c.MustExist}
	if built.Replace && built.IfNotExists {
		return nil, syntaxError(built.Pos, "REPLACE and IF NOT EXISTS contradict each other").WithNext("keep one of them")
	}
	for _, column := range c.Columns {
		defined := defineColumn(column.Pos, column.Name.text, column.Type.columnType)
		defined.Rule = column.Type.rule
		built.Columns = append(built.Columns, defined)
	}
	seen := clauseSet{}
	for _, clause := range c.Clauses {
		name, err := clause.addTo(built)
		if err != nil {
			return nil, err
		}
		if err := seen.add(name, clause.Pos); err != nil {
			return nil, err
		}
	}
	if c.As != nil {
		built.As, err = c.As.build()
	}
	return built, err
}

// addTo puts the clause into a statement and returns its name.
func (c *tableClause) addTo(create *ast.CreateTable) (name string, err error) {
	switch {
	case c.Using != nil:
		name, create.Using = "USING", strings.ToLower(c.Using.text)
	case c.Location != nil:
		if c.Location.value == "" {
			return "", usage("INVALID_EMPTY_LOCATION", position(c.Pos), "LOCATION cannot be empty")
		}
		name, create.Location = "LOCATION", c.Location.optional()
	case c.ClusterBy != nil:
		name, create.ClusterBy = "CLUSTER BY", names(c.ClusterBy)
	case c.Comment != nil:
		name, create.Comment = "COMMENT", c.Comment.value
	case c.Properties != nil:
		name = "TBLPROPERTIES"
		create.Properties, err = c.Properties.build()
	default:
		name, err = "PARTITIONED BY", partitionBy(create, c.PartitionedBy)
	}
	return name, err
}

type dropTable struct {
	Pos      lexer.Position
	IfExists bool      `parser:"'DROP' 'TABLE' ( @'IF' 'EXISTS' )?"`
	Table    tableName `parser:"@@"`
	Purge    bool      `parser:"@'PURGE'?"`
}

func (d *dropTable) statement() (ast.Statement, error) {
	return &ast.DropTable{Node: node(d.Pos), Table: d.Table.name, IfExists: d.IfExists, Purge: d.Purge}, nil
}

type properties struct {
	List []property `parser:"'(' @@ ( ',' @@ )* ')'"`
}

type property struct {
	Pos     lexer.Position
	Key     propertyKey `parser:"@@ ( '=' | '==' )?"`
	Text    text        `parser:"( @@"`
	Number  string      `parser:"| @( '-'? Number | Double )"`
	Boolean string      `parser:"| @( 'TRUE' | 'FALSE' | Boolean ) )"`
}

// propertyKey takes one string only, since the value may follow without an equals sign.
type propertyKey struct {
	Quoted string     `parser:"  @String"`
	Bare   dottedName `parser:"| @@"`
}

func (k propertyKey) build() string {
	return strings.TrimPrefix(k.Quoted, textMark) + strings.Join(k.Bare.name.Parts, ".")
}

func (p *properties) build() ([]ast.Property, error) {
	built := make([]ast.Property, len(p.List))
	seen := map[string]bool{}
	for i, each := range p.List {
		key := each.Key.build()
		if seen[key] {
			return nil, usage("DUPLICATE_KEY", position(each.Pos), "the property %s is given twice", ast.QuoteString(key)).
				WithNext("remove one of the two")
		}
		seen[key] = true
		built[i] = ast.Property{Node: node(each.Pos), Key: key, Value: each.Text.value + each.Number + strings.ToLower(strings.TrimPrefix(each.Boolean, textMark))}
	}
	return built, nil
}
