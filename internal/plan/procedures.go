package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/catalog"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

// RewriteDataFiles is an Optimize that answers as Spark's procedure does.
type RewriteDataFiles struct {
	*Optimize
	Reorganizer table.Reorganizer
	// ExpectedFiles is about how many new files the inputs' sizes make.
	ExpectedFiles int
	// Reencodes forbids the copying of row groups.
	Reencodes bool
	// ConcurrentGroups is the most that are rewritten at once, or 0 for no limit.
	ConcurrentGroups int
	// DropsDangling asks for the removal of deletes that apply to no file, even with no groups.
	DropsDangling bool
}

// Explain implements Plan.
func (p *RewriteDataFiles) Explain() Step {
	step := p.Optimize.Explain()
	if p.DropsDangling {
		step.Details = append(step.Details, "drops the delete files that apply to no data file")
	}
	return step
}

// RewriteDeletes replaces position delete files by ones that name only live data files.
type RewriteDeletes struct {
	// Work has the delete files as its groups' files, and as its snapshot's.
	Work        *Optimize
	Target      Target
	Reorganizer table.Reorganizer
	// Settled is that of table.PositionDeletes.
	Settled bool
}

// Explain implements Plan.
func (p *RewriteDeletes) Explain() Step {
	step := Step{Title: "Rewrite position deletes of " + p.Target.String(), Details: []string{"rewrites " + describeFiles(p.Work.Inputs())}}
	if commits := len(p.Work.Batches()); commits > 1 {
		step.Details = append(step.Details, fmt.Sprintf("commits in %d batches", commits))
	}
	for _, group := range p.Work.Groups {
		step.Inputs = append(step.Inputs, Step{Title: p.Work.Describe(group)})
	}
	return step
}

// RewriteManifests lists a table's files in as few manifests as fit, in order of partition.
type RewriteManifests struct {
	Target      Target
	Reorganizer table.Reorganizer
	Layout      table.ManifestLayout
	Expected    table.ManifestRewrite
	DryRun      bool
}

// Explain implements Plan.
func (p *RewriteManifests) Explain() Step {
	step := Step{Title: "Rewrite manifests of " + p.Target.String(), Details: []string{"nothing to do"}}
	if p.Expected.Rewritten == 0 {
		return step
	}
	step.Details = []string{fmt.Sprintf("replace %s of partition spec %d by %d", units.Count(p.Expected.Rewritten, "manifest"), p.Layout.Spec.ID, p.Expected.Added)}
	var names []string
	for _, field := range p.Layout.SortBy {
		names = append(names, p.Layout.Spec.Fields[field].Name)
	}
	if names != nil {
		step.Details = append(step.Details, "in order of "+strings.Join(names, ", "))
	}
	return step
}

// Rollback makes an ancestor of a table's latest version the latest again.
type Rollback struct {
	// Restore tells the files that come and go.
	Restore
	Reorganizer table.Reorganizer
}

// Undone counts the versions that are taken back.
func (p *Rollback) Undone() int {
	return slices.Index(p.Reorganizer.Ancestors(p.Target.Snapshot), p.Past.Version)
}

// Explain implements Plan.
func (p *Rollback) Explain() Step {
	step := Step{Title: fmt.Sprintf("Roll back %s to version %d", p.Target, p.Past.Version), Details: []string{"nothing to do"}}
	if !p.Idle() {
		step.Details = []string{"undo " + units.Count(p.Undone(), "commit"), p.Files()}
	}
	return step
}

// RegisterMetadata gives a name to the table that a metadata file describes.
type RegisterMetadata struct {
	catalog.Registration
	DryRun bool
}

// Explain implements Plan.
func (p *RegisterMetadata) Explain() Step { return (&RegisterTable{Site: p.Site}).Explain() }
