package deltalog

import (
	"fmt"
	"testing"
	"time"

	"github.com/lakesql/lakesql/internal/table"
)

func hour(n int) time.Time { return epoch.Add(time.Duration(n) * time.Hour) }

// datedTable has one commit for each pair of hours: its file's and its recorded one.
func datedTable(t *testing.T, hours ...[2]int) *fixture {
	f := newFixture(t)
	for version, pair := range hours {
		f.now = hour(pair[0])
		f.write(int64(version), infoLine("timestamp", hour(pair[1])), legacyProtocol, metadataLine())
	}
	f.now = hour(1000)
	return f
}

func TestATimeChoosesTheNewestCommitAtOrBeforeIt(t *testing.T) {
	f := datedTable(t, [2]int{0, 0}, [2]int{2, 2}, [2]int{4, 4})
	for instant, want := range map[time.Time]int64{
		hour(0): 0, hour(2).Add(-time.Microsecond): 0, hour(2): 1, hour(3): 1, hour(4): 2, hour(1000): 2,
	} {
		snapshot := f.at(table.AtTime(instant))
		equal(t, instant.String(), snapshot.Version, want)
		equal(t, "notices", snapshot.Notices, nil)
	}
	fails(t, f.refusal(table.AtTime(hour(-1))), "DELTA_TIMESTAMP_EARLIER_THAN_COMMIT_RETENTION", "2030-01-01 00:00:00")
	fails(t, f.refusal(table.AtTime(hour(1001))), "DELTA_TIMESTAMP_GREATER_THAN_COMMIT")
}

func TestATimeBeforeTheOldestCheckpointIsTooEarly(t *testing.T) {
	f := datedTable(t, [2]int{0, 0}, [2]int{2, 2}, [2]int{4, 4})
	f.writeCheckpoint(2, legacyProtocol, metadataLine())
	f.dropCommits(0, 0)
	fails(t, f.refusal(table.AtTime(hour(3))), "DELTA_TIMESTAMP_EARLIER_THAN_COMMIT_RETENTION", "which is 2")
}

func TestFileTimesAreMadeToAscend(t *testing.T) {
	f := datedTable(t, [2]int{5, 5}, [2]int{5, 5}, [2]int{3, 5})
	for version := range int64(3) {
		want := hour(5).Add(time.Duration(version) * time.Millisecond)
		equal(t, "time", f.at(table.AtVersion(version)).Time, want)
		equal(t, "version", f.at(table.AtTime(want)).Version, version)
	}
}

func TestACopiedTableWarnsThatItsTimesDisagree(t *testing.T) {
	f := datedTable(t, [2]int{100, 0}, [2]int{100, 2}, [2]int{100, 4})
	fails(t, f.refusal(table.AtTime(hour(3))), "DELTA_TIMESTAMP_EARLIER_THAN_COMMIT_RETENTION", "disagree", "point to version 1")
	mentions(t, fmt.Sprint(f.at(table.AtTime(hour(100))).Notices), "warning: version 0 was chosen", "point to version 2")
}

func TestInCommitTimestampsOutrankFileTimesFromTheirEnablement(t *testing.T) {
	f := newTable(t)
	f.now = hour(100)
	f.write(1, infoLine("inCommitTimestamp", hour(2)), stampedProtocol, metadataLine(stampsOn, `"delta.inCommitTimestampEnablementVersion":"1"`))
	f.write(2, infoLine("inCommitTimestamp", hour(4)))
	for at, want := range []int64{0, 0, 1, 1, 2, 2} {
		snapshot := f.at(table.AtTime(hour(at)))
		equal(t, "version", snapshot.Version, want)
		equal(t, "time", snapshot.Time, hour(int(want)*2))
		equal(t, "notices", snapshot.Notices, nil)
	}
	past, err := f.log.Past(t.Context(), f.at(table.AtVersion(2)))
	f.check(err)
	for commit, err := range past.Commits {
		f.check(err)
		equal(t, "time in the past", commit.Time, hour(int(commit.Version)*2))
	}
	history, err := f.log.History(t.Context(), 1)
	f.check(err)
	equal(t, "history", history, []table.Commit{{Version: 2, Time: hour(4)}})

	f.write(3, addLine("c", "1"))
	fails(t, f.refusal(table.AtTime(hour(50))), "DELTA_MISSING_COMMIT_TIMESTAMP", commitName(3))
}

func TestHistoryListsEveryCommitNewestFirst(t *testing.T) {
	f := newTable(t)
	f.now = hour(1)
	f.write(1, `{"commitInfo":{"timestamp":5,"operation":"WRITE","operationParameters":{"partitionBy":["p"],"n":1},`+
		`"readVersion":0,"isBlindAppend":true,"operationMetrics":{"numFiles":"2"},"engineInfo":"other"}}`)
	want := []table.Commit{{
		Version: 1, Time: hour(1), Operation: "WRITE", Parameters: map[string]string{"partitionBy": `["p"]`, "n": "1"},
		ReadVersion: new(int64(0)), IsBlindAppend: new(true), Metrics: map[string]string{"numFiles": "2"}, Engine: "other",
	}, {Version: 0, Time: epoch}}
	for limit, count := range map[int]int{-1: 2, 0: 0, 1: 1, 9: 2} {
		history, err := f.log.History(t.Context(), limit)
		f.check(err)
		equal(t, "history", history, want[:count])
	}
}
