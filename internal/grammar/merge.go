package grammar

import (
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/lakesql/lakesql/internal/ast"
)

type merge struct {
	Pos     lexer.Position
	Evolves bool          `parser:"'MERGE' ( @'WITH' 'SCHEMA' 'EVOLUTION' )?"`
	Table   targetTable   `parser:"'INTO' @@"`
	Source  relation      `parser:"'USING' @@"`
	On      expression    `parser:"'ON' @@"`
	Clauses []mergeClause `parser:"@@ @@*"`
}

type mergeClause struct {
	Pos       lexer.Position
	Not       bool         `parser:"'WHEN' ( 'MATCHED' | @'NOT' 'MATCHED'"`
	BySource  bool         `parser:"( 'BY' ( 'TARGET' | @'SOURCE' ) )? )"`
	Condition expression   `parser:"( 'AND' @@ )? 'THEN'"`
	Delete    bool         `parser:"( @'DELETE'"`
	UpdateAll bool         `parser:"| 'UPDATE' 'SET' ( @'*'"`
	Set       []assignment `parser:"  | @@ ( ',' @@ )* )"`
	InsertAll bool         `parser:"| 'INSERT' ( @'*'"`
	Columns   []dottedName `parser:"  | '(' @@ ( ',' @@ )* ')'"`
	Values    []expression `parser:"    'VALUES' '(' @@ ( ',' @@ )* ')' ) )"`
}

func (m *merge) statement() (ast.Statement, error) {
	source, err := m.Source.build()
	if err != nil {
		return nil, err
	}
	built := &ast.Merge{Node: node(m.Pos), EvolvesSchema: m.Evolves, Table: m.Table.build(), Source: source, On: m.On.tree}
	for _, each := range m.Clauses {
		clause, err := each.build()
		if err != nil {
			return nil, err
		}
		for _, earlier := range built.Clauses {
			if earlier.Match == clause.Match && earlier.Condition == nil {
				return nil, usage(unreachableClause[clause.Match], earlier.Pos, "this clause has no condition, so no row would reach a later one of its kind").
					WithNext("add AND and a condition, or make it the last")
			}
		}
		built.Clauses = append(built.Clauses, clause)
	}
	return built, nil
}

var unreachableClause = map[ast.MergeMatch]string{
	ast.Matched:            "NON_LAST_MATCHED_CLAUSE_OMIT_CONDITION",
	ast.NotMatchedByTarget: "NON_LAST_NOT_MATCHED_BY_TARGET_CLAUSE_OMIT_CONDITION",
	ast.NotMatchedBySource: "NON_LAST_NOT_MATCHED_BY_SOURCE_CLAUSE_OMIT_CONDITION",
}

func (c mergeClause) build() (ast.MergeClause, error) {
	built := ast.MergeClause{
		Node: node(c.Pos), Condition: c.Condition.tree, Delete: c.Delete, Star: c.UpdateAll || c.InsertAll, Set: convert(c.Set, assignment.build),
	}
	switch {
	case c.BySource:
		built.Match = ast.NotMatchedBySource
	case c.Not:
		built.Match = ast.NotMatchedByTarget
	}
	switch inserts := c.InsertAll || c.Columns != nil; {
	case inserts && built.Match != ast.NotMatchedByTarget:
		return built, syntaxError(built.Pos, "only WHEN NOT MATCHED [BY TARGET] can INSERT").WithNext("use UPDATE or DELETE here")
	case !inserts && built.Match == ast.NotMatchedByTarget:
		return built, syntaxError(built.Pos, "WHEN NOT MATCHED can only INSERT").WithNext("for target rows without a source row, write WHEN NOT MATCHED BY SOURCE")
	case c.UpdateAll && c.BySource:
		return built, syntaxError(built.Pos, "SET * needs a source row, and WHEN NOT MATCHED BY SOURCE has none").WithNext("list the columns to set")
	case len(c.Columns) != len(c.Values):
		return built, usage("INSERT_COLUMN_ARITY_MISMATCH", built.Pos, "INSERT names %d columns and gives %d values", len(c.Columns), len(c.Values))
	}
	for i, column := range c.Columns {
		built.Set = append(built.Set, ast.Assignment{Column: column.name, Value: c.Values[i].tree})
	}
	return built, nil
}
