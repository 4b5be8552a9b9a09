package iceberg

import (
	"bufio"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"time"

	icetable "github.com/apache/iceberg-go/table"
	"github.com/klauspost/compress/zstd"

	"github.com/lakesql/lakesql/internal/catalog/internal/iceberg/keeper"
	"github.com/lakesql/lakesql/internal/catalog/internal/tree"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/parallel"
	"github.com/lakesql/lakesql/internal/storage"
)

const (
	gcProperty = "gc.enabled"
	// longestCommit bounds the time between writing a metadata file and telling the catalog.
	longestCommit = time.Hour
)

// Collectable reports whether a table's properties let its files be deleted.
func Collectable(properties map[string]string) bool {
	text, set := properties[gcProperty]
	return !set || strings.EqualFold(text, "true")
}

func deletionRefused(class, format string, args ...any) *fault.Error {
	return fault.New(class, format, args...).WithKind(fault.Refused).WithState("nothing was deleted")
}

// trusted refuses to delete on the word of metadata that is not the only claim to the files.
func (a *account) trusted(ctx context.Context, unknown []string) error {
	t := a.table
	if err := t.keeper.Writable(ctx); err != nil {
		return err
	}
	if properties := a.loaded.Properties(); !Collectable(properties) {
		return deletionRefused("VACUUM_DISABLED", "the table at %s forbids the deletion of its files, which other tables may share: its property %s is %q", t.root, gcProperty, properties[gcProperty]).
			WithNext("if no other table uses them: ALTER TABLE … SET TBLPROPERTIES ('%s' = 'true')", gcProperty)
	}
	stated, err := keeper.Location(a.loaded.Location())
	if err == nil {
		stated, err = t.store.Canonical(ctx, stated)
	}
	if err != nil {
		return err
	}
	if stated != t.root {
		return deletionRefused("ICEBERG_TABLE_MOVED", "the table at %s was copied or moved: its metadata names the files in %s", t.root, stated).
			WithNext("work on it there, or have Spark's rewrite_table_path correct its paths")
	}
	for _, marker := range []string{"_delta_log", tree.HudiDirectory} {
		if found, err := tree.Exists(ctx, t.store, storage.Join(t.root, marker)); err != nil {
			return err
		} else if found {
			return deletionRefused("SHARED_TABLE_LOCATION", "a table of another format shares %s, and may need files that the Iceberg table does not", t.root).
				WithNext("if that table is no longer used, move its %s directory away", marker)
		}
	}
	return a.checkRivals(ctx, unknown)
}

// checkRivals looks in the metadata files that are not the table's own for another
// table, and for a second line of commits, as two catalogs make of one table.
func (a *account) checkRivals(ctx context.Context, unknown []string) error {
	t := a.table
	entries, err := t.skimMetadata(ctx)
	if err != nil {
		return err
	}
	// Loaded after the listing, it accounts for every commit of ours that was listed.
	current, err := t.keeper.Load(ctx)
	if err != nil {
		return err
	}
	own, horizon := map[string]bool{}, current.Metadata().LastUpdatedMillis()
	for _, uri := range metadataFiles(current) {
		own[storage.Base(uri)] = true
	}
	for entry := range current.Metadata().PreviousFiles() {
		horizon = min(horizon, entry.TimestampMs)
	}
	suspects := map[string]bool{}
	for _, entry := range entries {
		if entry.Kind == storage.File && isMetadataName(entry.Name) && !own[entry.Name] {
			suspects[storage.Join(t.root, keeper.MetadataDirectory, entry.Name)] = true
		}
	}
	for _, location := range unknown {
		if isMetadataName(storage.Base(location)) && storage.Parent(location) != storage.Join(t.root, keeper.MetadataDirectory) {
			suspects[location] = true
		}
	}
	locations, uuid := slices.Sorted(maps.Keys(suspects)), current.Metadata().TableUUID().String()
	return parallel.For(ctx, storage.Workers(t.root), len(locations), func(ctx context.Context, i int) error {
		found, err := t.readPedigree(ctx, locations[i], horizon)
		if err != nil || found.uuid == "" {
			return err
		}
		if !strings.EqualFold(found.uuid, uuid) {
			if len(unknown) == 0 {
				return nil // an expiry deletes only what this table has named
			}
			return deletionRefused("SHARED_TABLE_LOCATION", "another Iceberg table shares %s, and its files would pass for orphans: %s is not this table's", t.root, locations[i]).
				WithNext("if that table is no longer used, move its metadata files away; EXPIRE and VACUUM LITE look for no orphans")
		}
		// A failed commit leaves a file too, but never a vN, and never one with a child.
		_, committed := hintedNumber(storage.Base(locations[i]))
		if committed && found.updated > horizon || found.parent.TimestampMs > horizon && !own[storage.Base(found.parent.MetadataFile)] {
			return deletionRefused("SHARED_TABLE_LOCATION", "the table at %s is also written through another catalog: %s is a commit that this one does not know", t.root, locations[i]).
				WithNext("decide which catalog keeps the table, and move the other's metadata files away")
		}
		// Nothing came first, so this commit did not lose a race: its writer died, or told another catalog.
		if storage.Base(found.parent.MetadataFile) == storage.Base(current.MetadataLocation()) && t.now().Sub(time.UnixMilli(found.updated)) > longestCommit {
			return deletionRefused("SHARED_TABLE_LOCATION", "the table at %s may have moved to another catalog: %s is newer than what this one knows", t.root, locations[i]).
				WithNext("if another catalog keeps the table, work on it there; if none does, a commit failed, and that file can be deleted")
		}
		return nil
	})
}

// pedigree is where a metadata file comes from.
type pedigree struct {
	uuid    string
	updated int64
	parent  icetable.MetadataLogEntry
}

// readPedigree stops early in a file that is no newer than the horizon, since a
// table may have thousands of large ones. A file that is not metadata says nothing.
func (t *icebergTable) readPedigree(ctx context.Context, location string, horizon int64) (found pedigree, err error) {
	file, err := t.store.Open(ctx, location)
	if errors.Is(err, fs.ErrNotExist) {
		return found, nil
	}
	if err != nil {
		return found, err
	}
	stored := &watchedReader{reader: io.NewSectionReader(file, 0, file.Size())}
	defer func() { err = errors.Join(stored.failure, file.Close()) }()
	step := 4 << 10
	if storage.IsRemote(location) {
		step = 64 << 10 // each is a request, except the first
	}
	buffered := bufio.NewReaderSize(stored, step)
	var text io.Reader = buffered
	switch magic, _ := buffered.Peek(2); string(magic) {
	case "\x1f\x8b":
		if unpacked, err := gzip.NewReader(buffered); err == nil {
			text = unpacked
		}
	case "\x28\xb5":
		if unpacked, err := zstd.NewReader(buffered, zstd.WithDecoderConcurrency(1)); err == nil {
			defer unpacked.Close()
			text = unpacked
		}
	}
	return decodePedigree(json.NewDecoder(text), horizon), nil
}

func decodePedigree(decoder *json.Decoder, horizon int64) (found pedigree) {
	_, err := decoder.Token()
	for err == nil && decoder.More() && (found.uuid == "" || found.updated == 0 || found.updated > horizon) {
		var key json.Token
		if key, err = decoder.Token(); err != nil {
			break
		}
		switch key {
		case "table-uuid":
			err = decoder.Decode(&found.uuid)
		case "last-updated-ms":
			err = decoder.Decode(&found.updated)
		case "metadata-log":
			var log []icetable.MetadataLogEntry
			if err = decoder.Decode(&log); len(log) > 0 {
				found.parent = log[len(log)-1]
			}
		default:
			err = decoder.Decode(new(json.RawMessage))
		}
	}
	return found
}

// watchedReader tells a failure of the store from a file that does not decode.
type watchedReader struct {
	reader  io.Reader
	failure error
}

func (w *watchedReader) Read(into []byte) (int, error) {
	n, err := w.reader.Read(into)
	if err != nil && !errors.Is(err, io.EOF) {
		w.failure = err
	}
	return n, err
}
