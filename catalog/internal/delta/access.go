package delta

import (
	"cmp"
	"maps"
	"slices"
	"strings"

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
	case table.AppendRows:
		return cmp.Or(s.allowsNewFiles(), s.allowsNewRows())
	case table.RewriteFiles:
		return s.allowsNewFiles()
	case table.RemoveRows:
		// Whole files are removed, which the change data feed needs no help with.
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

// rowRules are the keys of field metadata that bind whoever makes new rows.
var rowRules = []struct{ key, feature string }{
	{"delta.invariants", protocol.Invariants},
	{"delta.generationExpression", protocol.GeneratedColumns},
	{"delta.identity.start", protocol.IdentityColumns},
	{"delta.identity.step", protocol.IdentityColumns},
	{"CURRENT_DEFAULT", protocol.AllowColumnDefaults},
}

func (s *state) allowsNewRows() error {
	for _, rule := range rowRules {
		if path, ok := s.document.FindKey(rule.key); ok {
			return unhonoured("add rows to", rule.feature, "column "+path.String())
		}
	}
	for _, key := range slices.Sorted(maps.Keys(s.logged.Metadata.Configuration)) {
		if name, ok := strings.CutPrefix(strings.ToLower(key), property.ConstraintPrefix); ok {
			return unhonoured("add rows to", protocol.CheckConstraints, "constraint "+name)
		}
	}
	if path, ok := s.document.NestedLengthLimit(); ok {
		return unhonoured("add rows to", "CHAR or VARCHAR inside a struct, array or map", "column "+path.String())
	}
	return nil
}

func unhonoured(attempt, feature, place string) error {
	if place != "" {
		feature += " (" + place + ")"
	}
	return fault.New("DELTA_UNSUPPORTED_FEATURES_FOR_WRITE", "lakesql cannot %s a table that uses %s", attempt, feature).
		WithNext("use an engine that supports the feature; lakesql can still read and vacuum the table")
}
