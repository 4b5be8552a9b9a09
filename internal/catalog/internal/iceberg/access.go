package iceberg

import (
	"context"
	"encoding/hex"
	"strings"
	"time"

	icetable "github.com/apache/iceberg-go/table"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/catalog/internal/iceberg/keeper"
	"github.com/lakesql/lakesql/internal/catalog/internal/iceberg/translate"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

const unsupportedFeature = "ICEBERG_UNSUPPORTED_FEATURE"

// lacking is the error for what other formats have and Iceberg does not.
func lacking(what string) *fault.Error {
	return fault.New(unsupportedFeature, "Iceberg tables have no %s", what)
}

// checkWritable spares the keeper, which may have to read the metadata again, all but one asking.
func (t *icebergTable) checkWritable(ctx context.Context) error {
	if t.writable.Load() {
		return nil
	}
	err := t.keeper.Writable(ctx)
	t.writable.Store(err == nil)
	return err
}

func (s *source) Allows(access table.Access) error {
	// A draft has no metadata file yet.
	if s.loaded.MetadataLocation() != "" {
		if err := s.table.checkWritable(context.Background()); err != nil {
			return err
		}
	}
	properties := s.properties
	// The retention check asks what the properties say about deleting files.
	if access == table.AlterMetadata || access == table.DeleteFiles {
		return nil
	}
	for _, known := range knownProperties {
		value, set := properties[known.key]
		if !set || !known.bindsWriters || access == table.RemoveRows && !strings.HasPrefix(known.key, "write.delete.") {
			continue
		}
		if _, err := known.check(value); err != nil {
			return fault.From(err).WithKind(fault.Refused).WithNext("change it with ALTER TABLE … SET TBLPROPERTIES, or write with the engine that set it")
		}
	}
	_, err := keeper.Location(s.dataURI())
	return err
}

// chooseMarking has statements mark deleted rows as the table's write modes ask.
func chooseMarking(layout *table.Layout, metadata icetable.Metadata) {
	for statement, key := range [...]string{table.Deleting: deleteModeKey, table.Updating: updateModeKey, table.Merging: mergeModeKey} {
		if metadata.Version() > 1 && strings.EqualFold(metadata.Properties()[key], mergeOnRead) {
			layout.MarksDeletes = true
		} else {
			layout.CopiesFor = append(layout.CopiesFor, table.RowStatement(statement))
		}
	}
}

func (s *source) Rules() (table.Rules, error) {
	columns := s.columns
	rules := table.Rules{Schema: columns, Columns: map[string]table.ColumnRule{}}
	for i, field := range s.schema.Fields() {
		value, err := translate.Default(columns[i], field.WriteDefault)
		if err != nil || !value.IsNull() && columns[i].Type.Kind.Nested() {
			return rules, fault.New(unsupportedFeature, "the write default of %s cannot be applied", table.QuoteName(field.Name)).WithCause(err).
				WithKind(fault.Refused).WithNext("write with the engine that set it")
		}
		if !value.IsNull() {
			rules.Columns[field.Name] = table.ColumnRule{Default: spellConstant(value, columns[i].Type)}
		}
	}
	return rules, nil
}

// spellConstant returns SQL that has the same value in any time zone.
func spellConstant(value table.Value, valueType table.Type) string {
	text := value.Text(valueType, time.UTC)
	switch valueType.Kind {
	case table.Binary:
		return "X'" + hex.EncodeToString([]byte(value.Str())) + "'"
	case table.Timestamp:
		text += "Z"
	}
	return "CAST(" + ast.QuoteString(text) + " AS " + valueType.String() + ")"
}
