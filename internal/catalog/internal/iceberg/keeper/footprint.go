package keeper

import (
	"context"
	"slices"

	icetable "github.com/apache/iceberg-go/table"

	"github.com/lakesql/lakesql/internal/storage"
)

// Footprint returns the location of every file that a table's metadata leads to,
// in any snapshot.
func Footprint(ctx context.Context, store storage.Store, loaded *icetable.Table) ([]string, error) {
	metadata, files := loaded.Metadata(), IO(ctx, store)
	uris := map[string]bool{loaded.MetadataLocation(): true}
	for previous := range metadata.PreviousFiles() {
		uris[previous.MetadataFile] = true
	}
	for statistics := range metadata.Statistics() {
		uris[statistics.StatisticsPath] = true
	}
	for statistics := range metadata.PartitionStatistics() {
		uris[statistics.StatisticsPath] = true
	}
	for _, snapshot := range metadata.Snapshots() {
		uris[snapshot.ManifestList] = true
		manifests, err := snapshot.Manifests(files)
		if err != nil {
			return nil, err
		}
		for _, manifest := range manifests {
			if uris[manifest.FilePath()] {
				continue
			}
			uris[manifest.FilePath()] = true
			for entry, err := range manifest.Entries(files, false) {
				if err != nil {
					return nil, err
				}
				uris[entry.DataFile().FilePath()] = true
			}
		}
	}
	delete(uris, "") // an old snapshot may have no manifest list
	locations := make([]string, 0, len(uris))
	for uri := range uris {
		location, err := Location(uri)
		if err != nil {
			return nil, err
		}
		locations = append(locations, location)
	}
	slices.Sort(locations)
	return locations, nil
}
