package iceberg

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/apache/iceberg-go"
	icetable "github.com/apache/iceberg-go/table"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// markPrefix begins the properties that keep table.Change.Marks. A snapshot's
// summary would forget them when it expires.
const markPrefix = "lakesql.mark."

// defaultTargetSize is Iceberg's own.
const defaultTargetSize = 512 << 20

// alteration is a checked change of properties.
type alteration struct {
	set     iceberg.Properties
	unset   []string
	version int
	notices []fault.Notice
}

func (t *icebergTable) PreviewProperties(base *table.Snapshot, change table.PropertyChange) (table.PropertyPreview, error) {
	metadata := sourceOf(base).loaded.Metadata()
	altered, err := alterProperties(metadata, change)
	if err != nil {
		return table.PropertyPreview{}, err
	}
	preview := table.PropertyPreview{Set: altered.set, Unset: altered.unset, Protocol: base.Protocol, Notices: altered.notices}
	if _, given := change.Set[formatVersionKey]; given {
		preview.Set[formatVersionKey] = strconv.Itoa(altered.version)
	}
	if altered.version > metadata.Version() {
		preview.Protocol.ReaderVersion, preview.Protocol.WriterVersion = int32(altered.version), int32(altered.version)
		preview.Notices = append(preview.Notices, fault.Noticef("this raises the table's format version to %d, which cannot be undone; older engines may refuse the table", altered.version))
	}
	return preview, nil
}

func alterProperties(metadata icetable.Metadata, change table.PropertyChange) (*alteration, error) {
	a, err := checkProperties(metadata.CurrentSchema(), metadata.Version(), change.Set)
	if err != nil {
		return nil, err
	}
	if err := a.checkNoDowngrade(metadata); err != nil {
		return nil, err
	}
	stored := metadata.Properties()
	for _, key := range change.Unset {
		_, isSet := stored[key]
		switch {
		case slices.Contains(icetable.ReservedProperties[:], key):
			return nil, errReserved(key)
		case isSet:
			a.unset = append(a.unset, key)
		case !change.IfExists:
			return nil, fault.New("DELTA_UNSET_NON_EXISTENT_PROPERTY", "the table does not have the property %s", ast.QuoteString(key)).
				WithNext("add IF EXISTS, or see SHOW TBLPROPERTIES").Suggest(key, slices.Sorted(maps.Keys(stored)))
		}
	}
	return a, nil
}

func (a *alteration) checkNoDowngrade(metadata icetable.Metadata) error {
	if a.version < metadata.Version() {
		return fault.New(invalidProperty, "the table has format version %d, which cannot be lowered to %d", metadata.Version(), a.version).
			WithNext("copy the rows into a new table with CREATE TABLE … AS SELECT")
	}
	return nil
}

// checkProperties judges properties for a table that has a format version, unless they give another.
func checkProperties(schema *iceberg.Schema, version int, given map[string]string) (*alteration, error) {
	a := &alteration{set: iceberg.Properties{}, version: version}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		if err := a.take(schema, key, given[key]); err != nil {
			return nil, err
		}
	}
	for _, key := range []string{deleteModeKey, updateModeKey, mergeModeKey} {
		if a.version == 1 && a.set[key] == mergeOnRead {
			return nil, fault.New(invalidProperty, "%s is %s, which format version 1 lacks", key, mergeOnRead).WithNext("also set 'format-version' = '2'")
		}
	}
	return a, nil
}

func (a *alteration) take(schema *iceberg.Schema, key, value string) error {
	known, column, found := findProperty(key)
	if !found {
		return a.takeUnknown(key, value)
	}
	stored, err := known.check(value)
	if err != nil {
		return fault.From(err).WithNext("give another value, or leave the property out")
	}
	if _, exists := schema.FindFieldByName(column); column != "" && !exists {
		return fault.New(invalidProperty, "the property %s names no column of the table", key).WithNext("spell the column as DESCRIBE does")
	}
	if key == deleteGranularityKey {
		a.notices = append(a.notices, fault.Noticef("in lakesql, only rewrite_position_delete_files follows %s; other statements write a delete file for each data file", key))
	}
	if known.forOthers {
		a.notices = append(a.notices, fault.Noticef("%s is kept for other engines; lakesql does not act on it", key))
	}
	if key == formatVersionKey {
		a.version, err = strconv.Atoi(stored)
		return err
	}
	a.set[key] = stored
	return nil
}

func (a *alteration) takeUnknown(key, value string) error {
	family, _, _ := strings.Cut(strings.ToLower(key), ".")
	closest, isClose := fault.Closest(key, knownKeys())
	switch {
	case slices.Contains(icetable.ReservedProperties[:], key), strings.HasPrefix(key, markPrefix):
		return errReserved(key)
	case family == "delta":
		return fault.New(invalidProperty, "%s is a property of Delta tables, and would do nothing here", key).
			WithNext("use Iceberg's own, such as history.expire.max-snapshot-age-ms or %s", targetSizeKey)
	case isClose && strings.EqualFold(closest, key):
		return fault.New(invalidProperty, "Iceberg's property names are case-sensitive, so %s would do nothing", key).WithNext("write %s", closest)
	case !slices.Contains([]string{"write", "read", "commit", "history", "gc", "lakesql"}, family):
	case isClose:
		a.notices = append(a.notices, fault.Warningf("lakesql does not act on the property %s; did you mean %s?", key, closest))
	default:
		a.notices = append(a.notices, fault.Noticef("%s is kept for other engines; lakesql does not act on it", key))
	}
	a.set[key] = value
	return nil
}

func errReserved(key string) error {
	return fault.New(invalidProperty, "the property %s is maintained by the table itself", key).WithNext("leave it out")
}

func (a *alteration) setMark(name string, mark int64) {
	a.set[markPrefix+name] = strconv.FormatInt(mark, 10)
}

func (a *alteration) updates(metadata icetable.Metadata) []icetable.Update {
	var updates []icetable.Update
	if a.version > metadata.Version() {
		updates = append(updates, icetable.NewUpgradeFormatVersionUpdate(a.version))
	}
	if len(a.unset) > 0 {
		updates = append(updates, icetable.NewRemovePropertiesUpdate(a.unset))
	}
	if len(a.set) > 0 {
		updates = append(updates, icetable.NewSetPropertiesUpdate(a.set))
	}
	return updates
}

func (s *source) Mark(name string) (int64, bool) {
	mark, err := strconv.ParseInt(s.properties[markPrefix+name], 10, 64)
	return mark, err == nil
}

func (s *source) TargetFileSize() (int64, error) {
	known, _, _ := findProperty(targetSizeKey)
	size, err := known.check(cmp.Or(s.properties[targetSizeKey], strconv.Itoa(defaultTargetSize)))
	if err != nil {
		return 0, fault.From(err).WithNext("change it with ALTER TABLE … SET TBLPROPERTIES")
	}
	return strconv.ParseInt(size, 10, 64)
}

// ListedProperties adds the rows that Spark does.
func (s *source) ListedProperties() map[string]string {
	listed := map[string]string{"current-snapshot-id": "none", formatVersionKey: strconv.Itoa(s.loaded.Metadata().Version())}
	if s.snapshot != nil {
		listed["current-snapshot-id"] = strconv.FormatInt(s.snapshot.SnapshotID, 10)
	}
	for key, value := range s.properties {
		if key != commentKey && !strings.HasPrefix(key, markPrefix) {
			listed[key] = value
		}
	}
	listed["format"] = "iceberg/" + cmp.Or(listed["write.format.default"], "parquet")
	return listed
}

func (*source) Mirrors() []string { return nil }
