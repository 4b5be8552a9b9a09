package catalog

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/catalog/internal/tree"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/parallel"
	"github.com/lakesql/lakesql/internal/settings"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

// ExpiryRequest asks to end old versions and delete what only they need. As in
// Spark, and unlike in a VACUUM, the age of a version runs from its own commit.
type ExpiryRequest struct {
	// OlderThan, if set, takes the place of the retention period.
	OlderThan *time.Time
	// KeepLast keeps so many versions of each branch; 0 leaves it to the table.
	KeepLast int64
	// Versions are ended too.
	Versions []int64
	// CleanMetadata also drops the schemas and partition specs that nothing uses.
	CleanMetadata bool
}

// surveyListing decides on the versions of a table that lists them, and then on its files.
func (r *retentionCheck) surveyListing(ctx context.Context, found *survey) (expiry table.Expiry, err error) {
	listing, request := found.ledger.Listing, r.VacuumRequest
	found.orphanCutoff = r.Now.Add(-r.orphanPeriod())
	if r.Orphans == nil {
		policy := table.ExpiryPolicy{Now: r.Now, Cutoff: found.cutoff, KeepSuperseded: r.Expiry == nil}
		if r.Expiry != nil {
			request.LogOnly = true
			policy.KeepLast, policy.Versions, policy.CleanMetadata = r.Expiry.KeepLast, r.Expiry.Versions, r.Expiry.CleanMetadata
		}
		if expiry, err = listing.Expire(ctx, policy); err != nil {
			return nil, err
		}
	}
	if err := found.run(ctx, request); err != nil {
		return nil, err
	}
	if err := r.keepToDirectory(ctx, found); err != nil {
		return nil, err
	}
	found.keepAstray()
	found.keepChainWhole(r.Now.Add(-table.OrphanFloor))
	return expiry, nil
}

// judgeListing makes the refusals that need the ledger, and tells what is left alone.
func (r *retentionCheck) judgeListing(ctx context.Context, found *survey, expiry table.Expiry) error {
	if err := found.ledger.Listing.Trusted(ctx, found.unknownFiles()); err != nil {
		return err
	}
	if err := r.judgeNamed(found.ledger); err != nil {
		return err
	}
	if err := r.judgeMismatches(found); err != nil {
		return err
	}
	if expiry != nil && (r.Retain != nil || r.Expiry != nil && (r.Expiry.OlderThan != nil || r.Expiry.KeepLast > 0)) {
		for _, branch := range expiry.Report().SelfRuled {
			r.notices = append(r.notices, fault.Noticef("the branch %s has retention settings of its own, which hold for it", table.QuoteName(branch)))
		}
	}
	if r.Expiry == nil && !r.LogOnly && r.Retain != nil && r.orphanPeriod() > r.period {
		r.notices = append(r.notices, fault.Noticef("keeping orphans for %s, since a writer may yet commit them", units.Period(r.orphanPeriod())))
	}
	return r.noteOutOfReach(ctx, found)
}

// judgeNamed holds versions that are named by id to the same floor as the rest.
func (r *retentionCheck) judgeNamed(ledger *table.Ledger) error {
	if r.Expiry == nil {
		return nil
	}
	floor := units.For(r.retention.Files)
	for _, version := range ledger.Listing.Versions {
		switch {
		case !slices.Contains(r.Expiry.Versions, version.Version) || r.Now.Sub(version.Committed) > r.retention.Files:
		case r.enabled:
			return tooShort("snapshot %d is too recent to expire: %s keeps snapshots %s", version.Version, r.Name, floor).
				WithNext("wait; or, if nothing is reading it, first SET %s = false", settings.RetentionCheck.Key)
		default:
			r.risk = "expires a snapshot early: the table keeps them " + floor
			r.notices = append(r.notices, fault.Warningf("expiring snapshot %d, though the table keeps snapshots %s: this can break its readers", version.Version, floor))
		}
	}
	return nil
}

// noteOutOfReach tells of files that no deletion touches, and so stay for good.
func (r *retentionCheck) noteOutOfReach(ctx context.Context, found *survey) error {
	judged := make(map[string]bool, len(found.found.Items))
	for _, item := range found.found.Items {
		judged[item.Location] = item.Kind == storage.File
	}
	var left []string
	outside := map[string]bool{}
	for location, reference := range found.ledger.Files {
		if _, inside := storage.Relative(found.root, location); !inside {
			outside[storage.Parent(location)] = true
		}
		if reference.Expired(found.cutoff) && !judged[location] {
			left = append(left, location)
		}
	}
	exists := make([]bool, len(left))
	err := parallel.For(ctx, storage.Workers(found.root), len(left), func(ctx context.Context, i int) (err error) {
		exists[i], err = tree.Exists(ctx, found.store, left[i])
		return err
	})
	var staying []string
	for i, location := range left {
		if exists[i] {
			staying = append(staying, location)
		}
	}
	if len(staying) > 0 {
		r.notices = append(r.notices, fault.Warningf(
			"leaving %s that only expired snapshots need, such as %s: nothing is deleted outside the table's root, behind a link, in a hidden path or in another table",
			units.Count(len(staying), "file"), slices.Min(staying)))
	}
	if len(outside) > 0 && r.Expiry == nil && !r.LogOnly {
		r.notices = append(r.notices, fault.Noticef("the table also has files outside its root, as in %s, and orphans are not looked for there",
			slices.Min(slices.Collect(maps.Keys(outside)))))
	}
	return err
}

// spellSnapshots names the first and last of many: their ids form no range.
func spellSnapshots(ids []int64) string {
	const most = 6
	if len(ids) > most {
		return fmt.Sprintf("%d, …, %d (%s)", ids[0], ids[len(ids)-1], units.Count(len(ids), "snapshot"))
	}
	parts := make([]string, len(ids))
	for i, id := range ids {
		parts[i] = strconv.FormatInt(id, 10)
	}
	return strings.Join(parts, ", ")
}
