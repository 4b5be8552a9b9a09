package plan

import (
	"github.com/lakesql/lakesql/internal/catalog"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

// Convert makes a table of a directory of Parquet files. Its other columns are
// known only once the files' footers have been read.
type Convert struct {
	Conversion       *catalog.Conversion
	PartitionColumns table.Schema
	// Files are the conversion's, with their partition values.
	Files        []table.AdoptedFile
	NoStatistics bool
	DryRun       bool
}

// Size adds up the sizes of the files.
func (p *Convert) Size() (size int64) {
	for _, file := range p.Files {
		size += file.Size
	}
	return size
}

// Explain implements Plan.
func (p *Convert) Explain() Step {
	step := Step{
		Title:   "Convert " + p.Conversion.Site.Location + " to a Delta table",
		Details: []string{"adopt " + units.Count(len(p.Files), "file") + " (" + units.Bytes(p.Size()) + ") in place"},
	}
	for _, column := range p.PartitionColumns {
		step.Details = append(step.Details, "partition by "+table.QuoteName(column.Name)+" "+column.Type.String())
	}
	if !p.NoStatistics {
		step.Details = append(step.Details, "take statistics from the footers")
	}
	return step
}
