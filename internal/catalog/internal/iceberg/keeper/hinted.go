package keeper

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	icetable "github.com/apache/iceberg-go/table"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
)

// HintFile names the newest version for readers that do not list.
const HintFile = "version-hint.text"

const metadataSuffix = `(?:\.gz|\.zstd)?\.metadata\.json(?:\.gz|\.zstd)?$`

var (
	hintedName  = regexp.MustCompile(`^v(\d{1,18})` + metadataSuffix)
	catalogName = regexp.MustCompile(`^(\d{1,18})-[0-9a-fA-F-]+` + metadataSuffix)
)

// IsVersion reports whether a file of this name is a version of a table's metadata.
func IsVersion(name string) bool {
	return hintedName.MatchString(name) || catalogName.MatchString(name)
}

// CompareVersions orders the names of metadata files, oldest first.
func CompareVersions(a, b string) int {
	return cmp.Or(cmp.Compare(numberIn(catalogName, a), numberIn(catalogName, b)), cmp.Compare(numberIn(hintedName, a), numberIn(hintedName, b)))
}

// Hinted keeps a table whose versions are the files metadata/vN.metadata.json. A
// commit creates the next of them only if it is absent. If a catalog keeps the
// table, its highest-numbered file is read, and nothing may be written.
func Hinted(store storage.Store, root string, now func() time.Time) Keeper {
	return &hinted{store: store, root: root, now: now}
}

type hinted struct {
	store storage.Store
	root  string
	now   func() time.Time
	// last spares Writable a reading of its own.
	last atomic.Pointer[icetable.Table]
}

func (h *hinted) path(name string) string { return storage.Join(h.root, MetadataDirectory, name) }

// newest returns the name of the current metadata file, or "". It does not trust
// the hint, which is written after the commit and may lag by any number of them.
// If that is a catalog's file, passed is the newest vN beside it, or "".
func (h *hinted) newest(ctx context.Context) (name, passed string, err error) {
	entries, err := h.list(ctx)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", "", err
	}
	// A table that was registered in a catalog goes on under the catalog's names.
	names, others := highest(catalogName, entries), highest(hintedName, entries)
	if names == nil {
		names = others
	} else if others != nil {
		passed = others[0]
	}
	switch len(names) {
	case 0:
		return "", "", nil
	case 1:
		return names[0], passed, nil
	default:
		return "", "", h.ambiguous(names...)
	}
}

func highest(pattern *regexp.Regexp, entries []storage.Entry) (names []string) {
	greatest := int64(-1)
	for _, entry := range entries {
		switch number := numberIn(pattern, entry.Name); {
		case number > greatest:
			names, greatest = []string{entry.Name}, number
		case number == greatest && number >= 0:
			names = append(names, entry.Name)
		}
	}
	return names
}

func (h *hinted) ambiguous(names ...string) *fault.Error {
	return fault.New("ICEBERG_AMBIGUOUS_METADATA", "either of %s could be the current metadata of %s", strings.Join(names, " and "), h.root).
		WithNext("name the table through its catalog, which knows: see CREATE CATALOG … USING iceberg")
}

// list passes over the manifests in an object store, which sort before the versions,
// once a whole listing has shown that no catalog's files are among them.
func (h *hinted) list(ctx context.Context) ([]storage.Entry, error) {
	directory := storage.Join(h.root, MetadataDirectory)
	if last := h.last.Load(); last != nil && storage.IsRemote(h.root) && hintedName.MatchString(storage.Base(last.MetadataLocation())) {
		return h.store.ListFrom(ctx, directory, "v")
	}
	return h.store.Skim(ctx, directory, func(string) bool { return true })
}

func numberIn(pattern *regexp.Regexp, name string) int64 {
	if !strings.Contains(name, ".metadata.json") { // most files are manifests
		return -1
	}
	match := pattern.FindStringSubmatch(name)
	if match == nil {
		return -1
	}
	number, _ := strconv.ParseInt(match[1], 10, 64) // the pattern bounds it
	return number
}

func (h *hinted) Load(ctx context.Context) (*icetable.Table, error) {
	name, passed, err := h.newest(ctx)
	if err != nil {
		return nil, err
	}
	if name == "" {
		return nil, fault.New("TABLE_OR_VIEW_NOT_FOUND", "%s is not an Iceberg table: it has no %s/v1.metadata.json or the like", h.root, MetadataDirectory).
			WithNext("name the directory that holds %s", MetadataDirectory)
	}
	loaded, err := ReadMetadata(ctx, h.store, h.path(name))
	if err != nil {
		return nil, err
	}
	// A table can also leave its catalog, and go on by version hint.
	if passed != "" {
		other, err := ReadMetadata(ctx, h.store, h.path(passed))
		if err != nil {
			return nil, err
		}
		if other.Metadata().LastUpdatedMillis() > loaded.Metadata().LastUpdatedMillis() {
			return nil, h.ambiguous(name, passed).WithNext("name the table through its catalog; if none keeps it now, move away the metadata files that are not named vN")
		}
	}
	h.last.Store(loaded)
	return loaded, nil
}

func (h *hinted) Writable(ctx context.Context) (err error) {
	loaded := h.last.Load()
	if loaded == nil {
		if loaded, err = h.Load(ctx); err != nil {
			return err
		}
	}
	return h.checkWritable(ctx, loaded)
}

func (h *hinted) checkWritable(ctx context.Context, loaded *icetable.Table) error {
	if !hintedName.MatchString(storage.Base(loaded.MetadataLocation())) {
		return fault.New("ICEBERG_TABLE_READ_ONLY", "a catalog keeps the table at %s, and would not see a change made by path", h.root).
			WithKind(fault.Refused).WithNext("name it through that catalog: see CREATE CATALOG … USING iceberg")
	}
	stated, err := Location(loaded.Location())
	if err == nil {
		stated, err = h.store.Canonical(ctx, stated)
	}
	if err != nil {
		return err
	}
	if stated != h.root {
		return fault.New("ICEBERG_TABLE_MOVED", "the table at %s was copied or moved: its metadata names the files in %s", h.root, stated).
			WithKind(fault.Refused).WithNext("work on it there, or have Spark's rewrite_table_path correct its paths")
	}
	return nil
}

func (h *hinted) Commit(ctx context.Context, base *icetable.Table, updates []icetable.Update) (*icetable.Table, error) {
	if err := h.checkWritable(ctx, base); err != nil {
		return nil, err
	}
	text, err := apply(base, updates, h.now())
	if err != nil {
		return nil, err
	}
	committed, err := h.publish(ctx, storage.Base(base.MetadataLocation()), text)
	if err == nil {
		dropOldMetadata(context.WithoutCancel(ctx), h.store, base, committed)
	}
	return committed, err
}

func (h *hinted) Create(ctx context.Context, first icetable.Metadata) (*icetable.Table, error) {
	text, err := redate(first, func(at int64) int64 {
		if first.CurrentSnapshot() == nil {
			return h.now().UnixMilli()
		}
		return at
	})
	if err != nil {
		return nil, err
	}
	return h.publish(ctx, "", text)
}

// publish makes text the version after the file named previous.
func (h *hinted) publish(ctx context.Context, previous string, text []byte) (*icetable.Table, error) {
	// Parsing it back keeps an unreadable version out of the table.
	metadata, err := icetable.ParseMetadataBytes(text)
	if err != nil {
		return nil, err
	}
	// The next number may be free again after old versions were deleted, or taken under another suffix.
	switch current, _, err := h.newest(ctx); {
	case err != nil:
		return nil, err
	case current != previous:
		return nil, ErrStale
	}
	number := max(numberIn(hintedName, previous), 0) + 1
	name := fmt.Sprintf("v%d.metadata.json", number)
	if strings.EqualFold(metadata.Properties()[icetable.MetadataCompressionKey], icetable.MetadataCompressionCodecGzip) {
		name, text = fmt.Sprintf("v%d.gz.metadata.json", number), compress(text)
	}
	if err := h.put(ctx, h.path(name), text); err != nil {
		return nil, err
	}
	ctx = context.WithoutCancel(ctx)
	if previous != "" {
		if _, err := h.store.Stat(ctx, h.path(previous)); errors.Is(err, fs.ErrNotExist) {
			return nil, outcomeUnknown(h.root, "the version before it was deleted meanwhile, so its number may have been used before")
		}
	}
	// Readers look past a hint that lags, and the next commit mends it.
	_ = h.store.Put(ctx, h.path(HintFile), []byte(strconv.FormatInt(number, 10)))
	return present(h.store, metadata, URI(h.path(name), metadata.Location())), nil
}

func (h *hinted) put(ctx context.Context, location string, text []byte) error {
	switch err := storage.Claim(ctx, h.store, location, text); {
	case errors.Is(err, fs.ErrExist):
		return ErrStale
	case errors.Is(err, storage.ErrUnsettled):
		return outcomeUnknown(h.root, fault.From(err).Cause.Error())
	default:
		return err
	}
}

func compress(text []byte) []byte {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, _ = writer.Write(text) // a Buffer takes every write
	_ = writer.Close()
	return packed.Bytes()
}
