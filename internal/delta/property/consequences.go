package property

import (
	"slices"
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/internal/delta/action"
	"github.com/lakesql/lakesql/internal/delta/protocol"
	"github.com/lakesql/lakesql/internal/delta/schema"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/units"
)

// raiseProtocol grants the versions and features that the change asks for.
func (e *edit) raiseProtocol() error {
	// An absent version reads as 0, which asks for nothing.
	reader, _ := strconv.ParseInt(e.Set[minReaderVersion], 10, 32)
	writer, _ := strconv.ParseInt(e.Set[minWriterVersion], 10, 32)
	start, err := protocol.WithVersions(e.Protocol, int32(reader), int32(writer))
	if err != nil {
		return err
	}
	if e.Protocol, err = withFeatures(start, e.features); err != nil {
		return err
	}
	if start.MinWriterVersion < e.Protocol.MinWriterVersion && e.Protocol.MinWriterVersion == action.WriterVersionWithFeatures {
		// Start again from a list, so that no legacy version on the way drags in features that nobody asked for.
		if start, err = protocol.WithVersions(start, 0, action.WriterVersionWithFeatures); err != nil {
			return err
		}
		if e.Protocol, err = withFeatures(start, e.features); err != nil {
			return err
		}
	}
	if reader != 0 && int32(reader) < e.Protocol.MinReaderVersion || writer != 0 && int32(writer) < e.Protocol.MinWriterVersion {
		e.notify(fault.Noticef("the table needs reader version %d and writer version %d; a lower version has no effect",
			e.Protocol.MinReaderVersion, e.Protocol.MinWriterVersion))
	}
	return nil
}

func withFeatures(versions action.Protocol, features []string) (_ action.Protocol, err error) {
	for _, feature := range features {
		if protocol.Has(versions, feature+"-preview") {
			continue
		}
		if versions, err = protocol.WithFeature(versions, feature); err != nil {
			return versions, err
		}
	}
	return versions, nil
}

// reconcile brings the schema and the other properties in line with the change.
func (e *edit) reconcile(mappingBefore Mapping, tableExists bool) error {
	if e.touched(inCommitTimestamps) && !e.Metadata.Enabled(inCommitTimestamps) {
		e.remove(enablementVersion)
		e.remove(enablementTimestamp)
	}
	if e.Set[deletionVectors] == "true" && e.Metadata.Enabled(SymlinkManifests) {
		return fault.New("DELTA_VIOLATE_TABLE_PROPERTY_VALIDATION_FAILED", "deletion vectors cannot be used together with %s", SymlinkManifests).
			WithNext("turn that property off first")
	}
	document, err := schema.Parse(e.Metadata.SchemaString)
	if err != nil {
		return err
	}
	if err := e.checkStatsColumns(document); err != nil {
		return err
	}
	if err := e.mapColumns(document, mappingBefore, tableExists); err != nil {
		return err
	}
	e.Metadata, err = Conform(e.Protocol, e.Metadata)
	return err
}

func (e *edit) checkStatsColumns(document *schema.Document) error {
	paths, err := parseColumnList(e.Set[statsColumns])
	if err != nil {
		return err
	}
	columns, err := document.Columns(false)
	if err != nil {
		return err
	}
	for _, path := range paths {
		if _, _, ok := columns.Find(path); !ok {
			return fault.New("DELTA_COLUMN_NOT_FOUND_IN_SCHEMA", "%s names %s, which is not a column", statsColumns, path).
				WithNext("the columns are %s", strings.Join(columns.Names(), ", ")).Suggest(path.String(), columns.Names())
		}
		if slices.ContainsFunc(e.Metadata.PartitionColumns, func(name string) bool { return strings.EqualFold(name, path[0]) }) {
			return fault.New("DELTA_COLUMN_DATA_SKIPPING_NOT_SUPPORTED_PARTITIONED_COLUMN", "%s names the partition column %s", statsColumns, path).
				WithNext("leave it out: partition columns need no statistics")
		}
	}
	return nil
}

func (e *edit) mapColumns(document *schema.Document, before Mapping, tableExists bool) error {
	after, err := ColumnMapping(e.Protocol, e.Metadata)
	switch {
	case err != nil:
		return err
	case after == Unmapped && !tableExists:
		return document.CheckUnmappedNames()
	case after == before:
		return nil
	case tableExists && (before != Unmapped || after != ByName || document.HasPhysicalNames()):
		return fault.New("DELTA_UNSUPPORTED_COLUMN_MAPPING_MODE_CHANGE", "column mapping cannot change from %s to %s, since the data files would no longer match", before, after).
			WithNext("copy the rows into a new table with CREATE TABLE … AS SELECT")
	}
	earlier, err := readCount(e.Metadata, maxColumnID, 0, 0)
	if err != nil {
		return err
	}
	e.remove(maxColumnID)
	e.Metadata.Configuration[maxColumnID] = strconv.FormatInt(document.MapColumns(int64(earlier), tableExists), 10)
	e.Metadata.SchemaString, err = document.Encode()
	return err
}

// explainRetention says what a change to either retention really means.
func (e *edit) explainRetention() {
	if !e.touched(FileRetention) && !e.touched(LogRetention) {
		return
	}
	retention, err := Retention(e.Metadata)
	if err != nil {
		e.notify(fault.Warningf("%s; VACUUM will refuse to run until it is corrected", fault.From(err).Message))
		return
	}
	files, log := units.Length(retention.Files), units.Length(retention.Log)
	if e.touched(FileRetention) && retention.Files < DefaultFileRetention {
		e.notify(fault.Warningf("%s is %s, less than 7 days: VACUUM may delete files that a reader or writer running for longer than that still needs", FileRetention, files))
	}
	switch {
	case retention.Files < retention.Log:
		e.notify(fault.Noticef("time travel is sure to reach back only %s, not %s: the log is kept that long, but VACUUM deletes removed files sooner; set %s to keep them too",
			files, log, FileRetention))
	case retention.Log < retention.Files:
		e.notify(fault.Noticef("time travel is sure to reach back only %s, not %s: removed files are kept that long, but the log may be cleaned sooner; set %s to keep it too",
			log, files, LogRetention))
	}
}
