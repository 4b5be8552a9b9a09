package plan

import (
	"fmt"

	"github.com/lakesql/lakesql/internal/filesource"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

// ReadFiles reads files that belong to no table, in order.
type ReadFiles struct {
	// Name is how the statement names the files.
	Name    string
	Files   []*filesource.Surveyed
	Columns table.Schema
}

// Schema implements Operator.
func (r *ReadFiles) Schema() table.Schema { return r.Columns }

// Inputs implements Operator.
func (*ReadFiles) Inputs() []Operator { return nil }

// Rows counts the rows of all the files.
func (r *ReadFiles) Rows() int64 { return rowsOfFiles(r.Files) }

func (r *ReadFiles) describe() Step {
	return Step{Title: "Read " + r.Name, Details: []string{"columns: " + listColumns(r.Columns), describeSurveyed(r.Files)}}
}

func rowsOfFiles(files []*filesource.Surveyed) int64 {
	var rows int64
	for _, file := range files {
		rows += file.Rows
	}
	return rows
}

func describeSurveyed(files []*filesource.Surveyed) string {
	return fmt.Sprintf("%s in %s", units.Count(rowsOfFiles(files), "row"), units.Count(len(files), "file"))
}
