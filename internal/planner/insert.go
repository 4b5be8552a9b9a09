package planner

import (
	"context"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/newrows"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/settings"
	"github.com/lakesql/lakesql/internal/table"
)

func (p *planner) insert(ctx context.Context, statement *ast.Insert) (plan.Plan, error) {
	accesses := []table.Access{table.AppendRows}
	if statement.Overwrite || statement.ReplaceWhere != nil {
		accesses = append(accesses, table.RemoveRows)
	}
	// The target is opened first, so that whatever later version of it the query
	// sees is also checked for conflicts.
	target, err := p.openForChange(ctx, statement.Table, accesses...)
	if err != nil {
		return nil, err
	}
	source, err := p.insertSource(ctx, statement.Query)
	if err != nil {
		return nil, err
	}
	static, err := p.staticPartition(target, statement.Partition)
	if err != nil {
		return nil, err
	}
	supplied, err := suppliedColumns(target, statement, source.columns, static)
	if err != nil {
		return nil, fault.Locate(err, statement.Query.Body.Position())
	}
	insert, err := p.appendRows(target, source, supplied, static, statement.Query.Body.Position())
	if err != nil {
		return nil, err
	}
	insert.Read = partitionsRead(target, source.query)
	if statement.ReplaceWhere != nil {
		return p.replaceWhere(ctx, statement, insert)
	}
	if statement.Overwrite {
		err = p.overwrite(insert, static)
	}
	return insert, err
}

// insertInto plans to append a query's columns, by position, to all of the target's.
func (p *planner) insertInto(target plan.Target, source *plan.Query) (*plan.Insert, error) {
	if err := target.Snapshot.Source.Allows(table.AppendRows); err != nil {
		return nil, err
	}
	supplied, err := suppliedColumns(target, &ast.Insert{}, source.Schema(), nil)
	if err != nil {
		return nil, err
	}
	return p.appendRows(target, sourceOf(source), supplied, nil, fault.Position{})
}

// appendRows plans to add a source's rows. Supplied names the target column that
// each of the source's fills.
func (p *planner) appendRows(target plan.Target, source insertSource, supplied table.Schema, static staticValues, pos fault.Position) (*plan.Insert, error) {
	given := make([]newrows.Given, len(target.Snapshot.Schema))
	for c, field := range target.Snapshot.Schema {
		if fixed, ok := static.of(field.Name); ok {
			given[c].Value = expr.Literal(fixed.value, field.Type)
		} else if s := supplied.Index(field.Name); s >= 0 {
			given[c] = source.given[s]
		}
	}
	recipe, err := newrows.Plan(p.env(), pos, target.Name, target.Snapshot, given)
	return &plan.Insert{Target: target, Source: source.query, Recipe: recipe}, err
}

// partitionsRead says which of the target's partitions a query reads. It is nil
// if the query does not read the target.
func partitionsRead(target plan.Target, source *plan.Query) func([]table.Value) bool {
	var read func([]table.Value) bool
	for _, scan := range source.Scans {
		scanned := scan.Target.Snapshot
		switch {
		case scan.Target.Table.Location() != target.Table.Location() && scanned.ID != target.Snapshot.ID, scan.InPartition == nil:
		case !slices.EqualFunc(scanned.PartitionFields(nil), target.Snapshot.PartitionFields(nil), samePartitionField):
			// A past version was partitioned otherwise, so its test does not apply.
			return func([]table.Value) bool { return true }
		default:
			read = eitherPartition(read, scan.InPartition)
		}
	}
	return read
}

func samePartitionField(a, b table.PartitionField) bool {
	return a.Title == b.Title && a.Type.Equal(b.Type)
}

// eitherPartition joins two tests, of which the first may be nil.
func eitherPartition(first, second func([]table.Value) bool) func([]table.Value) bool {
	return func(partition []table.Value) bool { return first != nil && first(partition) || second(partition) }
}

// overwrite has an insert replace the partitions that the static values select.
func (p *planner) overwrite(insert *plan.Insert, static staticValues) error {
	snapshot := insert.Target.Snapshot
	rules, err := snapshot.Source.Rules()
	if err != nil {
		return err
	}
	var terms []string
	for _, fixed := range static {
		column := fixed.field
		if rules.NullsEmpty(column) && fixed.value.Equal(table.StringValue("")) {
			return fault.New("INVALID_PARTITION_VALUE", "an empty value of %s is stored as NULL, so this would replace the rows in which it is NULL", column.Name).
				WithKind(fault.Refused).At(fixed.pos).WithNext("if that is meant, write %s = NULL", table.QuoteName(column.Name))
		}
		text := "NULL"
		if !fixed.value.IsNull() {
			text = ast.QuoteString(fixed.value.Text(column.Type, p.env().Zone))
		}
		terms = append(terms, "("+table.QuoteName(column.Name)+" <=> "+text+")")
	}
	insert.Predicate = strings.Join(terms, " AND ")
	dynamic := strings.EqualFold(settings.PartitionOverwriteMode.Get(p.settings), "dynamic") && len(snapshot.PartitionFields(nil)) > 0
	for _, file := range snapshot.Files {
		chosen, decides := static, true
		if file.Spec != nil && file.Spec.ID != snapshot.Spec.ID {
			chosen, decides = static.under(snapshot, file.Spec)
			decides = decides && (!dynamic || !chosen.match(file.Partition))
		}
		if !decides {
			return fault.New("OVERWRITE_ACROSS_PARTITION_SPECS", "%s was written under an earlier partitioning of %s, so it may hold both rows to replace and rows to keep", file.Location, insert.Target.Name).
				WithKind(fault.Refused).WithNext("choose the rows with INSERT INTO … REPLACE WHERE")
		}
		if chosen.match(file.Partition) {
			insert.Replaced = append(insert.Replaced, file)
		}
	}
	if dynamic {
		insert.Mode = plan.OverwriteWritten
	} else {
		insert.Mode, insert.Read = plan.Overwrite, eitherPartition(insert.Read, static.match)
	}
	return nil
}
