package iceberg

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"

	icetable "github.com/apache/iceberg-go/table"

	"github.com/lakesql/lakesql/internal/catalog/internal/state"
	"github.com/lakesql/lakesql/internal/catalog/internal/tree"
	"github.com/lakesql/lakesql/internal/catalog/internal/versioned"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

const journalPrefix = "expiring-"

// journal is written before an expiry commits and deleted after its last file.
// Once the commit is made, nothing else leads to the files of a run that dies.
type journal struct {
	Table     string             `json:"tableId"`
	Snapshots []journaledVersion `json:"snapshots"`
}

type journaledVersion struct {
	ID           int64    `json:"snapshotId"`
	ManifestList string   `json:"manifestList,omitempty"`
	Manifests    []string `json:"manifests,omitempty"`
	Statistics   []string `json:"statistics,omitempty"`
}

func (t *icebergTable) journalOf(run table.Deletion) string {
	return storage.Join(t.root, state.Directory, journalPrefix+run.RunID+".json")
}

func (t *icebergTable) writeJournal(ctx context.Context, run table.Deletion, e *expiry) error {
	metadata := e.base.Metadata()
	statistics := map[int64][]string{}
	for uri, id := range statisticsFiles(metadata) {
		statistics[id] = append(statistics[id], uri)
	}
	written := journal{Table: metadata.TableUUID().String()}
	for _, id := range e.planned.Versions {
		snapshot := metadata.SnapshotByID(id)
		written.Snapshots = append(written.Snapshots, journaledVersion{id, snapshot.ManifestList, snapshot.ManifestLocations, statistics[id]})
	}
	text, err := versioned.Encode(written)
	if err != nil {
		return err
	}
	return t.store.PutIfAbsent(ctx, t.journalOf(run), text)
}

// addLeftovers enters, as dropped, the files that unfinished runs have left. It
// returns the journals that say nothing more once those are deleted.
func (a *account) addLeftovers(ctx context.Context) (spent []string, err error) {
	journals, err := a.readJournals(ctx)
	if err != nil {
		return nil, err
	}
	left := newReach(a.table)
	left.partlyDeleted = true
	var expired []icetable.Snapshot
	listed := map[int64]table.ListedVersion{}
	for _, version := range a.ledger.Listing.Versions {
		listed[version.Version] = version
	}
	for location, found := range journals {
		stays := func(named journaledVersion) bool { version, ok := listed[named.ID]; return ok && !version.Expiring }
		if !slices.ContainsFunc(found.Snapshots, stays) {
			spent = append(spent, location)
		}
		for _, named := range found.Snapshots {
			if _, ok := listed[named.ID]; ok {
				continue
			}
			expired = append(expired, icetable.Snapshot{SnapshotID: named.ID, ManifestList: named.ManifestList, ManifestLocations: named.Manifests})
			for _, uri := range named.Statistics {
				if err := left.add(ctx, uri, bookkeeping(table.StatisticsFile)); err != nil {
					return nil, err
				}
			}
		}
	}
	if err := left.addSnapshots(ctx, expired); err != nil {
		return nil, err
	}
	for location, reference := range left.files {
		if _, known := a.ledger.Files[location]; !known {
			reference.Fate, reference.NeededBy = table.Dropped, nil
			a.ledger.Files[location] = reference
		}
	}
	return spent, nil
}

func (a *account) readJournals(ctx context.Context) (map[string]journal, error) {
	directory := storage.Join(a.table.root, state.Directory)
	entries, err := tree.ListIfPresent(ctx, a.table.store, directory)
	if err != nil {
		return nil, err
	}
	journals := map[string]journal{}
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name, journalPrefix) {
			continue
		}
		location := storage.Join(directory, entry.Name)
		text, err := a.table.store.ReadAll(ctx, location)
		if errors.Is(err, fs.ErrNotExist) {
			continue // its run has just ended
		}
		if err != nil {
			return nil, err
		}
		found, err := versioned.Decode[journal](location, text)
		if versioned.IsNewer(err) {
			return nil, err
		}
		if err != nil {
			return nil, fault.New("CORRUPT_STATE", "%s, the record of an unfinished expiry, is damaged", location).
				WithCause(err).WithState("nothing was deleted").WithNext("delete it; the files that it names then count as orphans")
		}
		if found.Table == a.loaded.Metadata().TableUUID().String() {
			journals[location] = found
		}
	}
	return journals, nil
}

func (t *icebergTable) dropJournals(ctx context.Context, locations ...string) error {
	for _, location := range locations {
		if err := t.store.Delete(ctx, location); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
