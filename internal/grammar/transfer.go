package grammar

import (
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/lakesql/lakesql/internal/ast"
)

type copyInto struct {
	Pos           lexer.Position
	Table         tableName   `parser:"'COPY' 'INTO' @@"`
	Path          text        `parser:"'FROM' @@"`
	Format        identifier  `parser:"( 'FILEFORMAT' '='? ( @@"`
	QuotedFormat  text        `parser:"| @@ ) )?"`
	Pattern       text        `parser:"( 'PATTERN' '='? @@ )?"`
	FormatOptions *properties `parser:"( 'FORMAT_OPTIONS' @@ )?"`
	CopyOptions   *properties `parser:"( 'COPY_OPTIONS' @@ )?"`
}

func (c *copyInto) statement() (_ ast.Statement, err error) {
	built := &ast.CopyInto{
		Node: node(c.Pos), Table: c.Table.name, Path: c.Path.value, Format: c.Format.text + c.QuotedFormat.value, Pattern: c.Pattern.value,
	}
	if c.FormatOptions != nil {
		built.FormatOptions, err = c.FormatOptions.build()
	}
	if c.CopyOptions != nil && err == nil {
		built.CopyOptions, err = c.CopyOptions.build()
	}
	return built, err
}

type copyTo struct {
	Pos     lexer.Position
	Query   query          `parser:"'COPY' '(' @@ ')'"`
	Path    text           `parser:"'TO' @@"`
	Options []exportOption `parser:"( 'WITH'? '(' @@ ( ',' @@ )* ')' )?"`
}

// exportOption is a name and its value; a name alone is true.
type exportOption struct {
	Pos  lexer.Position
	Name identifier `parser:"@@ '='?"`
	Text *text      `parser:"( @@"`
	Word identifier `parser:"| @@ )?"`
}

func (c *copyTo) statement() (ast.Statement, error) {
	source, err := c.Query.build()
	built, seen := &ast.CopyTo{Node: node(c.Pos), Query: source, Path: c.Path.value}, map[string]bool{}
	for _, each := range c.Options {
		option := ast.Property{Node: node(each.Pos), Key: strings.ToUpper(each.Name.text), Value: each.Word.text}
		if each.Text != nil {
			option.Value = each.Text.value
		} else if option.Value == "" {
			option.Value = "true"
		}
		if seen[option.Key] {
			return nil, usage("DUPLICATE_KEY", option.Pos, "the option %s is given twice", option.Key).WithNext("remove one of the two")
		}
		seen[option.Key] = true
		switch on := strings.EqualFold(option.Value, "true"); {
		case option.Key != "OVERWRITE":
			built.Options = append(built.Options, option)
		case on || strings.EqualFold(option.Value, "false"):
			built.Overwrite = on
		default:
			return nil, usage("INVALID_OPTION_VALUE", option.Pos, "the option OVERWRITE cannot be %s", ast.QuoteString(option.Value)).WithNext("it takes true or false")
		}
	}
	return built, err
}
