package delta

import (
	"maps"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/delta/property"
	"github.com/lakesql/lakesql/internal/delta/schema"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

func (e *evolution) mappingStatement() string {
	return "ALTER TABLE " + e.name + " SET TBLPROPERTIES ('" + property.ColumnMappingMode + "' = 'name')"
}

func (e *evolution) requireMapping(class, attempt string) error {
	if e.before.mapping != property.Unmapped {
		return nil
	}
	return fault.New(class, "%s a column needs column mapping, since the data files know it only by its name", attempt).
		WithNext("if all of the table's readers and writers support column mapping, run %s", e.mappingStatement())
}

func checkNullable(field table.Field) error {
	if !field.Nullable {
		return fault.New("DELTA_OPERATION_NOT_ALLOWED", "the new column %s cannot be NOT NULL, since existing rows have no value for it", table.QuoteName(field.Name)).
			WithNext("leave NOT NULL out")
	}
	return nil
}

func (e *evolution) warnOfChangeFeed(change string) {
	warning := fault.Warningf("Spark does not read the change data feed across the %s of a column", change)
	if property.HasChangeFeed(e.metadata) && !slices.Contains(e.notices, warning) {
		e.notices = append(e.notices, warning)
	}
}

func (e *evolution) partitionIndex(path table.Path) int {
	return slices.IndexFunc(e.metadata.PartitionColumns, func(name string) bool { return len(path) == 1 && strings.EqualFold(name, path[0]) })
}

func (e *evolution) checkDroppable(place schema.Place) error {
	switch {
	case e.partitionIndex(place.Path) >= 0:
		return fault.New("DELTA_UNSUPPORTED_DROP_PARTITION_COLUMN", "the partition column %s cannot be dropped", place.Path).
			WithNext("copy the other columns into a new table with CREATE TABLE … AS SELECT")
	case slices.ContainsFunc(e.before.clusteringColumns(), func(path table.Path) bool { return schema.Within(path, place.Path) }):
		return fault.New("DELTA_UNSUPPORTED_DROP_CLUSTERING_COLUMN", "%s cannot be dropped while the table is clustered by it", place.Path).
			WithNext("first choose other columns with ALTER TABLE %s CLUSTER BY", e.name)
	case place.InMapKey:
		return fault.New("DELTA_UNSUPPORTED_DROP_COLUMN", "%s is part of a map's key, and without it keys could collide", place.Path).
			WithKind(fault.Refused).WithNext("drop the whole map, or keep the field")
	}
	return nil
}

// checkUnused refuses to rename, widen or drop what a stored expression reads.
func (e *evolution) checkUnused(place schema.Place) error {
	const constraintClass = "DELTA_CONSTRAINT_DEPENDENT_COLUMN_CHANGE"
	for _, key := range slices.Sorted(maps.Keys(e.metadata.Configuration)) {
		name, isConstraint := strings.CutPrefix(strings.ToLower(key), property.ConstraintPrefix)
		if text := e.metadata.Configuration[key]; isConstraint && schema.Mentions(text, place.Fields) {
			return fault.New(constraintClass, "the constraint %s (%s) depends on %s", name, text, place.Path).
				WithNext("first run ALTER TABLE %s DROP CONSTRAINT %s", e.name, table.QuoteName(name))
		}
	}
	for _, dependent := range e.document.Dependents() {
		switch {
		case !schema.Mentions(dependent.Expression, place.Fields):
		case dependent.Generated:
			return fault.New("DELTA_GENERATED_COLUMNS_DEPENDENT_COLUMN_CHANGE", "the generated column %s (%s) depends on %s", dependent.Column, dependent.Expression, place.Path).
				WithNext("drop %s first", dependent.Column)
		default:
			return fault.New(constraintClass, "the invariant of %s (%s) depends on %s", dependent.Column, dependent.Expression, place.Path).
				WithNext("remove the invariant with the engine that made it")
		}
	}
	return nil
}

// checkOutcome reads the new definition as the next snapshot will.
func (e *evolution) checkOutcome() error {
	logged := *e.before.logged
	logged.Protocol, logged.Metadata = e.protocol, e.metadata
	after := &state{table: e.before.table, logged: &logged}
	if err := after.readMetadata(); err != nil {
		return err
	}
	if len(e.steps) > 0 && len(after.columns) == len(after.partitionColumns) {
		return fault.New("DELTA_CANNOT_USE_ALL_COLUMNS_FOR_PARTITION", "only partition columns would be left, so data files would hold none").
			WithNext("add another column first")
	}
	earlier := e.before.clusteringColumns()
	for i, path := range after.clusteringColumns() {
		if e.before.HasStats(earlier[i]) && !after.HasStats(path) {
			return fault.New("DELTA_CLUSTERING_COLUMN_MISSING_STATS", "the clustering column %s would no longer be among the leading columns, which have statistics", path).
				WithNext("keep other columns behind it, or first raise delta.dataSkippingNumIndexedCols")
		}
	}
	return nil
}
