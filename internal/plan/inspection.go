package plan

import (
	"github.com/lakesql/lakesql/internal/catalog"
	"github.com/lakesql/lakesql/internal/table"
)

// Report is a result that planning has already worked out from metadata.
type Report struct {
	Title string
	Rows  table.Rows
}

// Explain implements Plan.
func (p *Report) Explain() Step { return Step{Title: p.Title} }

// Use changes the current schema.
type Use struct{ Schema catalog.Schema }

// Explain implements Plan.
func (p *Use) Explain() Step { return Step{Title: "Use schema " + p.Schema.String()} }

// Set changes a setting.
type Set struct{ Key, Value string }

// Explain implements Plan. It leaves out the value, which may be a secret.
func (p *Set) Explain() Step { return Step{Title: "Set " + p.Key} }

// Reset restores a setting's default, or all of them if Key is empty.
type Reset struct{ Key string }

// Explain implements Plan.
func (p *Reset) Explain() Step {
	if p.Key == "" {
		return Step{Title: "Reset every setting"}
	}
	return Step{Title: "Reset " + p.Key}
}

// Explain describes another plan in place of running it.
type Explain struct{ Plan Plan }

// Explain implements Plan.
func (p *Explain) Explain() Step { return Step{Title: "Explain", Inputs: []Step{p.Plan.Explain()}} }
