package planner

import (
	"context"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/bind"
	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

// merger plans a MERGE as edits of the rows of one join. Such a row has the
// target row's address and columns, the source's columns, the values of
// subqueries, and a marker if it may lack a source row.
type merger struct {
	*planner
	statement *ast.Merge
	// target is the table that is read, and written the same with any evolved columns.
	target, written plan.Target
	rules           table.Rules

	joined *plan.Query
	// targetSide and sourceSide are what clauses may refer to.
	targetSide, sourceSide mergeSide
	subqueries             []ast.Expr
	// rowsOf tests for the rows that each kind of clause is for.
	rowsOf map[ast.MergeMatch]expr.Expr
}

// mergeSide is a run of the join's columns.
type mergeSide struct {
	start int
	scope bind.Scope
}

func (s mergeSide) column(c int) expr.Expr { return expr.Column(s.start+c, s.scope[c].Type) }

func (p *planner) merge(ctx context.Context, statement *ast.Merge) (_ plan.Plan, err error) {
	m := &merger{planner: p, statement: statement}
	if err := m.checkSyntax(); err != nil {
		return nil, err
	}
	// The target is opened first, so that whatever later version of it the source
	// sees is also checked for conflicts.
	if m.target, err = p.openEdited(ctx, statement.Table, m.accesses()...); err != nil {
		return nil, err
	}
	if m.rules, err = m.target.Snapshot.Source.Rules(); err != nil {
		return nil, err
	}
	if err := m.join(ctx); err != nil {
		return nil, err
	}
	if err := m.checkSubqueries(ctx); err != nil {
		return nil, err
	}
	if _, err := m.condition(ast.Matched, statement.On); err != nil {
		return nil, err
	}
	var evolution []string
	if m.written = m.target; statement.EvolvesSchema {
		if evolution, err = m.evolve(ctx); err != nil {
			return nil, fault.Locate(err, statement.Pos)
		}
	}
	planned := &plan.Merge{
		Edits: plan.Edits{Statement: table.Merging, Target: m.written, Evolution: evolution, Source: m.joined, Read: partitionsRead(m.target, m.joined)},
		On:    spell(statement.On),
	}
	for _, clause := range statement.Clauses {
		edit, err := m.edit(clause)
		if err != nil {
			return nil, err
		}
		planned.Clauses, planned.Actions = append(planned.Clauses, edit), append(planned.Actions, actionOf(clause))
	}
	// Only the last clause of a kind can lack a condition, so the first is then the only one.
	if first := slices.IndexFunc(statement.Clauses, isFor(ast.Matched)); first >= 0 {
		planned.RepeatsDeletes = statement.Clauses[first].Delete && statement.Clauses[first].Condition == nil
	}
	if m.changesRows() && !planned.RepeatsDeletes {
		// Several matches of one row are an error even if no clause applies to them.
		planned.Clauses = append(planned.Clauses, plan.Edit{Kind: plan.KeepRow, When: m.rowsOf[ast.Matched]})
	}
	return planned, nil
}

func isFor(match ast.MergeMatch) func(ast.MergeClause) bool {
	return func(clause ast.MergeClause) bool { return clause.Match == match }
}

func isUpdate(clause ast.MergeClause) bool {
	return clause.Match != ast.NotMatchedByTarget && !clause.Delete
}

func (m *merger) has(match ast.MergeMatch) bool {
	return slices.ContainsFunc(m.statement.Clauses, isFor(match))
}

// changesRows reports whether the statement does more than insert.
func (m *merger) changesRows() bool { return m.has(ast.Matched) || m.has(ast.NotMatchedBySource) }

func (m *merger) accesses() []table.Access {
	if m.changesRows() {
		return []table.Access{table.AppendRows, table.RemoveRows}
	}
	return []table.Access{table.AppendRows}
}

func actionOf(clause ast.MergeClause) plan.MergeAction {
	action := plan.MergeAction{Match: clause.Match, Verb: "update", Condition: spell(clause.Condition)}
	if clause.Delete {
		action.Verb = "delete"
	} else if clause.Match == ast.NotMatchedByTarget {
		action.Verb = "insert"
	}
	return action
}

// join plans the one query that reads the source and the target.
func (m *merger) join(ctx context.Context) (err error) {
	ref, schema := m.statement.Table, m.target.Snapshot.Schema
	source, sourceName := namedSource(m.statement.Source)
	m.targetSide = mergeSide{plan.AddressWidth, bind.ScopeOf(schema, qualifierOf(ref)...)}
	if m.targetSide.scope[0].QualifiedBy(sourceName) {
		return fault.New("AMBIGUOUS_REFERENCE", "%s names both the target and the source", strings.Join(sourceName, ".")).
			At(source.Position()).WithNext("give one of them another name with AS")
	}
	items := targetItems(m.target, ref)
	for c, field := range schema {
		if !m.reads(field.Name) {
			items[c] = ast.SelectItem{Expr: &ast.Literal{Kind: ast.NullLiteral}}
		}
	}
	items = append(items, ast.SelectItem{Expr: &ast.Star{Qualifier: sourceName}})
	lastItems := len(items)
	for _, subquery := range m.subqueries {
		items = append(items, ast.SelectItem{Expr: subquery})
	}
	if m.has(ast.NotMatchedBySource) {
		var marker ast.Expr
		source, marker = markRows(source)
		items = append(items, ast.SelectItem{Expr: marker})
	}
	from := &ast.Join{Node: m.statement.Node, Kind: m.joinKind(), Left: ref, Right: source, On: m.statement.On}
	if m.joined, err = m.editQuery(ctx, m.target, ref, items, from, nil); err != nil {
		return err
	}
	columns, start := m.joined.Root.Schema(), plan.AddressWidth+len(schema)
	m.sourceSide = mergeSide{start, bind.ScopeOf(columns[start:len(columns)-(len(items)-lastItems)], sourceName...)}
	return m.classify()
}

// joinKind keeps the unmatched rows of a side only if a clause wants them, so
// that ON can otherwise skip that side's files.
func (m *merger) joinKind() ast.JoinKind {
	switch inserts, sweeps := m.has(ast.NotMatchedByTarget), m.has(ast.NotMatchedBySource); {
	case inserts && sweeps:
		return ast.FullJoin
	case inserts:
		return ast.RightJoin
	case sweeps:
		return ast.LeftJoin
	default:
		return ast.InnerJoin
	}
}

// namedSource returns a source with the name that qualifies its columns, and
// makes one up if it has none.
func namedSource(source ast.Relation) (ast.Relation, []string) {
	alias := ""
	switch source := source.(type) {
	case *ast.TableRef:
		return source, qualifierOf(source)
	case *ast.Subquery:
		alias = source.Alias.Name
	case *ast.TableFunction:
		alias = source.Alias.Name
	}
	if alias == "" {
		alias = "merge source"
		at := ast.Node{Pos: source.Position()}
		all := &ast.Select{Node: at, Items: []ast.SelectItem{{Expr: &ast.Star{Node: at}}}, From: source}
		source = &ast.Subquery{Node: at, Query: &ast.Query{Body: all}, Alias: ast.Alias{Name: alias}}
	}
	return source, []string{alias}
}

// markRows gives each row of a relation a column that is never NULL, by which
// an outer join's rows show that they have one.
func markRows(rows ast.Relation) (marked ast.Relation, marker ast.Expr) {
	const name = "merge marker"
	at := ast.Node{Pos: rows.Position()}
	one := &ast.Select{Node: at, Items: []ast.SelectItem{{Expr: &ast.Literal{Kind: ast.BooleanLiteral, Text: "true"}, Alias: name}}}
	return &ast.Join{Node: at, Kind: ast.InnerJoin, Left: rows, Right: &ast.Subquery{Node: at, Query: &ast.Query{Body: one}, Alias: ast.Alias{Name: name}}},
		&ast.ColumnRef{Name: ast.Name{Node: at, Parts: []string{name, name}}}
}

// reads reports whether the clauses may need the value of a target's column.
func (m *merger) reads(column string) bool {
	mentions := func(e ast.Expr) bool {
		ref, ok := e.(*ast.ColumnRef)
		return ok && slices.ContainsFunc(ref.Parts, func(part string) bool { return strings.EqualFold(part, column) })
	}
	return slices.ContainsFunc(m.statement.Clauses, func(clause ast.MergeClause) bool {
		return isUpdate(clause) && (!clause.Star || m.statement.EvolvesSchema || m.isComputed(column)) ||
			clause.Match != ast.NotMatchedByTarget && bind.Find(clause.Condition, mentions) != nil
	})
}

// isComputed reports whether the table, and not the source, has the say over a column.
func (m *merger) isComputed(column string) bool {
	rule := m.rules.Columns[column]
	return rule.Generated != "" || rule.Identity != nil
}

// classify tells the three kinds of row apart.
func (m *merger) classify() error {
	columns := m.joined.Root.Schema()
	test := func(c int) (absent, present expr.Expr, err error) {
		if absent, err = expr.Unary(m.env(), m.statement.Pos, ast.IsNull, expr.Column(c, columns[c].Type)); err == nil {
			present, err = expr.Unary(m.env(), m.statement.Pos, ast.Not, absent)
		}
		return absent, present, err
	}
	noTarget, hasTarget, err := test(plan.AddressFile)
	if err != nil {
		return err
	}
	m.rowsOf = map[ast.MergeMatch]expr.Expr{ast.Matched: hasTarget, ast.NotMatchedByTarget: noTarget}
	if !m.has(ast.NotMatchedBySource) {
		return nil
	}
	noSource, hasSource, err := test(len(columns) - 1)
	if err == nil {
		m.rowsOf[ast.Matched], m.rowsOf[ast.NotMatchedBySource] = expr.And(hasTarget, hasSource), noSource
	}
	return err
}
