package catalog

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/catalog/internal/delta"
	"github.com/lakesql/lakesql/internal/catalog/internal/state"
	"github.com/lakesql/lakesql/internal/catalog/internal/tree"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/parallel"
	"github.com/lakesql/lakesql/internal/settings"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

// Account sorts every file under a table's root by why it is there. What it calls
// reclaimable is what a full VACUUM of the same request deletes, or would if
// it were not refused.
func (c *Catalog) Account(ctx context.Context, request VacuumRequest) (*table.Account, error) {
	request.LogOnly = false
	found, err := c.assess(ctx, request)
	if err != nil {
		return nil, err
	}
	// The parts say all that VACUUM's plain notices do.
	warnings := slices.DeleteFunc(found.notices(false, settings.TimeZone.Get(c.settings)), func(notice fault.Notice) bool { return !notice.Warning })
	account := &table.Account{EndedVersions: spellPositions(found.ledger, endedBy(found)), Notices: warnings}
	visible, err := c.measure(ctx, found.found.Items)
	if err != nil {
		return nil, err
	}
	expired := make(map[string]bool, len(found.expired))
	for _, file := range found.expired {
		expired[file.Location] = true
	}
	for _, item := range visible {
		_, known := found.ledger.Files[item.Location]
		switch {
		case expired[item.Location]:
			account.Parts[table.Reclaimable].Add(item.Size)
			if !known {
				account.ReclaimableOrphans.Add(item.Size)
			}
		case !known && item.Kind == storage.File && found.ledger.Written(item.Name):
			account.Parts[table.Orphaned].Add(item.Size)
		default:
			account.Parts[found.partOf(item)].Add(item.Size)
		}
	}
	if len(found.expired) > 0 {
		if refusal := c.refusalOf(ctx, request, found); refusal != nil {
			account.Notices = append(account.Notices, fault.Warningf("VACUUM is refused, and so frees nothing: %s", fault.From(refusal).Message))
		}
	}
	offLimits, err := c.listOffLimits(ctx, found.found)
	for _, item := range offLimits {
		account.Parts[found.partOf(item)].Add(item.Size)
	}
	return account, err
}

// refusalOf says why the table allows no VACUUM of any retention, if so.
func (c *Catalog) refusalOf(ctx context.Context, request VacuumRequest, found *survey) error {
	if err := table.CheckVacuumEnabled(request.Name, request.Snapshot.Properties); err != nil {
		return err
	}
	if found.ledger.Listing == nil {
		return c.checkNotShared(ctx, request, found.ledger)
	}
	return found.ledger.Listing.Trusted(ctx, found.unknownFiles())
}

func endedBy(found *survey) versionSet {
	if found.ledger.Listing == nil {
		return found.endedVersions()
	}
	var ended versionSet
	for position, listed := range found.ledger.Listing.Versions {
		if listed.Expiring {
			ended = ended.with(table.Versions{First: int64(position), Last: int64(position)})
		}
	}
	return ended
}

// inLog reports whether a location is in a directory that describes the table.
func (s *survey) inLog(location string) bool {
	relative, _ := storage.Relative(s.root, location)
	switch top, _, _ := strings.Cut(relative, "/"); top {
	case delta.LogDirectory, state.Directory:
		return true
	case tree.IcebergDirectory:
		return s.ledger.Listing != nil || s.ledger.Hidden(top)
	default:
		return false
	}
}

// partOf places a file that is neither reclaimable nor an orphan.
func (s *survey) partOf(item tree.Item) table.Part {
	reference, known := s.ledger.Files[item.Location]
	switch {
	case !known && s.inLog(item.Location):
		return table.Log
	case !known:
		return table.Other
	case reference.Role == table.LogMetadataFile:
		return table.Log
	case reference.Live:
		return table.Live
	case reference.Tagged:
		return table.Tagged
	case reference.Role == table.ChangeFeedFile:
		return table.ChangeFeed
	default:
		return table.TimeTravel
	}
}

// measure fills in the sizes that a listing left out, since a damaged file may
// not have the size that the log gives it. It drops files that have gone since.
func (c *Catalog) measure(ctx context.Context, listed []tree.Item) ([]tree.Item, error) {
	if len(listed) == 0 {
		return listed, nil
	}
	items := slices.Clone(listed)
	err := parallel.For(ctx, storage.Workers(items[0].Location), len(items), func(ctx context.Context, i int) (err error) {
		if items[i].Kind != storage.File || !items[i].Modified.IsZero() {
			return nil
		}
		if items[i].Entry, err = c.store.Stat(ctx, items[i].Location); errors.Is(err, fs.ErrNotExist) {
			items[i].Location = ""
			return nil
		}
		return err
	})
	return slices.DeleteFunc(items, func(item tree.Item) bool { return item.Location == "" }), err
}

// listOffLimits lists what a survey leaves out: hidden paths and nested tables.
func (c *Catalog) listOffLimits(ctx context.Context, surveyed tree.Tree) ([]tree.Item, error) {
	var items []tree.Item
	directories := slices.Clone(surveyed.NestedTables)
	for _, item := range surveyed.Skipped {
		if item.Kind == storage.Directory {
			directories = append(directories, item.Location)
		} else {
			items = append(items, item)
		}
	}
	items, err := c.measure(ctx, items)
	if err != nil {
		return nil, err
	}
	for _, directory := range directories {
		below, err := tree.Walker{Store: c.store, EnterTables: true}.Walk(ctx, directory)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		items = append(items, below.Items...)
	}
	return items, nil
}
