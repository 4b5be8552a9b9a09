package spark

import (
	"context"
	"errors"
	"fmt"
	"regexp"

	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/google/uuid"

	"github.com/lakesql/lakesql/executor/internal/spark/internal/connect"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/sqltext"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

var globCharacter = regexp.MustCompile(`[{}\[\]*?\\]`)

// verify checks that the server has the table, and the version that was planned on.
func (t *remoteTable) verify(ctx context.Context, store storage.Store, session *connect.Session, written bool) error {
	err := t.compare(ctx, store, session, written)
	switch fault.ClassOf(err) {
	case connect.Unreachable, connect.Denied:
		return err
	case table.OutcomeUnknown:
		return asRead(ctx, err)
	}
	if err == nil || ctx.Err() != nil {
		return err
	}
	return fault.New("REMOTE_TABLE_MISMATCH", "the server does not see %s as it is here", t.Name).WithCause(err).WithKind(fault.Refused).
		WithNext("give the cluster the library of the table's format, and %s at that same location; or %s", t.Table.Table.Location(), runHere)
}

func (t *remoteTable) compare(ctx context.Context, store storage.Store, session *connect.Session, written bool) error {
	name, location := sqltext.Table(t.name), t.Table.Table.Location()
	// Storage that a service hands out is known by its address, and may be closed to Spark's file reader.
	if written && (!t.inService() || !storage.IsRemote(location)) {
		if err := probe(ctx, store, session, location); err != nil {
			return err
		}
	}
	switch {
	case t.isDelta():
		rows, err := textRows(session.Command(ctx, "DESCRIBE DETAIL "+name, nil))
		if err != nil {
			return err
		}
		if len(rows) != 1 || rows[0]["id"] != t.Snapshot.ID {
			return errors.New("it has another table at that path")
		}
	case t.inService():
		if err := t.compareLocation(ctx, store, session); err != nil {
			return err
		}
	}
	if !t.isDelta() && t.Snapshot.Version == 0 { // no snapshot yet
		return nil
	}
	_, err := textRows(session.Query(ctx, fmt.Sprintf("SELECT 1 FROM %s VERSION AS OF %d LIMIT 0", name, t.Snapshot.Version), nil))
	return err
}

func (t *remoteTable) compareLocation(ctx context.Context, store storage.Store, session *connect.Session) error {
	rows, err := textRows(session.Command(ctx, "DESCRIBE TABLE EXTENDED "+sqltext.Table(t.name), nil))
	var theirs string
	for _, row := range rows {
		if row["col_name"] == "Location" { // the last, since a column may have that name
			theirs = row["data_type"]
		}
	}
	if err == nil {
		theirs, err = storage.Resolve(theirs)
	}
	if err == nil {
		theirs, err = store.Canonical(ctx, theirs)
	}
	if err == nil && theirs != t.Table.Table.Location() {
		err = fmt.Errorf("its catalog %s has the table at %s", t.name.Parts[0], theirs)
	}
	return err
}

// probe has the server look for a file that was made just now. Nothing else tells
// a table from a copy of it at the same path on another disk.
func probe(ctx context.Context, store storage.Store, session *connect.Session, root string) error {
	location := storage.Join(root, "_lakesql-probe-"+uuid.NewString())
	// One that stays is hidden, and harmless.
	defer func() { _ = store.Delete(context.WithoutCancel(ctx), location) }()
	if err := store.Put(ctx, location, []byte("\n")); err != nil {
		return err
	}
	pattern := globCharacter.ReplaceAllString(hadoopURI(location), `\$0`)
	_, err := textRows(session.Query(ctx, "SELECT 1 FROM "+sqltext.Name("text", pattern)+" LIMIT 0", nil))
	if fault.ClassOf(err) == "PATH_NOT_FOUND" {
		return errors.New("it cannot find a file that was just put in the table's directory, so its storage is not this one")
	}
	return err
}

// textRows collects the strings and integers of a small result, by column. NULLs are left out.
func textRows(batches table.Batches) ([]map[string]string, error) {
	var rows []map[string]string
	for batch, err := range batches {
		if err != nil {
			return nil, err
		}
		for r := range int(batch.NumRows()) {
			row := map[string]string{}
			for c, column := range batch.Columns() {
				switch column.(type) {
				case *array.String, *array.Int32, *array.Int64:
					if column.IsValid(r) {
						row[batch.ColumnName(c)] = column.ValueStr(r)
					}
				}
			}
			rows = append(rows, row)
		}
	}
	return rows, nil
}
