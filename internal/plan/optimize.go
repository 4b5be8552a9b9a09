package plan

import (
	"fmt"
	"slices"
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
	// ClusterBy is the table's clustering columns. Full takes in the files that
	// other columns or providers have clustered; without it, LeftAlone counts them.
	ClusterBy []table.Path
	Full      bool
	LeftAlone int
	VOrder    bool
	// Purge makes it a REORG. Only footers tell of dropped columns, so Groups
	// still holds Suspects, and the executor takes out those that have none.
	Purge bool
	// BatchSize is about how many bytes of input one commit replaces.
	BatchSize int64
	// GroupsPerCommit, unless 0, takes the place of BatchSize.
	GroupsPerCommit int
	// AllOrNothing fails a whole commit when another writer has changed one of its groups.
	AllOrNothing bool
	// MaxFailedCommits is how many may give up on groups without failing the statement.
	MaxFailedCommits int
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
	// SortBy, unless nil, puts all the rows in one order.
	SortBy []table.SortKey
	// Into, unless nil, is a spec by which the rows are partitioned afresh. The
	// files may then be of any partitions, and Partition is nil.
	Into *table.PartitionSpec
	// Purge says that the aim is to shed deleted rows and dropped columns.
	Purge bool
	// Ordering is how the new files are arranged.
	Ordering table.Ordering
}

// Spec is what the partitions of the group's new files follow.
func (g RewriteGroup) Spec() *table.PartitionSpec {
	if g.Into != nil || len(g.Files) == 0 {
		return g.Into
	}
	return g.Files[0].Spec
}

// Action says in a few words what happens to the files.
func (g RewriteGroup) Action() string {
	action := "compact"
	switch {
	case g.Purge:
		return "purge"
	case g.Cluster && g.Ordering.Provider == table.Liquid:
		action = "cluster by (" + strings.Join(PathNames(g.Ordering.ZOrderBy), ", ") + ")"
	case g.Cluster:
		action = "zorder by (" + strings.Join(PathNames(g.Ordering.ZOrderBy), ", ") + ")"
	case g.SortBy != nil:
		action = "sort by (" + SpellKeys(g.SortBy) + ")"
	case len(g.Files) == 1 && g.Files[0].HasDeletes():
		action = "drop deleted rows"
	case len(g.Files) == 1 && g.Ordering.VOrder:
		return "vorder"
	}
	if g.Ordering.VOrder {
		action += ", vorder"
	}
	if g.Into != nil {
		action += fmt.Sprintf(", repartition by spec %d", g.Into.ID)
	}
	return action
}

// SpellKeys spells a sort order.
func SpellKeys(keys []table.SortKey) string {
	texts := make([]string, len(keys))
	for i, key := range keys {
		texts[i] = key.String()
	}
	return strings.Join(texts, ", ")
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

// Ordering is how the statement clusters files, if it does.
func (o *Optimize) Ordering() table.Ordering {
	if o.ClusterBy != nil {
		return table.Ordering{ZOrderBy: o.ClusterBy, Provider: table.Liquid}
	}
	return table.Ordering{ZOrderBy: o.ZOrderBy}
}

// Suspects returns the inputs of a purge that have no deleted rows.
func (o *Optimize) Suspects() []*table.File {
	return slices.DeleteFunc(o.Inputs(), (*table.File).HasDeletes)
}

// Batches returns the groups of each commit. A group is never divided.
func (o *Optimize) Batches() [][]RewriteGroup {
	if o.GroupsPerCommit > 0 {
		return slices.Collect(slices.Chunk(o.Groups, o.GroupsPerCommit))
	}
	var batches [][]RewriteGroup
	var filled int64
	for _, group := range o.Groups {
		size := table.TotalSize(group.Files)
		if batches == nil || filled+size > o.BatchSize {
			batches, filled = append(batches, nil), 0
		}
		batches[len(batches)-1], filled = append(batches[len(batches)-1], group), filled+size
	}
	return batches
}

// Describe says how many files a group has, and where.
func (o *Optimize) Describe(group RewriteGroup) string {
	if partition := o.PartitionName(group); partition != "" {
		return describeFiles(group.Files) + " in " + partition
	}
	return describeFiles(group.Files)
}

// PartitionName spells a group's partition, as in day=2026-01-01/region=emea.
// It is empty if the table has no partitions.
func (o *Optimize) PartitionName(group RewriteGroup) string {
	parts := make([]string, len(group.Partition))
	for i, field := range o.Snapshot.PartitionFields(group.Spec())[:len(parts)] {
		parts[i] = field.Name + "=" + group.Partition[i].Text(field.Type, o.Zone)
	}
	return strings.Join(parts, "/")
}

// Explain implements Plan.
func (o *Optimize) Explain() Step {
	step := Step{Title: fmt.Sprintf("Optimize %s at version %d", o.Name, o.Snapshot.Version)}
	if o.Purge {
		step.Title = "Purge " + o.String()
	}
	if o.Where != "" {
		step.Details = append(step.Details,
			fmt.Sprintf("where %s: %d of %s", o.Where, o.Considered, units.Count(len(o.Snapshot.Files), "file")))
	}
	step.Details = append(step.Details, fmt.Sprintf("aims at files of %s; those under %s are small", units.Bytes(o.TargetSize), units.Bytes(o.MinSize)))
	if o.Purge {
		suspects := o.Suspects()
		step.Details = append(step.Details, "rewrites "+units.Count(len(o.Inputs())-len(suspects), "file")+" with deleted rows",
			"reads the footers of "+describeFiles(suspects)+", and rewrites those with dropped columns; DRY RUN tells how many")
		return step
	}
	step.Details = append(step.Details, "rewrites "+describeFiles(o.Inputs()))
	if commits := len(o.Batches()); commits > 1 {
		step.Details = append(step.Details, fmt.Sprintf("commits in %d batches", commits))
	}
	for _, group := range o.Groups {
		step.Inputs = append(step.Inputs, Step{Title: group.Action() + ": " + o.Describe(group)})
	}
	return step
}

func describeFiles(files []*table.File) string {
	return fmt.Sprintf("%s (%s)", units.Count(len(files), "file"), units.Bytes(table.TotalSize(files)))
}
