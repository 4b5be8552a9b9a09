package grammar

import (
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/table"
)

var alterTableLacks = []string{
	"SET DEFAULT", "DROP DEFAULT", "REPLACE COLUMNS", "PARTITION FIELD", "REPLACE PARTITION FIELD", "REPLACE BRANCH", "REPLACE TAG",
	"WRITE: WRITE ORDERED BY and its kin", "IDENTIFIER FIELDS", "OWNER TO", "SET TAGS", "UNSET TAGS",
	"RECOVER PARTITIONS", "SET LOCATION", "SET SERDE", "SET SERDEPROPERTIES", "PARTITION", "BRANCH", "OR REPLACE",
	"SYNC IDENTITY", "PRIMARY KEY", "FOREIGN KEY", "UNIQUE", "NOT ENFORCED", "DROP FEATURE", "RENAME TO", "CLUSTER BY AUTO", "DEFAULT", "GENERATED",
}

type alterTable struct {
	Pos        lexer.Position
	Table      tableName        `parser:"'ALTER' 'TABLE' @@"`
	Set        *properties      `parser:"( 'SET' 'TBLPROPERTIES' @@"`
	Unset      *unsetProperties `parser:"| 'UNSET' @@"`
	Constrain  *addConstraint   `parser:"| (?= 'ADD' 'CONSTRAINT' ) @@"`
	Release    *dropConstraint  `parser:"| (?= 'DROP' 'CONSTRAINT' ) @@"`
	Tag        *createTag       `parser:"| @@"`
	Untag      *dropTag         `parser:"| (?= 'DROP' 'TAG' ) @@"`
	Predictive *predictive      `parser:"| @@"`
	Add        []newColumn      `parser:"| 'ADD' ( 'COLUMN' | 'COLUMNS' ) ( '(' @@ ( ',' @@ )* ')' | @@ ( ',' @@ )* )"`
	Alter      []alteredColumn  `parser:"| ( 'ALTER' | 'CHANGE' ) 'COLUMN'? @@ ( ',' @@ )*"`
	Rename     *renameColumn    `parser:"| 'RENAME' @@"`
	Drop       *dropColumns     `parser:"| 'DROP' @@"`
	ClusterBy  []dottedName     `parser:"| 'CLUSTER' 'BY' ( 'NONE' | '(' @@ ( ',' @@ )* ')' ) )"`
}

func (a *alterTable) statement() (ast.Statement, error) {
	at, table := node(a.Pos), a.Table.name
	switch {
	case a.Set != nil:
		set, err := a.Set.build()
		return &ast.SetProperties{Node: at, Table: table, Properties: set}, err
	case a.Unset != nil:
		return &ast.UnsetProperties{Node: at, Table: table, IfExists: a.Unset.IfExists, Keys: convert(a.Unset.Keys, propertyKey.build)}, nil
	case a.Constrain != nil:
		return &ast.AddConstraint{Node: at, Table: table, Name: a.Constrain.Name.text, Check: a.Constrain.Check.text}, nil
	case a.Release != nil:
		return &ast.DropConstraint{Node: at, Table: table, IfExists: a.Release.IfExists, Name: a.Release.Name.text}, nil
	case a.Tag != nil:
		return a.Tag.build(at, table)
	case a.Untag != nil:
		return &ast.DropTag{Node: at, Table: table, Name: a.Untag.Name.build(), IfExists: a.Untag.IfExists}, nil
	case a.Predictive != nil:
		return a.Predictive.build(at, ast.Scope{Level: ast.TableLevel, Table: table}), nil
	case a.Add != nil:
		return &ast.AddColumns{Node: at, Table: table, Columns: convert(a.Add, newColumn.build)}, nil
	case a.Alter != nil:
		return alterColumns(at, table, a.Alter)
	case a.Rename != nil:
		return &ast.RenameColumn{Node: at, Table: table, Column: a.Rename.Column.name, To: a.Rename.To.text}, nil
	case a.Drop != nil:
		return &ast.DropColumns{Node: at, Table: table, IfExists: a.Drop.IfExists, Columns: names(a.Drop.Columns)}, nil
	default:
		return &ast.ClusterBy{Node: at, Table: table, Columns: names(a.ClusterBy)}, nil
	}
}

type unsetProperties struct {
	IfExists bool          `parser:"'TBLPROPERTIES' ( @'IF' 'EXISTS' )?"`
	Keys     []propertyKey `parser:"'(' @@ ( ',' @@ )* ')'"`
}

type addConstraint struct {
	Name  identifier      `parser:"'ADD' 'CONSTRAINT' @@"`
	Check storedCondition `parser:"'CHECK' '(' @@ ')'"`
}

// storedCondition is an expression, spelled for a table to keep.
type storedCondition struct{ text string }

func (c *storedCondition) Parse(tokens *lexer.PeekingLexer) (err error) {
	c.text, err = newExpressionParser(cursor{tokens}).storedExpression()
	return err
}

type dropConstraint struct {
	IfExists bool       `parser:"'DROP' 'CONSTRAINT' ( @'IF' 'EXISTS' )?"`
	Name     identifier `parser:"@@"`
}

type newColumn struct {
	Pos   lexer.Position
	Name  dottedName `parser:"(?! 'IF' 'NOT' ) @@"`
	Type  columnType `parser:"@@"`
	First bool       `parser:"( @'FIRST'"`
	After identifier `parser:"| 'AFTER' @@ )?"`
}

func (c newColumn) build() ast.NewColumn {
	parts := c.Name.name.Parts
	last := len(parts) - 1
	return ast.NewColumn{ColumnDefinition: defineColumn(c.Pos, parts[last], c.Type), Parent: parts[:last], First: c.First, After: c.After.text}
}

type renameColumn struct {
	Column dottedName `parser:"'COLUMN' @@"`
	To     identifier `parser:"'TO' @@"`
}

type dropColumns struct {
	IfExists bool         `parser:"( 'COLUMN' | 'COLUMNS' ) ( @'IF' 'EXISTS' )?"`
	Columns  []dottedName `parser:"( '(' @@ ( ',' @@ )* ')' | @@ ( ',' @@ )* )"`
}

type convertToDelta struct {
	Pos           lexer.Position
	Table         tableName          `parser:"'CONVERT' 'TO' 'DELTA' @@"`
	NoStatistics  bool               `parser:"( @'NO' 'STATISTICS' )?"`
	PartitionedBy []columnDefinition `parser:"( 'PARTITIONED' 'BY' '(' @@ ( ',' @@ )* ')' )?"`
	DryRun        bool               `parser:"( @'DRY' 'RUN' )?"`
}

func (c *convertToDelta) statement() (ast.Statement, error) {
	built := &ast.Convert{Node: node(c.Pos), Table: c.Table.name, NoStatistics: c.NoStatistics, DryRun: c.DryRun}
	for _, column := range c.PartitionedBy {
		if column.Type.rule != (table.ColumnRule{}) {
			return nil, unsupported(position(column.Pos), "DEFAULT or GENERATED in CONVERT TO DELTA")
		}
		built.PartitionedBy = append(built.PartitionedBy, defineColumn(column.Pos, column.Name.text, column.Type.columnType))
	}
	return built, nil
}
