package grammar

import (
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/lakesql/lakesql/internal/ast"
)

// container is a catalog or a schema, after the word that says which.
type container struct {
	Catalog bool       `parser:"( @'CATALOG' | 'SCHEMA' | 'DATABASE' | 'NAMESPACE' )"`
	Name    dottedName `parser:"@@"`
}

func (c container) scope() ast.Scope {
	if c.Catalog {
		return ast.Scope{Level: ast.CatalogLevel, Name: c.Name.name}
	}
	return ast.Scope{Level: ast.SchemaLevel, Name: c.Name.name}
}

type createCatalog struct {
	Pos         lexer.Position
	IfNotExists bool        `parser:"'CREATE' 'CATALOG' ( @'IF' 'NOT' 'EXISTS' )?"`
	Name        dottedName  `parser:"@@"`
	Location    *text       `parser:"( 'LOCATION' @@"`
	Using       identifier  `parser:"| 'USING' @@"`
	Options     *properties `parser:"  'OPTIONS' @@ )"`
}

func (c *createCatalog) statement() (_ ast.Statement, err error) {
	built := &ast.CreateCatalog{
		Node: node(c.Pos), Name: c.Name.name, IfNotExists: c.IfNotExists, Location: c.Location.optional(), Using: strings.ToLower(c.Using.text),
	}
	if c.Options != nil {
		built.Options, err = c.Options.build()
	}
	return built, err
}

type dropCatalog struct {
	Pos      lexer.Position
	IfExists bool       `parser:"'DROP' 'CATALOG' ( @'IF' 'EXISTS' )?"`
	Name     dottedName `parser:"@@"`
}

func (d *dropCatalog) statement() (ast.Statement, error) {
	return &ast.DropCatalog{Node: node(d.Pos), Name: d.Name.name, IfExists: d.IfExists}, nil
}

type showCatalogs struct {
	Pos     lexer.Position
	Pattern *text `parser:"'SHOW' 'CATALOGS' ( 'LIKE' @@ | @@ )?"`
}

func (s *showCatalogs) statement() (ast.Statement, error) {
	return &ast.ShowCatalogs{Inspection: inspection(s.Pos), Pattern: s.Pattern.optional()}, nil
}

// describedContainer takes EXTENDED, which adds nothing: the properties are always shown.
type describedContainer struct {
	Catalog bool       `parser:"( @'CATALOG' | 'SCHEMA' | 'DATABASE' | 'NAMESPACE' ) ( (?! Word ( '.' | EOF ) ) 'EXTENDED' )?"`
	Name    dottedName `parser:"@@"`
}

type alterContainer struct {
	Pos        lexer.Position
	Container  container     `parser:"'ALTER' @@"`
	Set        *properties   `parser:"( 'SET' ( 'DBPROPERTIES' | 'PROPERTIES' ) @@"`
	IfExists   bool          `parser:"| 'UNSET' ( 'DBPROPERTIES' | 'PROPERTIES' ) ( @'IF' 'EXISTS' )?"`
	Unset      []propertyKey `parser:"  '(' @@ ( ',' @@ )* ')'"`
	Predictive *predictive   `parser:"| @@ )"`
}

func (a *alterContainer) statement() (_ ast.Statement, err error) {
	if a.Predictive != nil {
		return a.Predictive.build(node(a.Pos), a.Container.scope()), nil
	}
	built := &ast.AlterScope{Node: node(a.Pos), Scope: a.Container.scope(), Unset: convert(a.Unset, propertyKey.build), IfExists: a.IfExists}
	if a.Set != nil {
		built.Set, err = a.Set.build()
	}
	return built, err
}

type predictive struct {
	Enable  bool `parser:"( @'ENABLE' | 'DISABLE'"`
	Inherit bool `parser:"| @'INHERIT' ) 'PREDICTIVE' 'OPTIMIZATION'"`
}

func (p *predictive) build(at ast.Node, scope ast.Scope) ast.Statement {
	built := &ast.SetPredictive{Node: at, Scope: scope}
	if !p.Inherit {
		built.Enabled = &p.Enable
	}
	return built
}
