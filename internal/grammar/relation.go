package grammar

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/lakesql/lakesql/internal/ast"
)

// relation is what FROM reads.
type relation struct {
	Pos       lexer.Position
	Values    *values      `parser:"  @@"`
	Subquery  *subquery    `parser:"| ( @@"`
	Joined    *joined      `parser:"  | '(' @@ ')'"`
	Function  *identifier  `parser:"  | (?! 'LATERAL' ) (?= ( Word | Quoted | Given ) '(' ) @@"`
	Arguments []expression `parser:"    '(' ( ')' | @@ ( ',' @@ )* ')' )"`
	Table     *tableName   `parser:"  | (?! 'LATERAL' ) @@"`
	Suffix    *atSuffix    `parser:"    @@?"`
	AsOf      *asOf        `parser:"    @@?"`
	Options   *properties  `parser:"    ( (?= 'WITH' '(' ) 'WITH' @@ )? )"`
	Alias     *alias       `parser:"  @@?"`
}

func (r *relation) build() (ast.Relation, error) {
	switch {
	case r.Values != nil:
		return r.Values.relation(), nil
	case r.Subquery != nil:
		return &ast.Subquery{Node: node(r.Pos), Query: r.Subquery.built, Alias: r.Alias.build()}, nil
	case r.Joined != nil:
		inner, err := r.Joined.build()
		if err != nil || r.Alias == nil {
			return inner, err
		}
		return &ast.Subquery{Node: node(r.Pos), Query: &ast.Query{Inspection: inspection(r.Pos), Body: selectAll(inner)}, Alias: r.Alias.build()}, nil
	case r.Function != nil:
		name := strings.ToLower(r.Function.text)
		if name == "identifier" {
			return nil, unsupported(position(r.Pos), "IDENTIFIER of an expression").WithNext("give it one string, or a parameter")
		}
		return &ast.TableFunction{Node: node(r.Pos), Name: name, Args: trees(r.Arguments), Alias: r.Alias.build()}, nil
	}
	table, err := tableRef(r.Table.name, r.Suffix, r.AsOf)
	if err != nil {
		return nil, err
	}
	if table.Alias = r.Alias.build(); r.Options == nil {
		return table, nil
	}
	if !slices.Contains(fileFormats, table.Table.Format) {
		return nil, unsupported(position(r.Pos), "WITH options on a table").WithNext("only files take options, as in csv.`./orders.csv` WITH (header = false)")
	}
	table.Options, err = r.Options.build()
	return table, err
}

type alias struct {
	Name     identifier   `parser:"( 'AS' @@"`
	BareName bareAlias    `parser:"| @@ )"`
	Columns  []identifier `parser:"( '(' @@ ( ',' @@ )* ')' )?"`
}

func (a *alias) build() ast.Alias {
	if a == nil {
		return ast.Alias{}
	}
	return ast.Alias{Name: a.Name.text + a.BareName.text, Columns: texts(a.Columns)}
}

// asOf is a time travel clause. Without AS after it, VERSION or TIMESTAMP is an alias.
type asOf struct {
	Pos  lexer.Position
	Past pastVersion `parser:"(?= 'FOR' | Word 'AS' ) @@"`
}

func (a *asOf) build() *ast.AsOf { return a.Past.build() }

// pastVersion is a time travel clause where no alias can stand.
type pastVersion struct {
	Pos       lexer.Position
	Version   expression `parser:"'FOR'? ( ( 'VERSION' | 'SYSTEM_VERSION' ) 'AS' 'OF' @@"`
	Timestamp expression `parser:"| ( 'TIMESTAMP' | 'SYSTEM_TIME' ) 'AS' 'OF' @@ )"`
}

func (a *pastVersion) build() *ast.AsOf {
	return &ast.AsOf{Node: node(a.Pos), Version: a.Version.tree, Timestamp: a.Timestamp.tree}
}

// atSuffix is the @v12 or @yyyyMMddHHmmssSSS after a table's name.
type atSuffix struct {
	Pos  lexer.Position
	Text string `parser:"'@' @( Word | Number | Given )"`
}

// tableRef gathers the time travel of a table, which may be written in three places but only in one.
func tableRef(name ast.TableName, suffix *atSuffix, clause *asOf) (*ast.TableRef, error) {
	table := &ast.TableRef{Node: name.Node, Table: name}
	var travels []*ast.AsOf
	if i := strings.LastIndexByte(name.Path, '@'); i > 0 {
		travel, err := parseSuffix(name.Node, name.Path[i+1:])
		if err != nil {
			return nil, err
		}
		if travel != nil {
			table.Table.Path, travels = name.Path[:i], append(travels, travel)
		}
	}
	if suffix != nil {
		travel, err := parseSuffix(node(suffix.Pos), strings.TrimPrefix(suffix.Text, textMark))
		if err != nil {
			return nil, err
		}
		if travel == nil {
			return nil, syntaxError(position(suffix.Pos), "expected a version or a time after @").
				WithNext("write a version as @v12, and a time as @yyyyMMddHHmmssSSS")
		}
		travels = append(travels, travel)
	}
	if clause != nil {
		travels = append(travels, clause.build())
	}
	if len(travels) > 1 {
		return nil, usage("DELTA_UNSUPPORTED_TIME_TRAVEL_MULTIPLE_FORMATS", travels[1].Pos, "time travel is given twice for one table").
			WithNext("keep either the @ suffix or the AS OF clause")
	}
	if len(travels) == 1 {
		table.AsOf = travels[0]
	}
	return table, nil
}

// parseSuffix reads what follows an @, and returns nil if that has the shape of neither a version nor a time.
func parseSuffix(at ast.Node, suffix string) (*ast.AsOf, error) {
	const seconds = "20060102150405"
	switch {
	case len(suffix) > 1 && (suffix[0] == 'v' || suffix[0] == 'V') && allDigits(suffix[1:]):
		version, err := strconv.ParseInt(suffix[1:], 10, 64)
		if err != nil {
			return nil, syntaxError(at.Pos, "the version after @ is too large")
		}
		return &ast.AsOf{Node: at, Version: &ast.Literal{Node: at, Kind: ast.NumberLiteral, Text: strconv.FormatInt(version, 10)}}, nil
	case len(suffix) == len(seconds)+3 && allDigits(suffix):
		wallClock, err := time.Parse(seconds, suffix[:len(seconds)])
		if err != nil {
			return nil, usage("DELTA_TIMESTAMP_INVALID", at.Pos, "@%s is not a time", suffix).WithNext("write it as @yyyyMMddHHmmssSSS")
		}
		text := wallClock.Format(time.DateTime) + "." + suffix[len(seconds):]
		return &ast.AsOf{Node: at, Timestamp: &ast.Literal{Node: at, Kind: ast.StringLiteral, Text: text}}, nil
	}
	return nil, nil
}

func allDigits(text string) bool { return strings.Trim(text, "0123456789") == "" }
