package iceberg

import (
	"slices"
	"strings"

	"github.com/apache/iceberg-go"

	"github.com/lakesql/lakesql/internal/catalog/internal/iceberg/translate"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

const unsupportedChange = "NOT_SUPPORTED_CHANGE_COLUMN"

func (e *columnEditor) alter(a table.ColumnAlteration) error {
	if a.Type != nil {
		if err := e.retype(a); err != nil {
			return err
		}
	}
	if a.Comment == nil && a.Nullable == nil && !a.Moves() {
		return nil
	}
	parent, index, err := e.locate(a.Column)
	if err != nil {
		return err
	}
	field := &parent.FieldList[index]
	if a.Comment != nil && *a.Comment != field.Doc {
		field.Doc, e.steps = *a.Comment, append(e.steps, a.CommentStep())
	}
	if a.Nullable != nil && *a.Nullable == field.Required {
		if err := e.checkMayBeOptional(*field, a.Column); err != nil {
			return err
		}
		field.Required, e.steps = false, append(e.steps, a.NullStep())
	}
	sibling := -1
	if a.After != "" {
		if sibling, err = parent.find(a.After); err != nil {
			return err
		}
	}
	if a.Moves() && table.MoveAfter(parent.FieldList, index, sibling) {
		e.steps = append(e.steps, a.MoveStep())
	}
	return nil
}

// checkMayBeOptional allows a change of a field's nullability in that one direction.
func (e *columnEditor) checkMayBeOptional(field iceberg.NestedField, path table.Path) error {
	if !field.Required {
		return fault.New(unsupportedChange, "Iceberg cannot make the optional column %s NOT NULL, since the files of other snapshots may hold NULL", path).
			WithNext("create a table with the column NOT NULL, and INSERT the rows")
	}
	inside := iceberg.NewSchema(0, field)
	if slices.ContainsFunc(e.metadata.CurrentSchema().IdentifierFieldIDs, func(id int) bool { _, found := inside.FindFieldByID(id); return found }) {
		return fault.New("ICEBERG_COLUMN_IN_USE", "%s must stay NOT NULL, since it is one of the table's identifier fields", path).WithNext("first change that in Spark")
	}
	return nil
}

func (e *columnEditor) retype(a table.ColumnAlteration) error {
	slot, found, err := e.follow(a.Column)
	if err != nil {
		return err
	}
	to := *a.Type
	to.Name = a.Column[len(a.Column)-1]
	wanted, err := translate.LeafType(to)
	if err != nil {
		return err
	}
	// Iceberg has no narrower integers and no lengths, which LeafType drops.
	exact := to.MaxLength == 0 && to.Type.Kind != table.Byte && to.Type.Kind != table.Short
	old, _ := e.metadata.CurrentSchema().FindFieldByID(found.id)
	const rewrite = "rewrite the table with CREATE OR REPLACE TABLE … AS SELECT and a CAST"
	switch {
	case exact && wanted.Equals(*slot):
		return nil
	case found.inMapKey:
		return errMapKey(found.path)
	case !exact || !promotes(*slot, wanted):
		from, _, _ := strings.Cut((*slot).String(), "<")
		return fault.New(unsupportedChange, "%s cannot change from %s to %s: Iceberg only widens int to bigint, float to double, and a decimal's precision",
			found.path, from, to.TypeName()).WithNext(rewrite)
	case old.InitialDefault != nil && to.Type.Kind == table.Double:
		return fault.New(unsupportedChange, "%s has an initial default, which would give older rows another value as a double", found.path).WithNext(rewrite)
	case e.wrapsRound(found.path):
		return fault.New(unsupportedChange, "%s has values so low that truncate put them in the highest partition, where engines would not look for a bigint", found.path).
			WithNext(rewrite)
	}
	*slot, e.steps = wanted, append(e.steps, a.TypeStep())
	return nil
}

func (e *columnEditor) wrapsRound(path table.Path) bool {
	return slices.ContainsFunc(e.base.Files, func(file *table.File) bool {
		for i, part := range e.base.PartitionFields(file.Spec) {
			if slices.Equal(part.Source, path) && translate.Wrapped(part, file.Partition[i]) {
				return true
			}
		}
		return false
	})
}

// promotes has the changes of type that every format version allows.
func promotes(from, to iceberg.Type) bool {
	switch from := from.(type) {
	case iceberg.Int32Type:
		return to.Equals(iceberg.Int64Type{})
	case iceberg.Float32Type:
		return to.Equals(iceberg.Float64Type{})
	case iceberg.DecimalType:
		wider, ok := to.(iceberg.DecimalType)
		return ok && wider.Scale() == from.Scale() && wider.Precision() > from.Precision()
	default:
		return false
	}
}
