package grammar

import (
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/lakesql/lakesql/internal/ast"
)

type lateralView struct {
	Pos       lexer.Position
	Outer     bool         `parser:"(?= 'LATERAL' 'VIEW' ) 'LATERAL' 'VIEW' @'OUTER'?"`
	Generator expression   `parser:"@@"`
	Name      bareAlias    `parser:"@@?"`
	First     identifier   `parser:"( ( 'AS' @@"`
	BareFirst bareAlias    `parser:"  | @@ )"`
	Others    []identifier `parser:"  ( ',' @@ )* )?"`
}

func (v lateralView) build() ast.LateralView {
	built := ast.LateralView{Node: node(v.Pos), Outer: v.Outer, Generator: v.Generator.tree, Alias: ast.Alias{Name: v.Name.text}}
	if first := v.First.text + v.BareFirst.text; first != "" {
		built.Alias.Columns = append([]string{first}, texts(v.Others)...)
	}
	return built
}

func texts(names []identifier) []string {
	return convert(names, func(name identifier) string { return name.text })
}
