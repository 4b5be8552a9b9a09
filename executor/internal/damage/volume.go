package damage

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
)

// checkVolumes refuses to call files missing where a volume may only be unmounted.
// The log was read from the table's root, so what lies plainly below that is mounted.
func (e Examiner) checkVolumes(ctx context.Context, findings []Finding) error {
	volumes := volumeCheck{store: e.Store, root: e.Target.Table.Location(), listings: map[string][]storage.Entry{}}
	for _, finding := range findings {
		if finding.DataMissing {
			if err := volumes.check(ctx, finding.File.Location); err != nil {
				return err
			}
		}
		if finding.DeletesMissing {
			if err := volumes.check(ctx, finding.Deletes); err != nil {
				return err
			}
		}
	}
	return nil
}

type volumeCheck struct {
	store    storage.Store
	root     string
	listings map[string][]storage.Entry
}

func (v volumeCheck) check(ctx context.Context, missing string) error {
	// A link that is the file itself leads nowhere, whatever else its directory holds.
	if link, err := v.isLink(ctx, missing); err != nil {
		return err
	} else if link {
		return unmounted(missing, "is a symbolic link that leads nowhere", "delete the link")
	}
	directory := storage.Parent(missing)
	if entries, err := v.list(ctx, directory); err != nil || len(entries) > 0 {
		return err
	}
	if directory != v.root && !strings.HasPrefix(directory, v.root+"/") {
		return unmounted(directory, "is outside the table, and is missing or empty", "put any file in that directory")
	}
	for ; directory != v.root; directory = storage.Parent(directory) {
		if link, err := v.isLink(ctx, directory); err != nil {
			return err
		} else if link {
			return unmounted(directory, "is a symbolic link, behind which a directory is missing or empty", "delete the link")
		}
	}
	return nil
}

func (v volumeCheck) isLink(ctx context.Context, location string) (bool, error) {
	entries, err := v.list(ctx, storage.Parent(location))
	i, found := slices.BinarySearchFunc(entries, storage.Base(location), func(entry storage.Entry, name string) int { return strings.Compare(entry.Name, name) })
	return found && entries[i].Kind == storage.Link, err
}

// list takes a missing directory for an empty one.
func (v volumeCheck) list(ctx context.Context, directory string) ([]storage.Entry, error) {
	if entries, ok := v.listings[directory]; ok {
		return entries, nil
	}
	entries, err := v.store.List(ctx, directory)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, inDoubt(directory, err)
	}
	v.listings[directory] = entries
	return entries, nil
}

func unmounted(location, problem, override string) error {
	return fault.New("FSCK_VOLUME_UNAVAILABLE", "%s %s, as when a volume is not mounted", location, problem).WithKind(fault.Refused).
		WithNext("mount the volume; if the files are gone for good, %s and run the statement again", override)
}
