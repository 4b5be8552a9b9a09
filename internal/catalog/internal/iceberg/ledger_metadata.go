package iceberg

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	icetable "github.com/apache/iceberg-go/table"

	"github.com/lakesql/lakesql/internal/catalog/internal/iceberg/keeper"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

// metadataFiles lists the current metadata file and those in its log.
func metadataFiles(loaded *icetable.Table) []string {
	uris := []string{loaded.MetadataLocation()}
	for entry := range loaded.Metadata().PreviousFiles() {
		uris = append(uris, entry.MetadataFile)
	}
	return uris
}

// addMetadataFiles enters those that exist: the log may outlast the files that it names.
func (a *account) addMetadataFiles(ctx context.Context) error {
	directory := storage.Join(a.table.root, keeper.MetadataDirectory)
	entries, err := a.table.skimMetadata(ctx)
	if err != nil {
		return err
	}
	present, numbers := map[string]bool{}, map[string]int64{}
	for _, entry := range entries {
		present[storage.Join(directory, entry.Name)] = true
		if number, ok := hintedNumber(entry.Name); ok {
			numbers[storage.Join(directory, entry.Name)] = number
		}
	}
	// Readers count up from the hint and stop at the first gap.
	firstKept, err := a.table.hint(ctx)
	if err != nil {
		return err
	}
	kept := bookkeeping(table.PlainFile)
	kept.Live = true
	for _, uri := range append(metadataFiles(a.loaded), storage.Join(directory, keeper.HintFile)) {
		location, err := a.reach.locate(ctx, uri)
		if err != nil {
			return err
		}
		if number, ok := hintedNumber(storage.Base(uri)); ok {
			firstKept = min(firstKept, number)
		}
		if location != "" && (present[location] || storage.Parent(location) != directory) {
			a.ledger.Files[location] = kept
		}
	}
	// A slow writer takes a gap above the version that it read for the end of the table.
	for _, location := range slices.SortedFunc(maps.Keys(numbers), func(a, b string) int { return cmp.Compare(numbers[a], numbers[b]) }) {
		if numbers[location] >= firstKept {
			a.ledger.Files[location] = kept
		} else {
			a.ledger.Listing.Chain = append(a.ledger.Listing.Chain, location)
		}
	}
	return nil
}

func (t *icebergTable) skimMetadata(ctx context.Context) ([]storage.Entry, error) {
	entries, err := t.store.Skim(ctx, storage.Join(t.root, keeper.MetadataDirectory), func(string) bool { return true })
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return entries, err
}

// hint returns the version at which readers start to look. Without a usable one
// they list the directory, and so start past every version.
func (t *icebergTable) hint(ctx context.Context) (int64, error) {
	text, err := t.store.ReadAll(ctx, storage.Join(t.root, keeper.MetadataDirectory, keeper.HintFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return 0, err
	}
	if number, err := strconv.ParseInt(strings.TrimSpace(string(text)), 10, 64); err == nil {
		return number, nil
	}
	return math.MaxInt64, nil
}

func isMetadataName(name string) bool { return strings.Contains(name, ".metadata.json") }

func hintedNumber(name string) (int64, bool) {
	if !isMetadataName(name) {
		return 0, false
	}
	match := hintedName.FindStringSubmatch(name)
	if match == nil {
		return 0, false
	}
	number, err := strconv.ParseInt(match[1], 10, 64)
	return number, err == nil
}
