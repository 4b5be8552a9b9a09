package sqltext

import "github.com/lakesql/lakesql/internal/ast"

func (p *printer) statement(statement ast.Statement) {
	switch s := statement.(type) {
	case *ast.Query:
		p.query(s)
	case *ast.Insert:
		p.insert(s)
	case *ast.Delete:
		p.write("DELETE FROM ")
		p.relation(s.Table)
		p.clause(" WHERE ", s.Where)
	case *ast.Update:
		p.write("UPDATE ")
		p.relation(s.Table)
		list(p, " SET ", s.Set, p.assignment, "")
		p.clause(" WHERE ", s.Where)
	case *ast.Merge:
		p.write("MERGE ")
		p.writeIf(s.EvolvesSchema, "WITH SCHEMA EVOLUTION ")
		p.write("INTO ")
		p.relation(s.Table)
		p.write(" USING ")
		p.oneRelation(s.Source)
		p.clause(" ON ", s.On)
		for _, clause := range s.Clauses {
			p.mergeClause(clause)
		}
	case *ast.Optimize:
		p.write("OPTIMIZE ")
		p.target(s.Table)
		p.writeIf(s.Full, " FULL")
		p.clause(" WHERE ", s.Where)
		list(p, " ZORDER BY (", s.ZOrderBy, p.name, ")")
		p.lacks(s.VOrder, s, "VORDER")
		p.lacks(s.DryRun, s, "DRY RUN of OPTIMIZE")
	case *ast.Reorg:
		p.write("REORG TABLE ")
		p.target(s.Table)
		p.clause(" WHERE ", s.Where)
		p.write(" APPLY (PURGE)")
		p.lacks(s.DryRun, s, "DRY RUN of REORG")
	default:
		p.unknown(statement)
	}
}

func (p *printer) lacks(used bool, statement ast.Statement, what string) {
	if used {
		p.fail(Lacking(statement.Position(), what))
	}
}

// target prints a table in a place that takes no alias.
func (p *printer) target(name ast.TableName) {
	if ref, ok := p.replaced(&ast.TableRef{Node: name.Node, Table: name}).(*ast.TableRef); ok {
		name = ref.Table
	}
	p.write(Table(name))
}

func (p *printer) insert(s *ast.Insert) {
	p.write(map[bool]string{false: "INSERT INTO ", true: "INSERT OVERWRITE "}[s.Overwrite])
	p.target(s.Table)
	list(p, " PARTITION (", s.Partition, func(partition ast.PartitionValue) {
		p.name(partition.Column)
		p.clause(" = ", partition.Value)
	}, ")")
	p.writeIf(s.ByName, " BY NAME")
	list(p, " (", s.Columns, p.name, ")")
	if s.ReplaceWhere != nil {
		p.write(" REPLACE WHERE ")
		p.enclosed(s.ReplaceWhere)
	}
	p.write(" ")
	p.query(s.Query)
}

func (p *printer) assignment(assignment ast.Assignment) {
	p.write(Name(p.column(assignment.Column)...))
	p.clause(" = ", assignment.Value)
}

func (p *printer) mergeClause(clause ast.MergeClause) {
	p.write([...]string{ast.Matched: " WHEN MATCHED", ast.NotMatchedByTarget: " WHEN NOT MATCHED", ast.NotMatchedBySource: " WHEN NOT MATCHED BY SOURCE"}[clause.Match])
	p.clause(" AND ", clause.Condition)
	switch inserts := clause.Match == ast.NotMatchedByTarget; {
	case clause.Delete:
		p.write(" THEN DELETE")
	case inserts && clause.Star:
		p.write(" THEN INSERT *")
	case inserts:
		list(p, " THEN INSERT (", clause.Set, func(a ast.Assignment) { p.write(Name(p.column(a.Column)...)) }, ")")
		list(p, " VALUES (", clause.Set, func(a ast.Assignment) { p.expr(a.Value) }, ")")
	case clause.Star:
		p.write(" THEN UPDATE SET *")
	default:
		list(p, " THEN UPDATE SET ", clause.Set, p.assignment, "")
	}
}
