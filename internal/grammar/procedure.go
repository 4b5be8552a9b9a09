package grammar

import (
	"maps"
	"strconv"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/procedure"
	"github.com/lakesql/lakesql/internal/table"
)

type callProcedure struct {
	Pos       lexer.Position
	Name      dottedName `parser:"'CALL' @@"`
	Arguments []argument `parser:"'(' ( @@ ( ',' @@ )* )? ')'"`
}

// argument also takes the one character that editors and web pages make of =>.
type argument struct {
	Pos   lexer.Position
	Name  identifier `parser:"( (?= ( Word | Quoted ) ( '=>' | '⇒' ) ) @@ ( '=>' | '⇒' ) )?"`
	Value expression `parser:"@@"`
}

// statement matches the call to its procedure, so that a misspelling stops a
// script before any of it runs.
func (c *callProcedure) statement() (_ ast.Statement, err error) {
	built, parts := &ast.CallProcedure{Node: node(c.Pos)}, c.Name.name.Parts
	last := len(parts) - 1
	if built.Procedure = procedure.Find(parts[last]); built.Procedure == nil {
		return nil, usage("ROUTINE_NOT_FOUND", c.Name.name.Pos, "there is no procedure %s", table.QuoteName(parts[last])).
			WithNext("the procedures are %s", strings.Join(procedure.Names(), ", ")).Suggest(parts[last], procedure.Names())
	}
	if last > 2 || last > 0 && !strings.EqualFold(parts[last-1], procedure.Namespace) {
		return nil, usage("ROUTINE_NOT_FOUND", c.Name.name.Pos, "there is no procedure %s", c.Name.name).
			WithNext("write CALL [catalog.]%s.%s(…)", procedure.Namespace, built.Procedure.Name)
	}
	if last == 2 {
		built.Catalog = parts[0]
	}
	built.Arguments, err = c.match(built.Procedure)
	return built, err
}

func (c *callProcedure) match(called *procedure.Procedure) (map[string]ast.Expr, error) {
	names, matched := called.ParameterNames(), map[string]ast.Expr{}
	takes := "it takes " + strings.Join(names, ", ")
	for i, given := range c.Arguments {
		name, at := strings.ToLower(given.Name.text), position(given.Pos)
		switch {
		case name == "" && i > 0 && c.Arguments[i-1].Name.text != "":
			return nil, usage("UNEXPECTED_POSITIONAL_ARGUMENT", at, "an argument without a name cannot follow a named one").
				WithNext("write it as name => value; %s", takes)
		case name == "" && i >= len(names):
			return nil, usage("WRONG_NUM_ARGS", at, "%s has only %d parameters", called.Name, len(names)).WithNext("%s", takes)
		case name == "":
			name = names[i]
		case !called.Takes(name):
			return nil, usage("UNRECOGNIZED_PARAMETER_NAME", at, "%s has no parameter %s", called.Name, table.QuoteName(name)).
				WithNext("%s", takes).Suggest(name, names)
		case matched[name] != nil:
			return nil, usage("DUPLICATE_ROUTINE_PARAMETER_ASSIGNMENT", at, "%s is given twice", name).WithNext("keep one of the two")
		}
		matched[name] = given.Value.tree
	}
	maps.DeleteFunc(matched, func(_ string, value ast.Expr) bool {
		literal, ok := value.(*ast.Literal)
		return ok && literal.Kind == ast.NullLiteral
	})
	for _, parameter := range called.Parameters {
		if parameter.Required && matched[parameter.Name] == nil {
			return nil, usage("REQUIRED_PARAMETER_NOT_FOUND", c.Name.name.Pos, "%s needs a value for %s", called.Name, parameter.Name).
				WithNext("add %s => …", parameter.Name)
		}
	}
	return matched, nil
}

// ParseTableName parses the name of a table that a string holds, as a procedure
// takes it. Text with a slash outside backticks is a path.
func ParseTableName(text string) (ast.TableName, error) {
	if unquoted, _, _ := strings.Cut(text, "`"); strings.ContainsAny(unquoted, `/\`) || text == "." {
		return ast.TableName{Path: text}, nil
	}
	tokens, err := newSource(text, "").tokenize(piece{text: text})
	if err != nil {
		return ast.TableName{}, err
	}
	var parsed tableName
	cursor := read(tokens)
	if err := parsed.Parse(cursor.PeekingLexer); err != nil {
		return ast.TableName{}, err
	}
	return parsed.name, cursor.expectEnd()
}

type expire struct {
	Pos    lexer.Position
	Table  tableName    `parser:"( 'EXPIRE' | 'EXPIRE_SNAPSHOTS' ) @@"`
	Retain retention    `parser:"'RETAIN' @@"`
	Last   *lexer.Token `parser:"( 'RETAIN' 'LAST' @Number )?"`
	DryRun bool         `parser:"( @'DRY' 'RUN' )?"`
}

func (e *expire) statement() (_ ast.Statement, err error) {
	built := &ast.Expire{Node: node(e.Pos), Table: e.Table.name, DryRun: e.DryRun}
	if e.Last != nil {
		if built.RetainLast, err = strconv.ParseInt(e.Last.Value, 10, 32); err != nil || built.RetainLast < 1 {
			return nil, syntaxError(position(e.Last.Pos), "RETAIN LAST takes a whole number of snapshots, at least 1")
		}
	}
	built.Retain, err = e.Retain.period()
	return built, err
}

type rewriteManifests struct {
	Pos    lexer.Position
	Table  tableName `parser:"'REWRITE_MANIFESTS' @@"`
	DryRun bool      `parser:"( @'DRY' 'RUN' )?"`
}

func (r *rewriteManifests) statement() (ast.Statement, error) {
	return &ast.RewriteManifests{Node: node(r.Pos), Table: r.Table.name, DryRun: r.DryRun}, nil
}
