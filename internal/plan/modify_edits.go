package plan

import (
	"fmt"
	"strings"

	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/newrows"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

// The columns by which a Scan tells where each row is stored. Their names are
// ones that no table has.
var (
	// FileColumn is the index of the row's file in Snapshot.Files.
	FileColumn = table.Column("\x00file", table.Of(table.Long))
	// PositionColumn is the row's place among its file's stored rows.
	PositionColumn = table.Column("\x00position", table.Of(table.Long))
)

// AddressColumns returns the columns that identify a stored row: its file, its
// position and, if rows have one, its id.
func AddressColumns(snapshot *table.Snapshot) table.Schema {
	columns := table.Schema{FileColumn, PositionColumn}
	if lineage := snapshot.Layout.Lineage; lineage != nil {
		columns = append(columns, lineage.ID)
	}
	return columns
}

// The first columns of Edits.Source. They are NULL where there is no row of the
// target, and the id also where rows have none.
const (
	AddressFile = iota
	AddressPosition
	AddressID
	AddressWidth
)

// Edits deletes, replaces and adds rows of a table in one commit.
type Edits struct {
	Statement table.RowStatement
	Target    Target
	// Evolution describes how the columns of Target differ from the stored ones. They are committed too.
	Evolution []string
	// Source gives the rows to judge, each starting with its address. It may be nil.
	Source *Query
	// Each row of Source gets the first of Clauses that applies to it, if any does.
	Clauses []Edit
	// RepeatsDeletes lets a row be deleted twice. Any other second edit is an error.
	RepeatsDeletes bool
	// Dropped are files whose rows all go. Source addresses none of them.
	Dropped []*table.File
	// Appended, if set, supplies further new rows.
	Appended *Insert
	// Read says which of the target's partitions the edits depend on.
	Read func(partition []table.Value) bool
}

// Edit is what to do for some rows of a source. Its expressions are over the source's columns.
type Edit struct {
	Kind EditKind
	// When chooses the rows. Nil takes all that are left.
	When expr.Expr
	// Recipe makes the new row of an update or insert.
	Recipe *newrows.Recipe
}

// EditKind says what an Edit does.
type EditKind uint8

// The kinds of edit.
const (
	DeleteRow EditKind = iota
	UpdateRow
	InsertRow
	// KeepRow changes nothing, but counts as the row's one edit.
	KeepRow
)

// step describes the edits under a title.
func (e *Edits) step(title string) Step {
	step, snapshot := Step{Title: title}, e.Target.Snapshot
	if e.Source == nil {
		files := fmt.Sprintf("removes %d of %s", len(e.Dropped), units.Count(len(snapshot.Files), "file"))
		if rows := LiveRows(e.Dropped); rows != table.Unknown {
			files += ", with " + units.Count(rows, "row")
		}
		step.Details = append(step.Details, files+", without reading them")
	} else {
		way := "rewrites the files that hold a changed row"
		if snapshot.Layout.Marks(e.Statement) {
			way = "marks old rows in deletion vectors"
		}
		step.Details, step.Inputs = append(step.Details, way), append(step.Inputs, readable(e.Source.Explain()))
	}
	if e.Appended != nil {
		step.Inputs = append(step.Inputs, e.Appended.Explain())
	}
	return step
}

var addressNames = strings.NewReplacer(FileColumn.Name, "(file)", PositionColumn.Name, "(position)")

// readable gives the columns of an address names that can be printed.
func readable(step Step) Step {
	shown := Step{Title: addressNames.Replace(step.Title)}
	for _, detail := range step.Details {
		shown.Details = append(shown.Details, addressNames.Replace(detail))
	}
	for _, input := range step.Inputs {
		shown.Inputs = append(shown.Inputs, readable(input))
	}
	return shown
}
