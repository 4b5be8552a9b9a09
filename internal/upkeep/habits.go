// Package upkeep decides which maintenance is worth doing now. Each decision is a
// pure function of a table's metadata and the time.
package upkeep

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

const (
	// rateSample is how many of the latest writes set the write rate.
	rateSample = 21
	// A table whose writes are further apart than batchGap is loaded in batches, so
	// there is no point in waiting for the next.
	batchGap = 6 * time.Hour
	// minQuiet covers late rows, and writers of whom the history shows too little.
	minQuiet = 30 * time.Minute
)

// notWrites are the operations that bring no new rows. Any other counts as a write.
var notWrites = []string{
	"OPTIMIZE", "REORG", "VACUUM START", "VACUUM END", "COMPUTE STATS", "CREATE TABLE",
	"SET TBLPROPERTIES", "UNSET TBLPROPERTIES", "CLUSTER BY", "replace",
}

// Habits is what a table's history says of how it is used.
type Habits struct {
	// LastWrite is zero if no write survives in the history.
	LastWrite time.Time
	// Gap is the usual time between writes, or 0 if there are too few to tell.
	Gap time.Duration
	// LastVacuum is zero if none survives in the history.
	LastVacuum time.Time
	// ZOrderBy spells the columns of the last Z-order, as they were named then.
	ZOrderBy []string
	// OrderedElsewhere is when another engine, which does not mark the files, last
	// Z-ordered by those columns. It is zero if none has.
	OrderedElsewhere time.Time

	retain        string
	retainVersion int64
}

// HabitsOf digests a history, given newest first.
func HabitsOf(history []table.Commit) Habits {
	var habits Habits
	var writes []time.Time
	orderKnown := false
	for _, commit := range history {
		if len(writes) < rateSample && !slices.Contains(notWrites, commit.Operation) {
			writes = append(writes, commit.Time)
		}
		if text := commit.Parameters["specifiedRetentionMillis"]; habits.retain == "" && text != "" && text != "null" {
			habits.retain, habits.retainVersion = text, commit.Version
		}
		if habits.LastVacuum.IsZero() && commit.Operation == "VACUUM END" && commit.Parameters["status"] == "COMPLETED" {
			habits.LastVacuum = commit.Time
		}
		orderKnown = orderKnown || habits.followOrder(commit)
	}
	if len(writes) > 0 {
		habits.LastWrite, habits.Gap = writes[0], medianGap(writes)
	}
	return habits
}

// followOrder takes in one commit, and reports whether older ones have no more to say.
func (h *Habits) followOrder(commit table.Commit) (known bool) {
	if strings.Contains(commit.Operation, "REPLACE TABLE") {
		return true
	}
	var columns []string
	if json.Unmarshal([]byte(commit.Parameters["zOrderBy"]), &columns) != nil || len(columns) == 0 {
		return false
	}
	if h.ZOrderBy == nil {
		h.ZOrderBy = columns
	}
	if !slices.EqualFunc(h.ZOrderBy, columns, strings.EqualFold) {
		return true
	}
	if strings.HasPrefix(commit.Engine, "lakesql") {
		return false
	}
	h.OrderedElsewhere = commit.Time
	return true
}

func medianGap(newestFirst []time.Time) time.Duration {
	if len(newestFirst) < 2 {
		return 0
	}
	gaps := make([]time.Duration, len(newestFirst)-1)
	for i := range gaps {
		gaps[i] = max(0, newestFirst[i].Sub(newestFirst[i+1]))
	}
	slices.Sort(gaps)
	return gaps[(len(gaps)-1)/2]
}

// Quiet is how long after a write another is still to be expected.
func (h Habits) Quiet() time.Duration {
	if h.Gap > batchGap {
		return minQuiet
	}
	return max(minQuiet, 2*h.Gap).Round(time.Minute)
}

// Streaming reports whether more files are about to arrive.
func (h Habits) Streaming(now time.Time) bool {
	return h.Gap <= batchGap && now.Sub(h.LastWrite) < h.Quiet()
}

// LastRetain returns the last explicit RETAIN in the history, or nil.
func (h Habits) LastRetain() (*table.Retain, error) {
	if h.retain == "" {
		return nil, nil
	}
	millis, err := strconv.ParseInt(h.retain, 10, 64)
	if err != nil {
		return nil, fault.New("UNREADABLE_RETENTION", "the VACUUM at version %d records its retention as %q, which is not a number", h.retainVersion, h.retain).
			WithKind(fault.Refused).WithState("nothing was deleted").WithNext("run a VACUUM with the RETAIN that the table should keep")
	}
	const longest = time.Duration(1<<63 - 1)
	return &table.Retain{Period: time.Duration(min(max(millis, 0), longest.Milliseconds())) * time.Millisecond, Version: h.retainVersion}, nil
}
