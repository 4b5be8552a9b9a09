package datafile

import (
	"github.com/lakesql/lakesql/internal/datafile/internal/parquet"
	"github.com/lakesql/lakesql/internal/table"
)

// FooterStats returns the whole file's trustworthy statistics for these columns, found by name.
func (r *Reader) FooterStats(columns table.Schema) (leaves []table.LeafStats, err error) {
	bindings, err := r.bind(columns, matching{})
	if err != nil {
		return nil, err
	}
	defer r.explain(&err)
	for _, bound := range describedFields(nil, bindings) {
		leaf := table.LeafStats{Path: bound.path}
		for group := range r.groups {
			leaf.ColumnStats = mergeStats(leaf.ColumnStats, r.footerStats(group, bound))
		}
		leaves = append(leaves, leaf)
	}
	return leaves, nil
}

// NanosecondColumn names a timestamp that is finer than a table's, if the file has one.
func (r *Reader) NanosecondColumn() (string, bool) {
	for _, leaf := range r.schema.Leaves {
		if leaf.Annotation.Meaning == parquet.Timestamp && leaf.Annotation.Unit == parquet.Nanos {
			return leaf.String(), true
		}
	}
	return "", false
}
