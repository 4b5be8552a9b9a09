package deltalog

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/goccy/go-json"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

// CheckIntegrity sets the log against the newest checksum file that Spark left
// at or before a snapshot. A commit that has lost whole lines still parses, and
// the files that they added would pass for orphans.
func (l *Log) CheckIntegrity(ctx context.Context, snapshot *Snapshot) error {
	files, err := l.list(ctx)
	if err != nil {
		return err
	}
	version := int64(-1)
	for _, summarised := range slices.Backward(files.checksums) {
		if summarised <= snapshot.Version && l.checkReachable(files, summarised) == nil {
			version = summarised
			break
		}
	}
	if version < 0 {
		return nil
	}
	location := l.locate(strings.TrimSuffix(commitName(version), ".json") + ".crc")
	data, err := l.store.ReadAll(ctx, location)
	if errors.Is(err, fs.ErrNotExist) {
		return nil // cleaned away since the listing
	} else if err != nil {
		return unreadable(location, err)
	}
	if version != snapshot.Version {
		if snapshot, err = l.Snapshot(ctx, table.AtVersion(version)); err != nil {
			return err
		}
	}
	// The file is optional, so one that says nothing readable counts as none.
	var summary struct{ NumFiles int }
	if json.Unmarshal(data, &summary) == nil && summary.NumFiles > len(snapshot.Files) {
		return fault.New("DELTA_TXN_LOG_FAILED_INTEGRITY", "%s says that version %d has %s, but the log names only %d",
			location, version, units.Count(summary.NumFiles, "file"), len(snapshot.Files)).
			WithKind(fault.Refused).WithState("nothing was deleted").
			WithNext("put the commits up to that version back from a backup; if they were edited on purpose, delete the .crc files from that edit on")
	}
	return nil
}
