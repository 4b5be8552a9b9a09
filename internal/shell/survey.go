package shell

import (
	"context"
	"strings"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/grammar"
	"github.com/lakesql/lakesql/internal/journal"
	"github.com/lakesql/lakesql/internal/table"
)

// survey records the storage and health of the current catalog's tables, and of
// any others that the run acted on. It uses the last session, whose settings hold the price.
func (r *runner) survey(ctx context.Context) error {
	names, err := r.inspect(ctx, &ast.ShowStorage{}, "")
	if err != nil {
		failure := fault.From(err)
		failure.Message = "the lake could not be measured for the report: " + failure.Message
		return failure
	}
	seen := map[string]bool{}
	for _, name := range names {
		if tableName, ok := parseTableName(name); ok {
			_, location := r.session.Identify(ctx, tableName)
			seen[location] = true
		}
	}
	for _, action := range r.run.Actions {
		if _, measured := r.run.Storage[action.Table]; measured {
			continue
		}
		if tableName, ok := parseTableName(action.Table); ok {
			if _, location := r.session.Identify(ctx, tableName); location != "" && !seen[location] {
				seen[location] = true
				// A table that is not there has already failed its action.
				more, _ := r.inspect(ctx, &ast.ShowStorage{Scope: ast.Scope{Level: ast.TableLevel, Table: tableName}}, "")
				names = append(names, more...)
			}
		}
	}
	for _, name := range names {
		r.surveyHealth(ctx, name)
	}
	return ctx.Err()
}

func (r *runner) surveyHealth(ctx context.Context, name string) {
	shown := r.console.secrets.Redact(name)
	tableName, ok := parseTableName(name)
	if !ok || ctx.Err() != nil || r.run.Storage[shown].Error != "" {
		return
	}
	if _, err := r.inspect(ctx, &ast.DescribeHealth{Table: tableName}, name); err != nil {
		failure, _ := r.console.censor(err, nil)
		r.run.Health[shown] = []journal.Finding{{Check: "readable", Status: "warning", Detail: "[" + failure.Class + "] " + failure.Message}}
	}
}

// inspect runs a statement for the journal alone, and returns its column of tables, if it has one.
func (r *runner) inspect(ctx context.Context, statement ast.Statement, tableName string) (tables []string, err error) {
	entry := r.run.Begin(statement, tableName, r.console.secrets.Redact)
	defer func() { entry.End(0, err) }()
	defer r.console.endStatement()
	defer fault.Recover(&err)
	result, err := r.session.Execute(ctx, statement)
	if err != nil {
		return nil, err
	}
	column := result.Schema.Index("table")
	for batch, err := range entry.Watch(result).Batches {
		if err != nil {
			return tables, err
		}
		for row := 0; column >= 0 && row < int(batch.NumRows()); row++ {
			tables = append(tables, table.ValueAt(batch.Column(column), row).Str())
		}
	}
	return tables, nil
}

// parseTableName reads back the name that a result gave a table.
func parseTableName(name string) (ast.TableName, bool) {
	for _, spelling := range []string{name, ast.QuoteString(name)} {
		// Only a variable's value can put ${ between backticks.
		text := "DESCRIBE HEALTH " + strings.ReplaceAll(spelling, "${", "${dollar}{")
		statements, err := grammar.Parse([]byte(text), grammar.Options{Vars: map[string]string{"dollar": "$"}})
		if err == nil && len(statements) == 1 {
			return journal.TableOf(statements[0])
		}
	}
	return ast.TableName{}, false
}
