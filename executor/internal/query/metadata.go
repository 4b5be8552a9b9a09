package query

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/lakesql/lakesql/internal/batch"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

// readWithMetadata streams the scan's columns of a row group, plan.MetadataColumn included.
func (s *scanner) readWithMetadata(ctx context.Context, group rowGroup) table.Batches {
	wanted, snapshot := s.scan.Columns, s.scan.Target.Snapshot
	at := wanted.Index(plan.MetadataName)
	if at < 0 || snapshot.Schema.Index(plan.MetadataName) >= 0 {
		return s.readColumns(ctx, group, wanted)
	}
	read, ofRow := slices.Delete(slices.Clone(wanted), at, at+1), append(table.Schema{plan.PositionColumn}, snapshot.Layout.Lineage.Columns()...)
	for _, column := range ofRow {
		if read.Index(column.Name) < 0 {
			read = append(read, column)
		}
	}
	file, metadata := group.file.source, wanted[at].Type
	uri := fileURI(file.Location)
	ofFile := []table.Value{table.StringValue(uri), table.StringValue(path.Base(uri)), table.IntValue(file.Size), table.TimeValue(file.Modified)}
	return batch.Transform(s.readColumns(ctx, group, read), func(rows arrow.RecordBatch) (arrow.RecordBatch, error) {
		count := int(rows.NumRows())
		var fields []arrow.ArrayData
		for i, value := range ofFile {
			fields = append(fields, table.Repeat(metadata.Fields[i].Type, value, count).Data())
		}
		for _, column := range ofRow {
			fields = append(fields, rows.Column(read.Index(column.Name)).Data())
		}
		whole := array.MakeFromData(array.NewData(metadata.Arrow(), count, []*memory.Buffer{nil}, fields, 0, 0))
		columns := slices.Insert(slices.Clone(rows.Columns()[:len(wanted)-1]), at, whole)
		return array.NewRecordBatch(wanted.Arrow(), columns, rows.NumRows()), nil
	})
}

// fileURI spells a location as Spark does, which escapes less than net/url.
func fileURI(location string) string {
	var uri strings.Builder
	if !strings.Contains(location, "://") {
		uri.WriteString("file:")
	}
	for _, r := range location {
		if !unicode.IsControl(r) && !unicode.IsSpace(r) && !strings.ContainsRune("\"#%<>?[\\]^`{|}", r) {
			uri.WriteRune(r)
			continue
		}
		for _, b := range []byte(string(r)) {
			fmt.Fprintf(&uri, "%%%02X", b)
		}
	}
	return uri.String()
}
