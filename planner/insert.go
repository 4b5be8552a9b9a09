package planner

import (
	"context"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/settings"
	"github.com/lakesql/lakesql/internal/table"
)

func (p *planner) insert(ctx context.Context, statement *ast.Insert) (*plan.Insert, error) {
	accesses := []table.Access{table.AppendRows}
	if statement.Overwrite {
		accesses = append(accesses, table.RemoveRows)
	}
	// The target is opened first, so that whatever later version of it the query
	// sees is also checked for conflicts.
	target, err := p.openForChange(ctx, statement.Table, accesses...)
	if err != nil {
		return nil, err
	}
	source, err := p.query(ctx, statement.Query)
	if err != nil {
		return nil, err
	}
	static, err := p.staticPartition(target, statement.Partition)
	if err != nil {
		return nil, err
	}
	supplied, err := suppliedColumns(target, statement, source.Schema(), static)
	if err != nil {
		return nil, fault.Locate(err, statement.Query.Body.Position())
	}
	if source, err = p.conform(target, source, supplied, static, statement.Query.Body.Position()); err != nil {
		return nil, err
	}
	insert := &plan.Insert{Target: target, Source: source, Read: partitionsRead(target, source)}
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
	if source, err = p.conform(target, source, supplied, nil, fault.Position{}); err != nil {
		return nil, err
	}
	return &plan.Insert{Target: target, Source: source}, nil
}

// conform gives a query the target's columns. Supplied names the target column
// that each of its own fills.
func (p *planner) conform(target plan.Target, source *plan.Query, supplied table.Schema, static staticValues, pos fault.Position) (*plan.Query, error) {
	snapshot, sourceColumns := target.Snapshot, source.Root.Schema()
	project := &plan.Project{Input: source.Root, Columns: snapshot.Schema}
	for _, field := range snapshot.Schema {
		value := expr.Literal(table.Null, field.Type)
		if fixed, ok := static.of(field.Name); ok {
			value = expr.Literal(fixed.value, field.Type)
		} else if c := supplied.Index(field.Name); c >= 0 {
			var err error
			if value, err = expr.Assign(p.env(), pos, expr.Column(c, sourceColumns[c].Type), field); err != nil {
				return nil, err
			}
		} else if !field.Nullable {
			return nil, fault.New("DELTA_INSERT_COLUMN_MISMATCH", "the column %s of %s is NOT NULL, but gets no value", field.Name, target.Name).
				At(pos).WithNext("add it to the inserted columns")
		}
		if snapshot.PartitionColumns.Index(field.Name) >= 0 && isText(field.Type) {
			// The log cannot tell an empty partition value from NULL.
			var err error
			if value, err = expr.Call(p.env(), pos, "nullif", value, expr.Literal(table.StringValue(""), field.Type)); err != nil {
				return nil, err
			}
		}
		project.Exprs = append(project.Exprs, value)
	}
	return &plan.Query{Root: project, Scans: source.Scans}, nil
}

// partitionsRead says which of the target's partitions a query reads. It is nil
// if the query does not read the target.
func partitionsRead(target plan.Target, source *plan.Query) func([]table.Value) bool {
	var read func([]table.Value) bool
	for _, scan := range source.Scans {
		scanned := scan.Target.Snapshot
		switch {
		case scan.Target.Table.Location() != target.Table.Location() && scanned.ID != target.Snapshot.ID, scan.InPartition == nil:
		case !table.StructOf(scanned.PartitionColumns...).Equal(table.StructOf(target.Snapshot.PartitionColumns...)):
			// A past version was partitioned otherwise, so its test does not apply.
			return func([]table.Value) bool { return true }
		default:
			read = eitherPartition(read, scan.InPartition)
		}
	}
	return read
}

// eitherPartition joins two tests, of which the first may be nil.
func eitherPartition(first, second func([]table.Value) bool) func([]table.Value) bool {
	return func(partition []table.Value) bool { return first != nil && first(partition) || second(partition) }
}

// overwrite has an insert replace the partitions that the static values select.
func (p *planner) overwrite(insert *plan.Insert, static staticValues) error {
	snapshot := insert.Target.Snapshot
	var terms []string
	for _, fixed := range static {
		column := snapshot.PartitionColumns[fixed.column]
		if isText(column.Type) && fixed.value.Equal(table.StringValue("")) {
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
	insert.Replaced = slices.DeleteFunc(slices.Clone(snapshot.Files), func(file *table.File) bool { return !static.match(file.Partition) })
	if strings.EqualFold(settings.PartitionOverwriteMode.Get(p.settings), "dynamic") && len(snapshot.PartitionColumns) > 0 {
		insert.Mode = plan.OverwriteWritten
	} else {
		insert.Mode, insert.Read = plan.Overwrite, eitherPartition(insert.Read, static.match)
	}
	return nil
}

func isText(valueType table.Type) bool {
	return valueType.Kind == table.String || valueType.Kind == table.Binary
}
