package deltalog

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strconv"

	"github.com/lakesql/lakesql/internal/delta/action"
	"github.com/lakesql/lakesql/internal/delta/protocol"
	"github.com/lakesql/lakesql/internal/delta/stats"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// A commit that is cut at the end of a line still parses. Three things can give
// it away: the count that readCommit checks, a checksum file, and its writer's metrics.

const checksumSuffix = ".crc"

// summary is what a checksum file says of a version. Early writers left out the definition.
type summary struct {
	version  int64
	Files    *int64           `json:"numFiles"`
	Bytes    *int64           `json:"tableSizeBytes"`
	Protocol *action.Protocol `json:"protocol"`
	Metadata *action.Metadata `json:"metadata"`
}

func (r *fileReplay) summarize(version int64, head *Head) summary {
	return summary{version: version, Files: new(r.files), Bytes: new(r.bytes), Protocol: new(head.Protocol), Metadata: new(head.Metadata)}
}

// difference says how a replayed state departs from the recorded one, or is "".
func (s summary) difference(recorded summary) string {
	switch metadata := recorded.Metadata; {
	case *s.Files != *recorded.Files || *s.Bytes != *recorded.Bytes:
		return fmt.Sprintf("the log gives %d files of %d bytes, not %d of %d", *s.Files, *s.Bytes, *recorded.Files, *recorded.Bytes)
	case recorded.Protocol != nil && !protocol.Equal(*s.Protocol, *recorded.Protocol):
		return "the log gives another protocol"
	case metadata != nil && (s.Metadata.SchemaString != metadata.SchemaString || !maps.Equal(s.Metadata.Configuration, metadata.Configuration)):
		return "the log gives another schema or other properties"
	default:
		return ""
	}
}

// checkChecksums compares the summaries of consecutive versions with the newest
// checksum among them, which covers all before it. If they differ, it goes back
// to the first version that does.
func (l *Log) checkChecksums(ctx context.Context, files *listing, replayed []summary) error {
	var mismatch error
	for _, version := range slices.Backward(files.checksums) {
		if version < replayed[0].version {
			break
		}
		location := l.locate(fmt.Sprintf("%0*d%s", versionDigits, version, checksumSuffix))
		recorded, err := l.readChecksum(ctx, location)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return err
		}
		difference := replayed[version-replayed[0].version].difference(recorded)
		if difference == "" {
			break
		}
		suspect := commitName(version)
		if start := files.newestCheckpoint(); start.version == version {
			suspect = start.parts[0].Name
		}
		mismatch = fault.New("DELTA_TXN_LOG_FAILED_INTEGRITY", "version %d does not match its checksum %s: %s", version, location, difference).
			WithState("%s or a log file before it is cut short or altered, or else the checksum is", l.locate(suspect)).
			WithNext("put the damaged file back from a backup; if the log is known to be right, move the checksum out of %s", Directory)
	}
	return mismatch
}

func (l *Log) readChecksum(ctx context.Context, location string) (recorded summary, err error) {
	data, err := l.store.ReadAll(ctx, location)
	if err != nil {
		return recorded, unreadable(location, err)
	}
	if err = json.Unmarshal(data, &recorded); err == nil && (recorded.Files == nil || recorded.Bytes == nil) {
		err = errors.New("it lacks numFiles or tableSizeBytes")
	}
	if err != nil {
		return recorded, fault.New("DELTA_LOG_FILE_DAMAGED", "the checksum %s is truncated or damaged", location).WithCause(err).
			WithNext("move it out of %s; a table needs no checksum files", Directory)
	}
	return recorded, nil
}

// readEvidence reads a commit on the strength of which files may be deleted.
func (l *Log) readEvidence(ctx context.Context, file commitFile) (Commit, error) {
	commit, err := l.readCommit(ctx, file)
	if err == nil {
		err = l.checkMetrics(&commit)
	}
	return commit, err
}

// checkMetrics doubts a commit that has fewer files than its writer counted.
// Metrics are not part of the protocol, so it trusts only the plainest.
func (l *Log) checkMetrics(commit *Commit) error {
	actions := &commit.Actions
	if actions.CommitInfo == nil || actions.CommitInfo.Following != nil {
		return nil
	}
	exceeds := func(metric string, held int64) bool {
		counted, err := strconv.ParseInt(actions.CommitInfo.OperationMetrics[metric], 10, 64)
		return err == nil && held != table.Unknown && counted > held
	}
	adds, removes := int64(len(actions.Adds)), int64(len(actions.Removes))
	var short bool
	switch actions.CommitInfo.Operation {
	case "OPTIMIZE":
		short = exceeds("numRemovedFiles", removes) || exceeds("numFilesRemoved", removes) ||
			exceeds("numAddedFiles", adds) || exceeds("numFilesAdded", adds)
	case "WRITE", "CREATE TABLE AS SELECT":
		// Spark counts empty files that it does not commit, so rows must be missing too.
		short = exceeds("numFiles", adds) && exceeds("numOutputRows", addedRows(actions)) ||
			exceeds("num_added_files", adds) && exceeds("num_added_rows", addedRows(actions))
	}
	if !short {
		return nil
	}
	return fault.New("DELTA_LOG_FILE_DAMAGED", "the commit %s seems cut short: its metrics count more files than it names", l.locate(commitName(commit.Version))).
		WithState("the table can be read, but nothing is deleted or checkpointed on the strength of this commit").
		WithNext("put the file back from a backup; if it is known to be whole, take operationMetrics out of its commitInfo")
}

func addedRows(actions *action.Set) int64 {
	var total int64
	for _, add := range actions.Adds {
		rows := stats.Rows(add.Stats)
		if rows == table.Unknown {
			return table.Unknown
		}
		total += rows
	}
	return total
}
