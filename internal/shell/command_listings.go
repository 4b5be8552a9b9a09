package shell

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/grammar"
	"github.com/lakesql/lakesql/internal/render"
	"github.com/lakesql/lakesql/internal/table"
)

// laterRows adds a step that prints rows as a statement's are printed.
func (p *preparation) laterRows(list func(context.Context) (table.Rows, error)) {
	s := p.shell
	p.once = ""
	p.later(func(ctx context.Context) error {
		return s.withResult(func() error {
			defer s.console.endStatement()
			rows, err := list(ctx)
			if err != nil {
				return unplaced(err)
			}
			return s.console.printResult(ctx, rows, render.Options{Format: s.config.Format, NoHeader: s.config.NoHeader, Zone: s.session.TimeZone()}, false)
		})
	})
}

// unplaced takes an error's position out of SQL that the user never wrote.
func unplaced(err error) error {
	failure := fault.From(err)
	failure.Position = fault.Position{}
	return failure
}

// parseOne parses the statement that a command stands for. The command's argument
// is part of it, and may not add a second.
func parseOne(sql string, vars map[string]string) (grammar.Statement, error) {
	statements, err := grammar.Parse([]byte(sql), grammar.Options{Vars: vars})
	if err != nil {
		return nil, unplaced(err)
	}
	if len(statements) != 1 {
		return nil, usageError("the command takes one name").WithNext("put the next statement on a line of its own")
	}
	return statements[0], nil
}

// ask returns the whole result of a statement that only inspects.
func (s *Shell) ask(ctx context.Context, sql string) (table.Schema, [][]table.Value, error) {
	statement, err := parseOne(sql, nil)
	if err != nil {
		return nil, nil, err
	}
	result, err := s.session.Execute(ctx, statement)
	if err != nil {
		return nil, nil, err
	}
	rows, err := table.Collect(result.Batches)
	return result.Schema, rows, err
}

func prepareDescribe(extended bool) func(*preparation, string) error {
	return func(p *preparation, name string) error {
		if name == "" {
			return prepareTables(extended)(p, "")
		}
		if extended {
			name = "EXTENDED " + name
		}
		statement, err := parseOne("DESCRIBE TABLE "+name, p.vars)
		p.laterRows(func(ctx context.Context) (table.Rows, error) { return p.shell.session.Execute(ctx, statement) })
		return err
	}
}

// prepareDefinitions takes a plain name for that of a table.
func prepareDefinitions(p *preparation, argument string) error {
	s := p.shell
	pattern, err := p.pattern(argument)
	p.later(func(ctx context.Context) error {
		return s.withResult(func() error {
			text, err := s.definitions(ctx, pattern)
			if err != nil {
				return unplaced(err)
			}
			return s.printText(ctx, text)
		})
	})
	return err
}

func (s *Shell) definitions(ctx context.Context, pattern string) (string, error) {
	names := []string{pattern}
	if pattern == "" || hasWildcard(pattern) {
		tables, err := s.findTables(ctx, pattern)
		if names = nil; err != nil {
			return "", err
		}
		for _, listed := range tables {
			names = append(names, listed.name())
		}
	}
	var text strings.Builder
	for _, name := range names {
		_, rows, err := s.ask(ctx, "SHOW CREATE TABLE "+name)
		if err != nil {
			return "", err
		}
		text.WriteString(strings.TrimSpace(rows[0][0].Str()) + ";\n")
	}
	return text.String(), nil
}

func prepareUse(p *preparation, name string) error {
	statement, err := parseOne("USE "+name, p.vars)
	p.later(func(ctx context.Context) error {
		if _, err := p.shell.session.Execute(ctx, statement); err != nil {
			return unplaced(err)
		}
		p.shell.acknowledge("OK")
		return nil
	})
	return err
}

// pattern reads an argument in which * or % is any text, and ? any character.
func (p *preparation) pattern(argument string) (string, error) {
	pattern, err := p.text(argument)
	if _, bad := path.Match(pattern, ""); err == nil && (bad != nil || strings.Contains(pattern, ";")) {
		err = usageError("%s is not a pattern", argument).WithNext("write a name, with * for any text and ? for any character")
	}
	return strings.ReplaceAll(pattern, "%", "*"), err
}

// askMatching is ask for the rows whose column fits a pattern, in any letter case.
func (s *Shell) askMatching(ctx context.Context, sql string, column int, pattern string) (table.Schema, [][]table.Value, error) {
	columns, rows, err := s.ask(ctx, sql)
	pattern = strings.ToLower(strings.Trim(cmp.Or(pattern, "*"), "`"))
	return columns, slices.DeleteFunc(rows, func(row []table.Value) bool {
		fits, _ := path.Match(pattern, strings.ToLower(row[column].Str())) // the pattern has been checked
		return !fits
	}), err
}

func prepareList(sql string) func(*preparation, string) error {
	return func(p *preparation, argument string) error {
		pattern, err := p.pattern(argument)
		p.laterRows(func(ctx context.Context) (table.Rows, error) {
			columns, rows, err := p.shell.askMatching(ctx, sql, 0, pattern)
			return table.RowsOf(columns, rows...), err
		})
		return err
	}
}

// listedTable is a row of SHOW TABLES, and the schema that was asked for it, or "".
type listedTable struct {
	schema string
	row    []table.Value
}

const tableNameColumn = 1

func (t listedTable) name() string { return qualified(t.schema, t.row[tableNameColumn].Str()) }

func prepareTables(detailed bool) func(*preparation, string) error {
	return func(p *preparation, argument string) error {
		pattern, err := p.pattern(argument)
		p.laterRows(func(ctx context.Context) (table.Rows, error) {
			tables, err := p.shell.findTables(ctx, pattern)
			if err != nil {
				return table.Rows{}, err
			}
			return p.shell.tableRows(ctx, tables, detailed)
		})
		return err
	}
}

func hasWildcard(pattern string) bool { return strings.ContainsAny(pattern, "*?[") }

// findTables takes a plain name for that of a schema, if there is such a schema.
func (s *Shell) findTables(ctx context.Context, pattern string) ([]listedTable, error) {
	var noSchema error
	if !hasWildcard(pattern) {
		tables, err := s.tablesIn(ctx, pattern, "")
		if noSchema = err; err == nil || pattern == "" {
			return tables, err
		}
	}
	qualifier, name := cutQualifier(pattern)
	schemas, err := s.findSchemas(ctx, qualifier)
	var tables []listedTable
	for i := 0; i < len(schemas) && err == nil; i++ {
		var found []listedTable
		found, err = s.tablesIn(ctx, schemas[i], name)
		tables = append(tables, found...)
	}
	if len(tables) == 0 {
		err = cmp.Or(noSchema, err)
	}
	return tables, err
}

func cutQualifier(pattern string) (qualifier, name string) {
	dot := strings.LastIndexByte(pattern, '.')
	return pattern[:max(dot, 0)], pattern[dot+1:]
}

func in(name string) string {
	if name == "" {
		return ""
	}
	return " IN " + name
}

func qualified(qualifier, name string) string {
	return strings.TrimPrefix(qualifier+"."+table.QuoteName(name), ".")
}

func (s *Shell) findSchemas(ctx context.Context, pattern string) ([]string, error) {
	if !hasWildcard(pattern) {
		return []string{pattern}, nil
	}
	catalog, name := cutQualifier(pattern)
	_, rows, err := s.askMatching(ctx, "SHOW SCHEMAS"+in(catalog), 0, name)
	var schemas []string
	for _, row := range rows {
		schemas = append(schemas, qualified(catalog, row[0].Str()))
	}
	return schemas, err
}

func (s *Shell) tablesIn(ctx context.Context, schema, pattern string) ([]listedTable, error) {
	_, rows, err := s.askMatching(ctx, "SHOW TABLES"+in(schema), tableNameColumn, pattern)
	var tables []listedTable
	for _, row := range rows {
		tables = append(tables, listedTable{schema: schema, row: row[:tableNameColumn+1]})
	}
	return tables, err
}

// tableDetails are the columns of DESCRIBE DETAIL that \dt+ adds.
var tableDetails = table.Schema{
	table.Column("format", table.Of(table.String)), table.Column("numFiles", table.Of(table.Long)),
	table.SizeColumn("sizeInBytes"), table.Column("lastModified", table.Of(table.Timestamp)),
}

// tableRows still lists a table that cannot be read, with a warning.
func (s *Shell) tableRows(ctx context.Context, tables []listedTable, detailed bool) (table.Rows, error) {
	columns := table.Schema{table.Column("namespace", table.Of(table.String)), table.Column("tableName", table.Of(table.String))}
	if detailed {
		columns = append(columns, tableDetails...)
	}
	var rows [][]table.Value
	for _, listed := range tables {
		row := listed.row
		if detailed {
			name := listed.name()
			described, details, err := s.ask(ctx, "DESCRIBE DETAIL "+name)
			if ctx.Err() != nil {
				return table.Rows{}, ctx.Err()
			} else if err != nil {
				s.console.notify(fault.Warningf("%s cannot be read: %s", name, fault.Brief(err)))
			}
			for _, column := range tableDetails {
				if row = append(row, table.Null); err == nil {
					row[len(row)-1] = details[0][described.Index(column.Name)]
				}
			}
		}
		rows = append(rows, row)
	}
	return table.RowsOf(columns, rows...), nil
}

func prepareStatus(p *preparation, _ string) error {
	s := p.shell
	p.laterRows(func(ctx context.Context) (table.Rows, error) {
		status, err := s.session.Status(ctx)
		return s.namedValues([][2]string{
			{"warehouse", status.Warehouse}, {"catalog", status.Catalog}, {"schema", status.Schema},
			{"remote", cmp.Or(status.Remote, "none")}, {"time zone", s.session.TimeZone().String()},
			{"restrictions", cmp.Or(strings.TrimPrefix(s.modes(), ", "), "none")},
			{"format", s.formatName()}, {"header", headers.state(s)}, {"output", s.outputName()},
			{"pager", usePager.state(s)}, {"timing", timing.state(s)},
		}), err
	})
	return nil
}

func (s *Shell) namedValues(pairs [][2]string) table.Rows {
	var rows [][]table.Value
	for _, pair := range pairs {
		rows = append(rows, []table.Value{table.StringValue(pair[0]), table.StringValue(s.console.secrets.Redact(pair[1]))})
	}
	return table.RowsOf(table.Schema{table.Column("name", table.Of(table.String)), table.Column("value", table.Of(table.String))}, rows...)
}
