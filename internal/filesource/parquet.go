package filesource

import (
	"context"
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/lakesql/lakesql/internal/datafile"
	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

type parquetFile struct {
	*Surveyed
	// stored has the file's own field for each of Columns.
	stored table.Schema
}

func surveyParquet(ctx context.Context, s *Surveyed) (body, error) {
	reader, err := datafile.Open(ctx, s.store, s.Location, s.Size)
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	fields, err := reader.Schema()
	if err != nil {
		return nil, err
	}
	if name, ok := reader.NanosecondColumn(); ok {
		s.noticef("%s is in nanoseconds, and is read to the microsecond", name)
	}
	f := &parquetFile{Surveyed: s}
	s.Rows = reader.Rows()
	for _, field := range fields {
		name, err := s.addColumn("its schema", field.Name, field.Type)
		if err != nil {
			return nil, err
		}
		if name == "" {
			continue
		}
		f.stored = append(f.stored, field)
		if err := f.checkFields(field.Type, s.Columns[len(s.Columns)-1].Type); err != nil {
			return nil, err
		}
	}
	return f, nil
}

// checkFields refuses a nested field that would be left out.
func (f *parquetFile) checkFields(stored, wanted table.Type) error {
	if stored.Kind != wanted.Kind || f.options.ignoreExtraColumns {
		return nil
	}
	for i, field := range stored.Fields {
		if stored.Kind == table.Struct {
			if i = wanted.Fields.Index(field.Name); i < 0 {
				return extraColumn("its schema", field.Name, wanted.Fields)
			}
		}
		if err := f.checkFields(field.Type, wanted.Fields[i].Type); err != nil {
			return err
		}
	}
	return nil
}

// arranged returns the stored type with the fields of its structs in the order of the wanted one's.
func arranged(stored, wanted table.Type) table.Type {
	if stored.Kind != wanted.Kind || !stored.Kind.Nested() || stored.Kind == table.Variant {
		return stored
	}
	fields := slices.Clone(wanted.Fields)
	for i, field := range fields {
		own := i
		if stored.Kind == table.Struct {
			own = stored.Fields.Index(field.Name)
		}
		if fields[i] = table.Column(field.Name, field.Type); own >= 0 {
			fields[i] = table.Column(stored.Fields[own].Name, arranged(stored.Fields[own].Type, field.Type))
		}
	}
	return table.Type{Kind: stored.Kind, Fields: fields}
}

func (f *parquetFile) read(ctx context.Context, columns table.Schema, emit func(Batch) error) (err error) {
	stored, conversions := make(table.Schema, len(columns)), make([]expr.Expr, len(columns))
	for c, column := range columns {
		own := f.stored[slices.IndexFunc(f.Columns, func(field table.Field) bool { return strings.EqualFold(field.Name, column.Name) })]
		stored[c] = table.Column(own.Name, arranged(own.Type, column.Type))
		if conversions[c], err = expr.Assign(f.options.convention.Env, fault.Position{}, expr.Column(c, stored[c].Type), column); err != nil {
			return err
		}
	}
	reader, err := datafile.Open(ctx, f.source(), f.Location, f.Size)
	if err != nil {
		return err
	}
	defer reader.Close()
	convert := func(rows arrow.RecordBatch) (arrow.RecordBatch, error) {
		return expr.Project(conversions, columns, rows)
	}
	var before int64
	for rows, err := range reader.Read(ctx, stored) {
		if err != nil {
			return err
		}
		converted, err := convert(rows)
		if err != nil {
			return Batch{Rows: rows, file: f.File, before: before}.Blame(err, func(count int64) error {
				_, err := convert(rows.NewSlice(0, count))
				return err
			})
		}
		if err := emit(Batch{Rows: converted, before: before}); err != nil {
			return err
		}
		before += rows.NumRows()
	}
	return nil
}
