package plan

import (
	"fmt"
	"time"

	"github.com/lakesql/lakesql/internal/catalog"
	"github.com/lakesql/lakesql/internal/units"
)

// Vacuum deletes the files that the retention check has cleared.
type Vacuum struct {
	Target    Target
	Clearance *catalog.Clearance
	DryRun    bool
	// Zone is the one in which times are spelled.
	Zone *time.Location
}

// Explain implements Plan.
func (p *Vacuum) Explain() Step {
	clearance := p.Clearance
	retain := fmt.Sprintf("retain %s, back to %s", units.Period(clearance.Retention), units.Instant(clearance.Cutoff, p.Zone))
	if clearance.Retention >= units.Forever {
		retain = "retain for ever"
	}
	details := []string{retain, "delete " + clearance.Expired.String()}
	if clearance.EndedVersions != "" {
		details = append(details, "versions that will stop being readable: "+clearance.EndedVersions)
	}
	details = append(details, Dropped(clearance.Expiry(), "drop")...)
	if retained := p.Retained(); retained != "" {
		details = append(details, retained)
	}
	return Step{Title: "Vacuum " + p.Target.String(), Details: details}
}

// Retained says what is too recent to delete and when it can go, or is "".
func (p *Vacuum) Retained() string {
	clearance := p.Clearance
	if clearance.Retained.Files == 0 {
		return ""
	}
	retaining := fmt.Sprintf("retaining %s that the latest version does not need", clearance.Retained)
	if clearance.AllReclaimable.IsZero() {
		return retaining
	}
	first, all := units.Instant(clearance.FirstReclaimable, p.Zone), units.Instant(clearance.AllReclaimable, p.Zone)
	when := "after " + all
	if first != all {
		when = "between " + first + " and " + all
	}
	return retaining + ", reclaimable " + when
}
