package delta

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/lakesql/lakesql/internal/delta/property"
	"github.com/lakesql/lakesql/internal/delta/protocol"
	"github.com/lakesql/lakesql/internal/delta/schema"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

func (e *evolution) alter(base *table.Snapshot, alterations []table.ColumnAlteration) error {
	history := make([]json.RawMessage, len(alterations))
	for i, alteration := range alterations {
		err := e.alterColumn(base, alteration)
		if err == nil {
			history[i], err = e.document.Describe(alteration.Column, positionOf(alteration.First, alteration.After))
		}
		if err != nil {
			return err
		}
	}
	if len(history) == 1 {
		e.operation = table.Operation{Name: "CHANGE COLUMN", Parameters: map[string]string{"column": string(history[0])}}
		return nil
	}
	text, err := json.Marshal(history)
	e.operation = table.Operation{Name: "CHANGE COLUMNS", Parameters: map[string]string{"columns": string(text)}}
	return err
}

// positionOf spells a column's new place for the history.
func positionOf(first bool, after string) string {
	switch {
	case first:
		return "FIRST"
	case after != "":
		return "AFTER " + after
	default:
		return ""
	}
}

func (e *evolution) alterColumn(base *table.Snapshot, a table.ColumnAlteration) error {
	if a.Type != nil {
		if err := e.retype(a); err != nil {
			return err
		}
	}
	if a.Comment != nil {
		if changed, err := e.document.SetComment(a.Column, *a.Comment); err != nil {
			return err
		} else if changed {
			e.steps = append(e.steps, a.CommentStep())
		}
	}
	if a.Nullable != nil {
		if err := e.setNullable(base, a); err != nil {
			return err
		}
	}
	if !a.Moves() {
		return nil
	}
	moved, err := e.document.Move(a.Column, a.After)
	if moved {
		e.steps = append(e.steps, a.MoveStep())
	}
	return err
}

func (e *evolution) retype(a table.ColumnAlteration) error {
	made, err := e.document.Retype(a.Column, *a.Type)
	if err != nil || !made.Changed {
		return err
	}
	if e.steps = append(e.steps, a.TypeStep()); made.From.Equal(made.To) {
		return nil
	}
	// The log spells a partition value as text, which must mean the same under both types.
	sameText := made.From.Kind.Integral() && made.To.Kind.Integral() || made.From.Kind == made.To.Kind && made.From.Scale == made.To.Scale
	const rewrite = "create a table with the new type, and INSERT the rows"
	switch {
	case made.Computed:
		return fault.New("DELTA_GENERATED_COLUMNS_DATA_TYPE_MISMATCH", "the generated column %s cannot change its type", made.Path).WithNext(rewrite)
	case e.partitionIndex(made.Path) >= 0 && !sameText:
		return fault.New(schema.UnsupportedChange, "the partition column %s can only gain digits: as %s, engines could read its old values differently", made.Path, made.To).
			WithKind(fault.Refused).WithNext(rewrite)
	}
	e.warnOfChangeFeed("widening")
	return cmp.Or(e.checkUnused(made.Place), e.requireWidening(), e.allowTypes(table.Column(made.Path[len(made.Path)-1], made.To)))
}

func (e *evolution) requireWidening() error {
	key, value := property.TypeWidening, "true"
	if e.metadata.Enabled(key) {
		if protocol.Has(e.protocol, protocol.TypeWidening) {
			return nil
		}
		// The preview of the feature records a change otherwise.
		key, value = "delta.feature."+protocol.TypeWidening, "supported"
	}
	return fault.New(schema.UnsupportedChange, "changing a column's type needs type widening, since the data files keep the old one").
		WithNext("if all of the table's readers and writers support it, run ALTER TABLE %s SET TBLPROPERTIES ('%s' = '%s')", e.name, key, value)
}

func (e *evolution) setNullable(base *table.Snapshot, a table.ColumnAlteration) error {
	changed, err := e.document.SetNullable(a.Column, *a.Nullable)
	if err != nil || !changed {
		return err
	}
	if e.steps = append(e.steps, a.NullStep()); *a.Nullable {
		return nil
	}
	_, path, outsideCollections := base.Schema.Find(a.Column)
	if !outsideCollections {
		return fault.New("DELTA_NESTED_NOT_NULL_CONSTRAINT", "%s lies in an array or a map, where Delta does not enforce NOT NULL", a.Column).
			WithNext("use ALTER TABLE %s ADD CONSTRAINT instead", e.name)
	}
	// Some readers check a file against the schema before they leave out its deleted rows.
	if slices.ContainsFunc(base.Files, func(file *table.File) bool { return file.HasDeletes() && file.Source.Stats().Column(path).Nulls != 0 }) {
		return fault.New("DELTA_OPERATION_NOT_ALLOWED", "%s may be NULL in rows that are deleted but still stored", path).
			WithKind(fault.Refused).WithNext("first run REORG TABLE %s APPLY (PURGE)", e.name)
	}
	e.required = append(e.required, path)
	e.protocol, err = protocol.WithFeature(e.protocol, protocol.Invariants)
	return err
}
