package planner

import (
	"context"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/filesource"
	"github.com/lakesql/lakesql/internal/newrows"
	"github.com/lakesql/lakesql/internal/parallel"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

func (p *planner) copyInto(ctx context.Context, statement *ast.CopyInto) (plan.Plan, error) {
	force, err := forcesLoad(statement.CopyOptions)
	if err != nil {
		return nil, err
	}
	target, err := p.openForChange(ctx, statement.Table, table.AppendRows)
	if err != nil {
		return nil, err
	}
	found, err := filesource.Find(ctx, p.store, statement.Path, statement.Pattern)
	if err != nil {
		return nil, err
	}
	format, err := formatToLoad(statement, found)
	if err != nil {
		return nil, err
	}
	options, err := filesource.ParseOptions(p.env(), format, statement.FormatOptions)
	if err != nil {
		return nil, err
	}
	if len(found) == 0 {
		p.notify(fault.Warningf("no file matches %s", strings.TrimSuffix(statement.Path+" and "+statement.Pattern, " and ")))
	}
	load := &plan.CopyInto{Target: target, Marks: map[string]int64{}}
	fresh, err := p.unloaded(ctx, load, found, force)
	if err != nil {
		return nil, err
	}
	surveyed, err := filesource.Survey(ctx, p.store, fresh, options, target.Snapshot.Schema)
	if err != nil {
		return nil, err
	}
	for _, file := range surveyed {
		p.notifyAll(file.Notices)
		if file.Rows > 0 {
			load.Files = append(load.Files, file)
			continue
		}
		// Its writer may not have begun, so a later run must look again.
		p.notify(fault.Noticef("%s has no rows", file.Location))
		delete(load.Marks, loadMarkName(file.File))
	}
	if len(load.Files) == 0 {
		return load, nil
	}
	return load, p.planLoadedRows(load, statement.Pos)
}

func forcesLoad(options []ast.Property) (force bool, err error) {
	for _, option := range options {
		if !strings.EqualFold(option.Key, "force") {
			return false, filesource.UnknownOption(option, "COPY_OPTIONS", []string{"force"})
		}
		if force, err = switchedOn(option); err != nil {
			return false, err
		}
	}
	return force, nil
}

func switchedOn(option ast.Property) (bool, error) {
	on := strings.EqualFold(option.Value, "true")
	if !on && !strings.EqualFold(option.Value, "false") {
		return false, filesource.InvalidOption(option, "true or false")
	}
	return on, nil
}

// formatToLoad returns the format that is named, or else that of all the files' extensions.
func formatToLoad(statement *ast.CopyInto, files []filesource.File) (filesource.Format, error) {
	if statement.Format != "" {
		return filesource.ParseFormat(statement.Format)
	}
	format := filesource.FormatOf(statement.Path + statement.Pattern)
	if len(files) > 0 {
		format = files[0].Format()
	}
	if format == "" || slices.ContainsFunc(files, func(file filesource.File) bool { return file.Format() != format }) {
		return "", fault.New("UNSUPPORTED_FILE_FORMAT", "the names of the files at %s do not show one format", statement.Path).
			WithNext("add FILEFORMAT = CSV, JSON or PARQUET, or choose among the files with PATTERN")
	}
	return format, nil
}

// A loaded file's mark has the checksum of its bytes in its low 32 bits. Above
// them is a stamp of its size and time, which spares later runs from reading it.
func loadMarkName(file filesource.File) string { return "lakesql.copy:" + file.Location }

func loadStamp(file filesource.File) int64 {
	return int64(crc32.ChecksumIEEE(fmt.Append(nil, file.Size, file.Modified.UnixNano())) >> 1)
}

// unloaded returns the files to load, and notes their marks and how many are skipped.
func (p *planner) unloaded(ctx context.Context, load *plan.CopyInto, found []filesource.File, force bool) ([]filesource.File, error) {
	var fresh []filesource.File
	unsure := slices.DeleteFunc(slices.Clone(found), func(file filesource.File) bool {
		mark, loaded := load.Target.Snapshot.Source.Mark(loadMarkName(file))
		return loaded && !force && mark>>32 == loadStamp(file)
	})
	load.Skipped += len(found) - len(unsure)
	digest := func(ctx context.Context, file filesource.File) (uint32, error) { return file.Checksum(ctx, p.store) }
	for checksum, err := range parallel.Ahead(ctx, filesource.Readers(unsure), unsure, digest) {
		file := unsure[0]
		mark, loaded := load.Target.Snapshot.Source.Mark(loadMarkName(file))
		loaded, unsure = loaded && !force, unsure[1:]
		switch {
		case err != nil:
			return nil, err
		case !loaded:
			fresh, load.Marks[loadMarkName(file)] = append(fresh, file), loadStamp(file)<<32|int64(checksum)
		case uint32(mark) == checksum:
			load.Skipped++
		default:
			return nil, fault.New("COPY_INTO_FILE_CHANGED", "%s has changed since it was loaded into %s", file.Location, load.Target.Name).
				WithKind(fault.Refused).WithState("nothing was loaded").
				WithNext("move it away; or, to add all of its rows, load it alone with COPY_OPTIONS ('force' = 'true')")
		}
	}
	const expiry = "delta.setTransactionRetentionDuration"
	if period, ok := load.Target.Snapshot.Properties[expiry]; ok {
		p.notify(fault.Warningf("%s is %s: after that, %s forgets that a file was loaded, and would load it again", expiry, period, load.Target.Name))
	}
	return fresh, nil
}

// planLoadedRows plans one recipe for all the files, whichever columns each has.
func (p *planner) planLoadedRows(load *plan.CopyInto, pos fault.Position) (err error) {
	schema := load.Target.Snapshot.Schema
	lacking := make([][]string, len(schema))
	for c, field := range schema {
		for _, file := range load.Files {
			if file.Columns.Index(field.Name) < 0 {
				lacking[c] = append(lacking[c], file.Location)
			}
		}
		if len(lacking[c]) < len(load.Files) {
			load.Columns = append(load.Columns, table.Column(field.Name, field.Type))
		}
	}
	rules, err := load.Target.Snapshot.Source.Rules()
	if err != nil {
		return err
	}
	given := make([]newrows.Given, len(schema))
	for c, field := range schema {
		if at := load.Columns.Index(field.Name); at >= 0 {
			if given[c].Value = expr.Column(at, field.Type); len(lacking[c]) > 0 {
				given[c].Except = expr.Column(len(load.Columns)+at, table.Of(table.Boolean))
			}
		}
		if rule := rules.Columns[field.Name]; len(lacking[c]) > 0 && field.Nullable && rule.Identity == nil && rule.Generated+rule.Default == "" {
			p.notify(fault.Noticef("%s has no column %s, which is left NULL", lacking[c][0], table.QuoteName(field.Name)))
		}
	}
	for _, file := range load.Files {
		if len(file.Columns) == 0 {
			return fault.New("COPY_INTO_SCHEMA_MISMATCH", "%s has none of the columns of %s", file.Location, load.Target.Name).
				WithNext("name its columns %s", strings.Join(schema.Names(), ", "))
		}
	}
	load.Recipe, err = newrows.Plan(p.env(), pos, load.Target.Name, load.Target.Snapshot, given)
	return err
}
