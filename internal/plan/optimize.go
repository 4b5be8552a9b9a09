package plan

import (
	"fmt"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

// Optimize rewrites groups of files into fewer or better arranged ones.
type Optimize struct {
	Target
	// Where spells the predicate that chose the files, or is empty.
	Where    string
	ZOrderBy []table.Path
	VOrder   bool
	// TargetSize is what new files aim at. A file under MinSize counts as small.
	TargetSize, MinSize int64
	// Considered counts the files that Where chose.
	Considered int
	Groups     []RewriteGroup
	DryRun     bool
	// Zone is the time zone in which partition values are shown.
	Zone *time.Location
}

// RewriteGroup is files of one partition that are replaced together. Groups
// share no file, so each can be carried out and committed on its own.
type RewriteGroup struct {
	Partition []table.Value
	Files     []*table.File
	// Cluster deals the rows out afresh by Ordering.ZOrderBy, as a new run.
	// Without it, rows keep their neighbours.
	Cluster bool
	// Ordering is how the new files are arranged.
	Ordering table.Ordering
}

// Action says in a few words what happens to the files.
func (g RewriteGroup) Action() string {
	action := "compact"
	switch {
	case g.Cluster:
		action = "zorder by (" + strings.Join(PathNames(g.Ordering.ZOrderBy), ", ") + ")"
	case len(g.Files) == 1 && g.Files[0].DeletedRows > 0:
		action = "drop deleted rows"
	case len(g.Files) == 1 && g.Ordering.VOrder:
		return "vorder"
	}
	if g.Ordering.VOrder {
		action += ", vorder"
	}
	return action
}

// PathNames spells each path.
func PathNames(paths []table.Path) []string {
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = path.String()
	}
	return names
}

// Inputs returns the files of every group.
func (o *Optimize) Inputs() []*table.File {
	var files []*table.File
	for _, group := range o.Groups {
		files = append(files, group.Files...)
	}
	return files
}

// PartitionName spells a group's partition, as in day=2026-01-01/region=emea.
// It is empty if the table has no partitions.
func (o *Optimize) PartitionName(group RewriteGroup) string {
	parts := make([]string, len(group.Partition))
	for i, field := range o.Snapshot.PartitionColumns {
		parts[i] = field.Name + "=" + group.Partition[i].Text(field.Type, o.Zone)
	}
	return strings.Join(parts, "/")
}

// Explain implements Plan.
func (o *Optimize) Explain() Step {
	step := Step{Title: fmt.Sprintf("Optimize %s at version %d", o.Name, o.Snapshot.Version)}
	if o.Where != "" {
		step.Details = append(step.Details,
			fmt.Sprintf("where %s: %d of %s", o.Where, o.Considered, units.Count(len(o.Snapshot.Files), "file")))
	}
	step.Details = append(step.Details,
		fmt.Sprintf("aims at files of %s; those under %s are small", units.Bytes(o.TargetSize), units.Bytes(o.MinSize)),
		"rewrites "+describeFiles(o.Inputs()))
	for _, group := range o.Groups {
		title := group.Action() + ": " + describeFiles(group.Files)
		if partition := o.PartitionName(group); partition != "" {
			title += " in " + partition
		}
		step.Inputs = append(step.Inputs, Step{Title: title})
	}
	return step
}

func describeFiles(files []*table.File) string {
	return fmt.Sprintf("%s (%s)", units.Count(len(files), "file"), units.Bytes(table.TotalSize(files)))
}
