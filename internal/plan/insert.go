package plan

import (
	"fmt"
	"math"

	"github.com/lakesql/lakesql/internal/newrows"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

// Insert writes a query's rows to a table in one commit.
type Insert struct {
	Target Target
	Source *Query
	// Recipe makes the target's rows of the source's.
	Recipe *newrows.Recipe
	Mode   InsertMode
	// Replaced are the files that Overwrite removes, or that OverwriteWritten may.
	Replaced []*table.File
	// Predicate spells the static partition values that confine an overwrite, or is "".
	Predicate string
	// Read says which of the target's partitions the statement depends on, apart
	// from those that OverwriteWritten writes to. Nil means none.
	Read func(partition []table.Value) bool
}

// InsertMode says what becomes of a table's present rows.
type InsertMode uint8

// The modes.
const (
	Append           InsertMode = iota
	Overwrite                   // removes every file of Replaced
	OverwriteWritten            // removes those in partitions that get new rows
)

// Explain implements Plan.
func (i *Insert) Explain() Step {
	snapshot := i.Target.Snapshot
	step := Step{Title: "Insert into " + i.Target.Name, Inputs: []Step{i.Source.Explain()}}
	if i.Mode == Append {
		return step
	}
	step.Title = fmt.Sprintf("Overwrite %s at version %d", i.Target.Name, snapshot.Version)
	if i.Predicate != "" {
		step.Details = append(step.Details, "partitions: "+i.Predicate)
	}
	files := fmt.Sprintf("%d of %s", len(i.Replaced), units.Count(len(snapshot.Files), "file"))
	if rows := LiveRows(i.Replaced); rows != table.Unknown {
		files += ", with " + units.Count(rows, "row")
	}
	if i.Mode == OverwriteWritten {
		step.Details = append(step.Details, "replaces only the partitions that get new rows: at most "+files)
	} else {
		step.Details = append(step.Details, "removes "+files)
	}
	return step
}

// KnownRows returns how many rows the source has if its plan tells, or else 0.
func (i *Insert) KnownRows() int64 {
	for _, operator := range i.Source.Operators() {
		switch operator := operator.(type) {
		case *Project, *Sort:
		case *Values:
			return int64(len(operator.Rows))
		case *Range:
			return int64(min(operator.Len(), math.MaxInt64))
		default:
			return 0
		}
	}
	return 0
}

// LiveRows counts the rows that a reader sees in the files, or is table.Unknown.
func LiveRows(files []*table.File) int64 {
	var total int64
	for _, file := range files {
		if file.LiveRows() == table.Unknown {
			return table.Unknown
		}
		total += file.LiveRows()
	}
	return total
}
