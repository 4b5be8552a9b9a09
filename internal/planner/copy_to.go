package planner

import (
	"context"
	"errors"
	"io/fs"
	"strings"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/filesource"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

func (p *planner) copyTo(ctx context.Context, statement *ast.CopyTo) (plan.Plan, error) {
	export, err := exportOptions(statement)
	if err != nil {
		return nil, err
	}
	if export.Location, err = p.exportLocation(ctx, statement); err != nil {
		return nil, err
	}
	if export.Source, err = p.query(ctx, statement.Query); err != nil {
		return nil, err
	}
	return export, checkExported(table.StructOf(export.Source.Schema()...), export.Format)
}

func exportOptions(statement *ast.CopyTo) (_ *plan.CopyTo, err error) {
	name, gzip := strings.CutSuffix(strings.ToLower(statement.Path), ".gz")
	export := &plan.CopyTo{Format: filesource.FormatOf(name), Overwrite: statement.Overwrite, Gzip: gzip, Header: true, Delimiter: ','}
	if strings.HasSuffix(name, ".tsv") {
		export.Delimiter = '\t'
	}
	var forCSV *ast.Property
	for _, option := range statement.Options {
		switch option.Key {
		case "FORMAT":
			export.Format, err = filesource.ParseFormat(option.Value)
		case "HEADER":
			forCSV = &option
			export.Header, err = switchedOn(option)
		case "DELIMITER":
			if len(option.Value) != 1 || !strings.ContainsAny(option.Value, ",;\t|") {
				return nil, filesource.InvalidOption(option, `',', ';', '|' or '\t'`)
			}
			forCSV, export.Delimiter = &option, option.Value[0]
		default:
			err = filesource.UnknownOption(option, "COPY … TO", []string{"FORMAT", "HEADER", "DELIMITER", "OVERWRITE"})
		}
		if err != nil {
			return nil, fault.Locate(err, option.Pos)
		}
	}
	switch {
	case export.Format == "":
		return nil, fault.New("UNSUPPORTED_FILE_FORMAT", "the name %s does not show a format", statement.Path).
			WithNext("end it in .csv, .jsonl or .parquet, or add (FORMAT csv)")
	case export.Format == filesource.Parquet && gzip:
		return nil, fault.New("UNSUPPORTED_FILE_FORMAT", "Parquet has its own compression, and cannot be gzipped").WithNext("leave .gz out of the name")
	case export.Format != filesource.CSV && forCSV != nil:
		return nil, filesource.UnknownOption(*forCSV, string(export.Format)+" files", []string{"FORMAT", "OVERWRITE"})
	}
	return export, nil
}

// exportLocation returns where the file goes, once symbolic links are followed.
func (p *planner) exportLocation(ctx context.Context, statement *ast.CopyTo) (string, error) {
	location, err := storage.Resolve(statement.Path)
	if err == nil {
		location, err = p.catalog.OutsideTables(ctx, location)
	}
	if err != nil {
		return "", err
	}
	switch entry, err := p.store.Stat(ctx, location); {
	case errors.Is(err, fs.ErrNotExist):
		return location, nil
	case err != nil:
		return "", err
	case entry.Kind != storage.File:
		return "", fault.New("PATH_ALREADY_EXISTS", "%s exists, and is not a plain file", location).WithKind(fault.Refused).WithNext("name a file to write")
	case !statement.Overwrite:
		return "", fault.New("PATH_ALREADY_EXISTS", "%s exists", location).WithKind(fault.Refused).WithNext("choose another name, or add (OVERWRITE)")
	}
	return location, nil
}

// checkExported refuses what could not be loaded back.
func checkExported(exported table.Type, format filesource.Format) error {
	for i, field := range exported.Fields {
		switch {
		case exported.Fields.Index(field.Name) != i:
			return fault.New("COLUMN_ALREADY_EXISTS", "two columns or fields are named %s", table.QuoteName(field.Name)).WithNext("rename one with AS")
		case field.Type.Kind == table.Variant && format != filesource.Parquet, field.Type.Kind == table.Void && format == filesource.Parquet:
			return fault.New("UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE", "%s is of type %s, which is not written as %s", table.QuoteName(field.Name), field.Type, format).
				WithNext("CAST it, leave it out, or choose another format")
		}
		if err := checkExported(field.Type, format); err != nil {
			return err
		}
	}
	return nil
}
