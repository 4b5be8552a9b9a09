package plan

import (
	"fmt"
	"time"

	"github.com/lakesql/lakesql/internal/catalog"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

// Expire does one half of a Vacuum, and answers as Spark's procedure for it does.
type Expire struct {
	Target    Target
	Clearance *catalog.Clearance
	// Orphans says that it deletes those, and ends no version.
	Orphans bool
	DryRun  bool
	// Zone is the one in which times are spelled.
	Zone *time.Location
}

// Explain implements Plan.
func (p *Expire) Explain() Step {
	clearance, cutoff := p.Clearance, units.Instant(p.Clearance.Cutoff, p.Zone)
	if p.Orphans {
		return Step{Title: "Remove orphan files of " + p.Target.String(), Details: []string{"older than " + cutoff, "delete " + clearance.Expired.String()}}
	}
	details := []string{"older than " + cutoff, "expire " + units.Count(len(clearance.Expiry().Versions), "snapshot"), "delete " + clearance.Expired.String()}
	if clearance.EndedVersions != "" {
		details = append(details, "versions that will stop being readable: "+clearance.EndedVersions)
	}
	return Step{Title: "Expire snapshots of " + p.Target.String(), Details: append(details, Dropped(clearance.Expiry(), "drop")...)}
}

// Dropped says what an expiry ends apart from versions, each line opening with the verb.
func Dropped(report table.ExpiryReport, verb string) (lines []string) {
	for _, name := range report.Tags {
		lines = append(lines, fmt.Sprintf("%s the tag or branch %s, whose lifetime is over", verb, table.QuoteName(name)))
	}
	if report.Descriptions > 0 {
		lines = append(lines, fmt.Sprintf("%s unused schemas and partition specs: %d", verb, report.Descriptions))
	}
	return lines
}
