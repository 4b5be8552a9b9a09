package spark

import (
	"slices"
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/settings"
	"github.com/lakesql/lakesql/internal/sqltext"
)

// Use is a table as a statement names it.
type Use struct {
	Name string
	AsOf *ast.AsOf
}

// Tables are those that planning opened for a statement.
type Tables map[Use]Table

// Statement translates a query, INSERT, DELETE, UPDATE or MERGE.
func Statement(statement ast.Statement, tables Tables, values *settings.Values) (*Job, error) {
	job, err := newJob(values)
	if err != nil {
		return nil, err
	}
	target := func(name ast.TableName) Table { return tables[Use{Name: name.String()}] }
	var counted *ast.Select
	switch s := statement.(type) {
	case *ast.Insert:
		err = job.write(target(s.Table), "WRITE", "append", "overwrite")
	case *ast.Delete:
		err, counted = job.write(target(s.Table.Table), "DELETE", "delete", "overwrite"), &ast.Select{From: s.Table, Where: s.Where}
	case *ast.Update:
		err, counted = job.write(target(s.Table.Table), "UPDATE", "overwrite"), &ast.Select{From: s.Table, Where: s.Where}
	case *ast.Merge:
		err = job.write(target(s.Table.Table), "MERGE", "append", "overwrite", "delete")
	}
	if err != nil {
		return nil, err
	}
	names := renaming{job, tables}
	options := sqltext.Options{Relation: names.relation, Column: names.column}
	if job.SQL, err = sqltext.Statement(restated(statement, job.target), options); err != nil {
		return nil, withNext(err)
	}
	// Iceberg neither returns nor records how many rows these change.
	if counted != nil && !job.target.isDelta() {
		counted.Items = []ast.SelectItem{{Expr: &ast.Call{Name: "count", Args: []ast.Expr{&ast.Star{}}}, Alias: affectedRows}}
		job.count, err = sqltext.Statement(&ast.Query{Body: counted}, options)
	}
	return job, err
}

func withNext(err error) error {
	explained := fault.From(err)
	if explained.Next == "" {
		explained.Next = "leave it out, or " + runHere
	}
	return explained
}

// renaming gives a statement's tables the names by which the server finds them.
type renaming struct {
	job    *Job
	tables Tables
}

func (n renaming) relation(relation ast.Relation) (ast.Relation, error) {
	ref, isTable := relation.(*ast.TableRef)
	if !isTable {
		if call, ok := relation.(*ast.TableFunction); ok && call.Name != "range" {
			return nil, fault.New(Unsupported, "%s is not sent to Spark", call.Name).At(call.Pos).WithNext(runHere)
		}
		return relation, nil
	}
	found, ok := n.tables[Use{ref.Table.String(), ref.AsOf}]
	if !ok {
		return nil, fault.New(Unsupported, "%s is not a Delta or Iceberg table, so Spark would not read the same rows from it", ref.Table).
			At(ref.Pos).WithNext("store it first with CREATE TABLE … AS, or %s", runHere)
	}
	remote, err := n.job.add(found)
	if err != nil {
		return nil, fault.Locate(err, ref.Pos)
	}
	renamed := &ast.TableRef{Node: ref.Node, Table: remote.name, Alias: ref.Alias}
	if parts := ref.Table.Parts; ref.Alias.Name == "" && parts != nil {
		renamed.Alias.Name = parts[len(parts)-1]
	}
	switch {
	case found.Tag != "" && !found.isDelta():
		// Spark knows these, and reads a branch by the table's schema and not its snapshot's.
		renamed.AsOf = &ast.AsOf{Version: &ast.Literal{Kind: ast.StringLiteral, Text: found.Tag}}
	case ref.AsOf != nil:
		renamed.AsOf = &ast.AsOf{Version: &ast.Literal{Kind: ast.NumberLiteral, Text: strconv.FormatInt(found.Snapshot.Version, 10)}}
	}
	return renamed, nil
}

// column leaves off a catalog and schema, which the server knows nothing of.
func (n renaming) column(name ast.Name) (dropped int, _ error) {
	for _, t := range n.tables {
		for first := range len(t.FullName) - 1 {
			qualifier := t.FullName[first:]
			if len(name.Parts) <= len(qualifier) {
				continue
			}
			// The local catalog has a second name.
			given := slices.Clone(name.Parts[:len(qualifier)])
			if first == 0 && t.Catalog.Name == "main" && strings.EqualFold(given[0], settings.CatalogName.Get(n.job.values)) {
				given[0] = qualifier[0]
			}
			if slices.EqualFunc(given, qualifier, strings.EqualFold) {
				dropped = max(dropped, len(qualifier)-1)
			}
		}
	}
	return dropped, nil
}
