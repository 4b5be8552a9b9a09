package plan

import (
	"github.com/lakesql/lakesql/internal/filesource"
	"github.com/lakesql/lakesql/internal/newrows"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

// CopyInto appends the rows of files to a table, and records the files, in one commit.
type CopyInto struct {
	Target Target
	Files  []*filesource.Surveyed
	// Skipped counts the files that were loaded before.
	Skipped int
	// Columns are those of the target's that any file has.
	Columns table.Schema
	// Recipe makes the target's rows of batches that have Columns and then, for
	// each of them, a boolean that says that the file lacks it.
	Recipe *newrows.Recipe
	// Marks record the files in the table.
	Marks map[string]int64
}

// Rows counts the rows to load.
func (p *CopyInto) Rows() int64 { return rowsOfFiles(p.Files) }

// Explain implements Plan.
func (p *CopyInto) Explain() Step {
	return Step{Title: "Copy into " + p.Target.Name, Details: []string{
		"columns: " + listColumns(p.Columns), "loads " + describeSurveyed(p.Files), "skips " + units.Count(p.Skipped, "file") + " loaded before",
	}}
}
