package executor

import (
	"context"
	"strings"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/table"
)

// TableNames lists, for completion, the current schema's tables and then its
// catalog's other tables as schema.table. What cannot be listed is left out.
func (s privileged) TableNames(ctx context.Context) []string {
	current, err := s.catalog.FindSchema(ctx, nil)
	if err != nil {
		return nil
	}
	names, _ := s.catalog.Tables(ctx, current)
	top, err := s.catalog.Top(ctx, current.Root)
	if err != nil {
		return names
	}
	schemaNames, _ := s.catalog.Schemas(ctx, top)
	for _, schemaName := range schemaNames {
		schema, err := s.catalog.FindSchema(ctx, []string{schemaName})
		if err != nil || schema.Name() == current.Name() {
			continue
		}
		tables, _ := s.catalog.Tables(ctx, schema)
		for _, name := range tables {
			names = append(names, schema.Name()+"."+name)
		}
	}
	return names
}

// ColumnNames lists, for completion, the columns of a table that TableNames
// gave, or nothing if it cannot be read.
func (s privileged) ColumnNames(ctx context.Context, tableName string) []string {
	entry, err := s.catalog.Find(ctx, ast.TableName{Parts: strings.Split(tableName, ".")})
	if err != nil || !entry.Exists {
		return nil
	}
	source, err := s.catalog.Open(ctx, entry)
	if err != nil {
		return nil
	}
	snapshot, err := source.Snapshot(ctx, table.Latest)
	if err != nil {
		return nil
	}
	return snapshot.Schema.Names()
}
