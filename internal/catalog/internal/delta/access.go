package delta

import (
	"github.com/lakesql/lakesql/internal/delta/property"
	"github.com/lakesql/lakesql/internal/delta/protocol"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

func (s *state) Allows(access table.Access) error {
	if err := protocol.CheckWrite(s.logged.Protocol); err != nil {
		return err
	}
	switch access {
	case table.AppendRows, table.RewriteFiles:
		return s.allowsNewFiles()
	case table.RemoveRows:
		if s.logged.Metadata.Enabled(property.AppendOnly) {
			return fault.New("DELTA_CANNOT_MODIFY_APPEND_ONLY", "the table is append-only, so its rows cannot be deleted or overwritten").
				WithKind(fault.Refused).WithNext("to allow it, set the table property %s to false", property.AppendOnly)
		}
	}
	return nil
}

func (s *state) allowsNewFiles() error {
	if !storable(table.StructOf(s.columns...)) {
		return fault.New("DELTA_UNSUPPORTED_DATA_TYPES", "the table has the type void in an array or map, or throughout a struct, which Parquet cannot store").
			WithNext("change that type with the engine that wrote the table")
	}
	return s.badProperty
}

// storable reports whether a type survives the leaving out of its void fields.
func storable(fieldType table.Type) bool {
	stored := 0
	for _, part := range fieldType.Fields {
		if part.Type.Kind == table.Void && fieldType.Kind == table.Struct {
			continue
		}
		if stored++; !storable(part.Type) {
			return false
		}
	}
	return fieldType.Kind != table.Void && (fieldType.Kind != table.Struct || stored > 0)
}
