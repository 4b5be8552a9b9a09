package grammar

import (
	"cmp"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/table"
)

// alteredColumn is one column of ALTER COLUMN. Hive's form repeats the name, and then gives the whole column.
type alteredColumn struct {
	Name     dottedName  `parser:"@@"`
	Type     *columnType `parser:"( 'TYPE' @@"`
	Comment  *text       `parser:"| 'COMMENT' @@"`
	Required bool        `parser:"| @'SET' 'NOT' 'NULL'"`
	Optional bool        `parser:"| @'DROP' 'NOT' 'NULL'"`
	Moved    *place      `parser:"| @@"`
	NewName  *identifier `parser:"| (?! Word 'IDENTITY' ) (?= ( Word | Quoted | Given ) Word ) @@"`
	Restated *columnType `parser:"  @@ )"`
	Place    *place      `parser:"@@?"`
}

type place struct {
	Pos   lexer.Position
	First bool       `parser:"  @'FIRST'"`
	After identifier `parser:"| 'AFTER' @@"`
}

func alterColumns(at ast.Node, name ast.TableName, columns []alteredColumn) (ast.Statement, error) {
	built := &ast.AlterColumns{Node: at, Table: name}
	for _, column := range columns {
		alteration, err := column.build()
		if err != nil {
			return nil, err
		}
		built.Columns = append(built.Columns, alteration)
	}
	return built, nil
}

func (c alteredColumn) build() (table.ColumnAlteration, error) {
	name := c.Name.name
	built := table.ColumnAlteration{Column: name.Parts, Comment: c.Comment.optional()}
	if c.NewName != nil && !strings.EqualFold(c.NewName.text, name.Parts[len(name.Parts)-1]) {
		return built, unsupported(name.Pos, "renaming with CHANGE COLUMN").
			WithNext("use ALTER TABLE … RENAME COLUMN %s TO %s", name, table.QuoteName(c.NewName.text))
	}
	if c.Required || c.Optional {
		built.Nullable = &c.Optional
	}
	if given := cmp.Or(c.Type, c.Restated); given != nil {
		field := given.field
		if kind := field.Type.Kind; kind.Nested() && kind != table.Variant {
			return built, unsupported(name.Pos, "a new type for a whole "+kind.String()).
				WithNext("alter its parts, as in %s.field, %[1]s.element or %[1]s.value, or use ADD COLUMN", name)
		}
		if built.Type = &field; field.Comment != "" {
			built.Comment = &field.Comment
		}
		if !field.Nullable {
			built.Nullable = new(false)
		}
	}
	if c.Moved != nil && c.Place != nil {
		return built, usage("DUPLICATE_CLAUSES", position(c.Place.Pos), "FIRST or AFTER may be given only once").WithNext("remove one of the two")
	}
	if moved := cmp.Or(c.Moved, c.Place); moved != nil {
		built.First, built.After = moved.First, moved.After.text
	}
	return built, nil
}
