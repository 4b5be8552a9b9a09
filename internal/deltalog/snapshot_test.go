package deltalog

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/storage/storagetest"
	"github.com/lakesql/lakesql/internal/table"
)

func TestALocationWithoutCommitsIsNotATable(t *testing.T) {
	f := newFixture(t)
	fails(t, f.refusal(table.Latest), missingTable, f.log.root)
	f.check(os.Mkdir(f.log.locate(), 0o777))
	fails(t, f.refusal(table.Latest), missingTable)
	f.put(lastCheckpointName, `{"version":3,"size":2}`)
	fails(t, f.refusal(table.Latest), missingTable)
}

func TestReplayKeepsTheNewestActionForEachLogicalFile(t *testing.T) {
	for name, test := range map[string]struct {
		commits    [][]string
		live       string
		tombstones int
	}{
		"removed":                    {[][]string{{removeLine("a")}}, "b", 1},
		"added again":                {[][]string{{removeLine("a")}, {addLine("a", "1")}}, "a b", 0},
		"new deletion vector":        {[][]string{{addLine("a", "1", vectorField(1)), removeLine("a")}}, "b a", 1},
		"remove lacks the vector":    {[][]string{{addLine("c", "1", vectorField(1))}, {removeLine("c")}}, "a b c", 1},
		"remove has another offset":  {[][]string{{addLine("c", "1", vectorField(1))}, {removeLine("c", vectorField(50))}}, "a b c", 1},
		"absolute path, two schemes": {[][]string{{addLine("/x/c", "1")}, {removeLine("file:///x/c")}}, "a b", 1},
		"unknown action":             {[][]string{{`{"future":{"path":"a"}}`}}, "a b", 0},
		"older file comes first":     {[][]string{{`{"add":{"path":"z","size":1,"modificationTime":0}}`}}, "z a b", 0},
	} {
		t.Run(name, func(t *testing.T) {
			f := newTable(t)
			for i, lines := range test.commits {
				f.write(int64(i+1), lines...)
			}
			equal(t, "live files", paths(f.latest()), test.live)
			equal(t, "tombstones", len(f.latest().Tombstones), test.tombstones)
		})
	}
}

func TestOnlyCommitsAndWholeCheckpointsAreRead(t *testing.T) {
	f := newTable(t)
	for _, name := range []string{
		"00000000000000000001.00000000000000000002.compacted.json", "00000000000000000001.crc",
		"00000000000000000001.json.tmp", ".00000000000000000001.json.crc", "1.json", "+0000000000000000001.json",
		"_staged_commits/00000000000000000001.3a0d65cd.json", "00000000000000000000.checkpoint.0000000001.0000000002.parquet",
		"00000000000000000000.checkpoint.0000000003.0000000002.parquet",
	} {
		f.put(name, removeLine("a"))
	}
	equal(t, "version", f.latest().Version, 0)
	equal(t, "files", paths(f.latest()), "a b")
}

func TestTheLastCheckpointFileIsOnlyAHint(t *testing.T) {
	f := newFixture(t)
	f.writeCheckpoint(1230, legacyProtocol, metadataLine(), addLine("old", "1"))
	f.writeCheckpoint(1240, legacyProtocol, metadataLine(), addLine("a", "1"))
	f.write(1241, addLine("b", "1"))
	for _, hint := range []string{"", `{"version":1230,"size":3}`, `{"version":9999,"size":3}`, `{"vers`} {
		f.put(lastCheckpointName, hint)
		equal(t, "files with hint "+hint, paths(f.latest()), "a b")
	}
}

func TestADamagedCommitIsNamed(t *testing.T) {
	whole := addLine("c", "1")
	contents := []string{"", "\n", whole + "\n\x00\x00\x00", whole + "x", "null", `{"add":{"size":1}}`, `{"remove":{"path":7}}`}
	for length := 1; length < len(whole); length++ {
		contents = append(contents, whole+"\n"+whole[:length])
	}
	f := newTable(t)
	for _, content := range contents {
		f.put(commitName(1), content)
		fails(t, f.refusal(table.Latest), "DELTA_LOG_FILE_DAMAGED", commitName(1))
	}
	equal(t, "the version before", paths(f.at(table.AtVersion(0))), "a b")
}

func TestAnIncompleteLogIsRefused(t *testing.T) {
	f := newTable(t)
	f.write(2, addLine("c", "1"))
	fails(t, f.refusal(table.Latest), "DELTA_VERSIONS_NOT_CONTIGUOUS", commitName(1))
	f.dropCommits(0, 0)
	fails(t, f.refusal(table.Latest), "DELTA_TRUNCATED_TRANSACTION_LOG", commitName(0))
	fails(t, f.refusal(table.AtVersion(2)), "DELTA_TRUNCATED_TRANSACTION_LOG")

	f = newFixture(t)
	f.write(0, legacyProtocol)
	fails(t, f.refusal(table.Latest), "DELTA_STATE_RECOVER_ERROR", "metaData")
	f.write(0, metadataLine())
	fails(t, f.refusal(table.Latest), "DELTA_STATE_RECOVER_ERROR", "protocol")
}

func TestTheProtocolOfTheVersionBeingReadCounts(t *testing.T) {
	f := newTable(t)
	f.write(1, `{"protocol":{"minReaderVersion":3,"minWriterVersion":7,"readerFeatures":["catalogManaged"],"writerFeatures":["catalogManaged"]}}`)
	fails(t, f.refusal(table.Latest), "DELTA_UNSUPPORTED_FEATURES_FOR_READ", "catalogManaged")
	equal(t, "files", paths(f.at(table.AtVersion(0))), "a b")
}

// cleanedTable has commits 3 to 6, each adding a file, and a checkpoint at 5.
func cleanedTable(t *testing.T) *fixture {
	f := newFixture(t)
	for version := int64(3); version <= 6; version++ {
		f.write(version, addLine(fmt.Sprint(version), "1"))
	}
	f.writeCheckpoint(5, legacyProtocol, metadataLine(), addLine("4", "1"), addLine("5", "1"))
	return f
}

func TestAnUnreachableVersionNamesThoseThatRead(t *testing.T) {
	f := cleanedTable(t)
	for _, version := range []int64{-1, 0, 4, 7, 1<<63 - 1} {
		fails(t, f.refusal(table.AtVersion(version)), "DELTA_VERSION_NOT_FOUND", "5 to 6")
	}
	f.write(0, legacyProtocol, metadataLine())
	files, err := f.log.list(t.Context())
	f.check(err)
	equal(t, "reachable", files.reachable(), []table.Versions{{First: 0, Last: 0}, {First: 5, Last: 6}})
}

func TestThePastHoldsTheOldestStateAndEverySurvivingCommit(t *testing.T) {
	f := cleanedTable(t)
	f.write(7, addLine("later", "1"))
	past, err := f.log.Past(t.Context(), f.at(table.AtVersion(6)))
	f.check(err)
	equal(t, "reachable", past.Reachable, []table.Versions{{First: 5, Last: 6}})
	equal(t, "oldest files", paths(past.Oldest), "4 5")
	var added []string
	for commit, err := range past.Commits {
		f.check(err)
		added = append(added, commit.Actions.Adds[0].Path)
	}
	equal(t, "commits", strings.Join(added, " "), "3 4 5 6")

	f.put(commitName(3), `{"add":`)
	var failure error
	for _, failure = range past.Commits {
		if failure == nil {
			t.Fatal("a commit followed the damaged one")
		}
	}
	fails(t, failure, "DELTA_LOG_FILE_DAMAGED", commitName(3))
}

func TestReadingSurvivesAConcurrentLogCleanUp(t *testing.T) {
	f := newTable(t)
	f.write(1, addLine("c", "1"))
	f.store.Inject(storagetest.Rule{Op: storagetest.List, Nth: 1, After: func() {
		f.writeCheckpoint(1, legacyProtocol, metadataLine(), addLine("a", "1"), addLine("b", "2"), addLine("c", "1"))
		f.dropCommits(0, 0)
	}})
	equal(t, "files", paths(f.latest()), "a b c")
}

func TestAListingThatMissedACommitIsRepeated(t *testing.T) {
	f := newTable(t)
	f.write(2, addLine("d", "1"))
	f.store.Inject(storagetest.Rule{Op: storagetest.List, Nth: 1, After: func() {
		f.write(1, addLine("c", "1"))
		f.write(4, addLine("f", "1"))
	}})
	equal(t, "files", paths(f.latest()), "a b c d")
}
