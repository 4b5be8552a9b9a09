package grammar

import (
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/lakesql/lakesql/internal/ast"
)

// joined is a relation and its joins. As in Spark, a comma binds like CROSS JOIN.
type joined struct {
	First relation     `parser:"@@"`
	Joins []joinClause `parser:"@@*"`
}

type joinClause struct {
	Pos     lexer.Position
	Crossed *relation    `parser:"  ',' @@"`
	Natural bool         `parser:"| (?= 'NATURAL' | 'INNER' | 'CROSS' | 'LEFT' | 'RIGHT' | 'FULL' | 'SEMI' | 'ANTI' | 'JOIN' ) @'NATURAL'?"`
	Words   []string     `parser:"  ( @( 'INNER' | 'CROSS' | 'SEMI' | 'ANTI' ) | @'LEFT' ( 'OUTER' | @( 'SEMI' | 'ANTI' ) )? | @( 'RIGHT' | 'FULL' ) 'OUTER'? )?"`
	Right   *relation    `parser:"  'JOIN' @@"`
	On      expression   `parser:"  ( 'ON' @@"`
	Using   []dottedName `parser:"  | 'USING' '(' @@ ( ',' @@ )* ')' )?"`
}

// maxRelations bounds the relations of one FROM and the queries of one set operation, each of which deepens the plan.
const maxRelations = 1000

func tooManyRelations(at lexer.Position) error {
	return usage("STATEMENT_TOO_COMPLEX", position(at), "more than %d relations are combined in a row", maxRelations).
		WithNext("split it into several statements")
}

func (j *joined) build() (ast.Relation, error) {
	if len(j.Joins) >= maxRelations {
		return nil, tooManyRelations(j.Joins[maxRelations-1].Pos)
	}
	left, err := j.First.build()
	for i := 0; err == nil && i < len(j.Joins); i++ {
		left, err = j.Joins[i].build(left)
	}
	return left, err
}

func (c *joinClause) build(left ast.Relation) (_ ast.Relation, err error) {
	built := &ast.Join{Node: node(c.Pos), Kind: ast.InnerJoin, Natural: c.Natural, Left: left, On: c.On.tree, Using: names(c.Using)}
	if c.Crossed != nil {
		built.Right, err = c.Crossed.build()
		return built, err
	}
	if len(c.Words) > 0 {
		built.Kind = ast.JoinKind(strings.ToUpper(c.Words[len(c.Words)-1]))
	}
	switch {
	case c.Natural && (built.On != nil || built.Using != nil):
		return nil, syntaxError(built.Pos, "a NATURAL JOIN takes neither ON nor USING").WithNext("remove NATURAL, or the condition")
	case c.Natural && (built.Kind == "CROSS" || built.Kind == ast.SemiJoin || built.Kind == ast.AntiJoin):
		return nil, usage("INCOMPATIBLE_JOIN_TYPES", built.Pos, "a join cannot be both NATURAL and %s", built.Kind).WithNext("name the columns with USING")
	case built.Kind == "CROSS":
		built.Kind = ast.InnerJoin
	}
	built.Right, err = c.Right.build()
	return built, err
}
