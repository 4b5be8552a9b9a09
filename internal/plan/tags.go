package plan

import (
	"fmt"
	"time"

	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

// CreateTag names the version of its target.
type CreateTag struct {
	Target      Target
	Name        string
	IfNotExists bool
	// Expires is zero for a tag that stays until it is dropped.
	Expires time.Time
}

// Keeps says what the tag holds, and for how long.
func (p *CreateTag) Keeps() string {
	until, files := "it is dropped", p.Target.Snapshot.Files
	if !p.Expires.IsZero() {
		until = units.Instant(p.Expires, p.Expires.Location())
	}
	return fmt.Sprintf("the tag %q keeps version %d, of %s (%s), until %s",
		p.Name, p.Target.Snapshot.Version, units.Count(len(files), "data file"), units.Bytes(table.TotalSize(files)), until)
}

// Explain implements Plan.
func (p *CreateTag) Explain() Step {
	return Step{Title: "Tag " + p.Target.String(), Details: []string{p.Keeps()}}
}

// DropTag forgets a tag.
type DropTag struct {
	// TableName is how messages refer to the table.
	TableName string
	Table     table.Table
	Tag       table.Tag
	IfExists  bool
}

// Frees says what becomes of the tag's version.
func (p *DropTag) Frees() string {
	return fmt.Sprintf("no data file is deleted, but the tag %q no longer keeps version %d from VACUUM", p.Tag.Name, p.Tag.Version)
}

// Explain implements Plan.
func (p *DropTag) Explain() Step {
	return Step{Title: "Drop a tag of " + p.TableName, Details: []string{p.Frees()}}
}
