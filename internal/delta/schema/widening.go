package schema

import (
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// Widened reports whether old files may hold a field in a narrower type.
func (d *Document) Widened() bool {
	_, ok := d.findKey(typeChangesKey)
	return ok
}

// checkTypeChanges refuses a recorded change of type that the protocol does not
// define, since nothing says how to read the files from before it.
func (d *Document) checkTypeChanges() error {
	for path, field := range d.fields() {
		for _, change := range field.get(typeChangesKey).Array() {
			fromName, toName := change.Get("fromType").String(), change.Get("toType").String()
			from, fromKnown := parsePrimitive(fromName)
			to, toKnown := parsePrimitive(toName)
			if !fromKnown || !toKnown || !widens(from, to) {
				return fault.New("DELTA_UNSUPPORTED_TYPE_CHANGE_IN_SCHEMA", "column %s was changed from %s to %s, which is not a widening that Delta defines",
					path, fromName, toName).WithNext("use the engine that made the change")
			}
		}
	}
	return nil
}

func widens(from, to table.Type) bool {
	switch {
	case from.Equal(to), from.Kind == table.Void:
		return true
	case from.Kind.Integral() && to.Kind.Integral():
		return from.Kind < to.Kind
	case to.Kind == table.Double:
		return from.Kind == table.Float || from.Kind.Integral() && from.Kind != table.Long
	case to.Kind == table.Decimal && from.Kind == table.Long:
		return widens(table.DecimalOf(20, 0), to)
	case to.Kind == table.Decimal && from.Kind.Integral():
		return widens(table.DecimalOf(10, 0), to)
	case to.Kind == table.Decimal && from.Kind == table.Decimal:
		return to.Scale >= from.Scale && to.Precision-to.Scale >= from.Precision-from.Scale
	default:
		return from.Kind == table.Date && to.Kind == table.TimestampNTZ
	}
}
