package keeper

import (
	"encoding/json"
	"time"

	icetable "github.com/apache/iceberg-go/table"
)

// apply returns the text of the metadata that updates make of base, dated by our
// clock and never before base. iceberg-go dates a change that adds no snapshot by
// the system clock, and fails if the table's logs are ahead of that. So it is
// shown them moved into the past, and they are moved back afterwards.
func apply(base *icetable.Table, updates []icetable.Update, now time.Time) ([]byte, error) {
	for _, update := range updates {
		if update.Action() == icetable.UpdateAddSnapshot {
			updated, err := icetable.UpdateTableMetadata(base.Metadata(), updates, base.MetadataLocation())
			if err != nil {
				return nil, err
			}
			return json.Marshal(updated)
		}
	}
	system, metadata := time.Now().UnixMilli(), base.Metadata()
	stamp := max(now.UnixMilli(), metadata.LastUpdatedMillis())
	// Entries of the logs may be up to a minute out of order.
	shift := max(0, metadata.LastUpdatedMillis()+2*time.Minute.Milliseconds()-system)
	if shift > 0 {
		text, err := redate(metadata, func(at int64) int64 { return at - shift })
		if err == nil {
			metadata, err = icetable.ParseMetadataBytes(text)
		}
		if err != nil {
			return nil, err
		}
	}
	updated, err := icetable.UpdateTableMetadata(metadata, updates, base.MetadataLocation())
	if err != nil {
		return nil, err
	}
	return redate(updated, func(at int64) int64 {
		if at == updated.LastUpdatedMillis() || at >= system {
			return stamp
		}
		return at + shift
	})
}

// redate spells metadata with its time of update, and those of its logs, changed.
func redate(metadata icetable.Metadata, change func(milliseconds int64) int64) ([]byte, error) {
	text, err := json.Marshal(metadata)
	if err != nil {
		return nil, err
	}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(text, &fields); err != nil {
		return nil, err
	}
	if fields["last-updated-ms"], err = json.Marshal(change(metadata.LastUpdatedMillis())); err != nil {
		return nil, err
	}
	snapshotLog, metadataLog := []icetable.SnapshotLogEntry{}, []icetable.MetadataLogEntry{}
	for entry := range metadata.SnapshotLogs() {
		entry.TimestampMs = change(entry.TimestampMs)
		snapshotLog = append(snapshotLog, entry)
	}
	for entry := range metadata.PreviousFiles() {
		entry.TimestampMs = change(entry.TimestampMs)
		metadataLog = append(metadataLog, entry)
	}
	if fields["snapshot-log"], err = json.Marshal(snapshotLog); err != nil {
		return nil, err
	}
	if fields["metadata-log"], err = json.Marshal(metadataLog); err != nil {
		return nil, err
	}
	return json.Marshal(fields)
}
