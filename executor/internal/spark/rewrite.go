package spark

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/bind"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/grammar"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/settings"
	"github.com/lakesql/lakesql/internal/sqltext"
	"github.com/lakesql/lakesql/internal/table"
)

const targetSizeOption = "target-file-size-bytes"

func newRewrite(t Table, values *settings.Values) (*Job, error) {
	job, err := newJob(values)
	if err != nil {
		return nil, err
	}
	return job, job.write(t, "OPTIMIZE", "REORG", "replace")
}

// Rewrite translates an OPTIMIZE or a REORG of the files that where, which may be nil, chooses.
func Rewrite(work *plan.Optimize, t Table, where ast.Expr, values *settings.Values) (*Job, error) {
	if work.VOrder {
		return nil, withNext(sqltext.Lacking(fault.Position{}, "VORDER"))
	}
	job, err := newRewrite(t, values)
	switch {
	case err != nil:
		return nil, err
	case t.isDelta():
		return job, job.rewriteDelta(work, where)
	default:
		return job, job.rewriteIceberg(work, where)
	}
}

func (j *Job) rewriteDelta(work *plan.Optimize, where ast.Expr) (err error) {
	for key, size := range map[string]int64{settings.MaxFileSize.Key: work.TargetSize, settings.MinFileSize.Key: work.MinSize, settings.BatchSize.Key: work.BatchSize} {
		j.settings[key] = strconv.FormatInt(size, 10)
	}
	var statement ast.Statement = &ast.Reorg{Table: j.target.name, Where: where}
	if !work.Purge {
		optimize := &ast.Optimize{Table: j.target.name, Where: where, Full: work.Full}
		for _, path := range work.ZOrderBy {
			optimize.ZOrderBy = append(optimize.ZOrderBy, ast.Name{Parts: path})
		}
		statement = optimize
	}
	j.SQL, err = sqltext.Statement(statement, sqltext.Options{Column: func(name ast.Name) (int, error) {
		if work.Snapshot.PartitionColumns.Index(name.Parts[0]) >= 0 {
			return 0, nil
		}
		return 0, sqltext.Lacking(name.Pos, "WHERE on the data column "+name.String()+" in OPTIMIZE or REORG").WithNext("use partition columns only, or %s", runHere)
	}})
	return err
}

func (j *Job) rewriteIceberg(work *plan.Optimize, where ast.Expr) error {
	arguments := map[string]string{}
	if where != nil {
		condition, err := sqltext.Expression(where, sqltext.Options{})
		if err != nil {
			return withNext(err)
		}
		arguments["where"] = condition
	}
	// Unlike the procedure by default, the statements merge any two small files, and split no large one.
	options := map[string]string{
		targetSizeOption: strconv.FormatInt(work.TargetSize, 10), "max-file-size-bytes": strconv.FormatInt(math.MaxInt64/4, 10),
		"min-file-size-bytes": strconv.FormatInt(min(work.MinSize, work.TargetSize-1), 10), "min-input-files": "2",
	}
	switch columns := work.Ordering().ZOrderBy; {
	case work.Purge && len(work.Suspects()) > 0:
		options["rewrite-all"] = "true" // Iceberg does not look for dropped columns
	case work.Purge:
		options["min-file-size-bytes"], options["delete-file-threshold"] = "0", "1"
	case len(columns) > 0:
		arguments["strategy"], arguments["sort_order"], options["rewrite-all"] = "sort", zOrderText(columns), "true"
	}
	j.call(arguments, options)
	return nil
}

// RewriteDataFiles translates a call of rewrite_data_files.
func RewriteDataFiles(call *ast.CallProcedure, work *plan.Optimize, t Table, env bind.Env, values *settings.Values) (*Job, error) {
	job, err := newRewrite(t, values)
	if err != nil {
		return nil, err
	}
	arguments, options := map[string]string{}, map[string]string{targetSizeOption: strconv.FormatInt(work.TargetSize, 10)}
	for _, parameter := range call.Procedure.Parameters {
		given := call.Arguments[parameter.Name]
		if given == nil {
			continue
		}
		value, err := bind.ConstantAs(env, given, parameter.Type)
		switch {
		case err != nil:
			return nil, err
		case parameter.Type.Kind == table.Map:
			for _, entry := range value.Items() {
				options[entry.Items()[0].Str()] = strings.TrimSpace(entry.Items()[1].Str())
			}
		case parameter.Type.Kind == table.String:
			if arguments[parameter.Name], err = reprinted(parameter.Name, value.Str()); err != nil {
				return nil, withNext(err)
			}
		}
	}
	job.call(arguments, options)
	return job, nil
}

// reprinted spells afresh the arguments that Spark parses as SQL, so that it reads what was checked here.
func reprinted(parameter, text string) (string, error) {
	switch parameter {
	case "where":
		where, err := grammar.ParseExpression(text)
		if err != nil {
			return "", err
		}
		return sqltext.Expression(where, sqltext.Options{})
	case "sort_order":
		order, err := grammar.ParseSortOrder(text)
		return sortOrderText(order), err
	default:
		return text, nil
	}
}

func sortOrderText(order ast.SortOrder) string {
	if order.ZOrderBy != nil {
		columns := make([]table.Path, len(order.ZOrderBy))
		for i, name := range order.ZOrderBy {
			columns[i] = name.Parts
		}
		return zOrderText(columns)
	}
	keys := make([]string, len(order.Keys))
	for i, key := range order.Keys {
		if keys[i] = sqltext.Name(key.Column...); key.Width > 0 {
			keys[i] = fmt.Sprintf("%d, %s", key.Width, keys[i])
		}
		if key.Transform != "" {
			keys[i] = key.Transform + "(" + keys[i] + ")"
		}
		keys[i] += map[bool]string{false: " ASC", true: " DESC"}[key.Descending] + map[bool]string{false: " NULLS LAST", true: " NULLS FIRST"}[key.NullsFirst]
	}
	return strings.Join(keys, ", ")
}

func zOrderText(columns []table.Path) string {
	names := make([]string, len(columns))
	for i, path := range columns {
		names[i] = sqltext.Name(path...)
	}
	return "zorder(" + strings.Join(names, ", ") + ")"
}

func (j *Job) call(arguments, options map[string]string) {
	arguments["table"] = sqltext.Table(j.target.name)
	var given, entries []string
	for _, name := range slices.Sorted(maps.Keys(arguments)) {
		given = append(given, sqltext.Name(name)+" => "+sqltext.String(arguments[name]))
	}
	for _, name := range slices.Sorted(maps.Keys(options)) {
		entries = append(entries, sqltext.String(name), sqltext.String(options[name]))
	}
	j.SQL = "CALL " + sqltext.Name(j.target.name.Parts[0], "system", "rewrite_data_files") +
		"(" + strings.Join(given, ", ") + ", `options` => map(" + strings.Join(entries, ", ") + "))"
}
