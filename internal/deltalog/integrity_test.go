package deltalog

import (
	"os"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/delta/action"
	"github.com/lakesql/lakesql/internal/deltalog/internal/checkpoint"
	"github.com/lakesql/lakesql/internal/table"
)

func TestOurCommitCutAtAnyLineEndIsNamed(t *testing.T) {
	f := newTable(t)
	f.commit(removeLine("a"), addLine("c", "1"), addLine("d", "1"))
	whole, err := os.ReadFile(f.log.locate(commitName(1)))
	f.check(err)
	lines := strings.Split(string(whole), "\n")
	for kept := 1; kept < 4; kept++ {
		f.write(1, lines[:kept]...)
		fails(t, f.refusal(table.Latest), "DELTA_LOG_FILE_DAMAGED", commitName(1))
	}
}

func TestAChecksumExposesACutCommit(t *testing.T) {
	f := newTable(t)
	f.write(1, addLine("c", "1"), addLine("d", "1"))
	f.put(logName(1, ".crc"), `{"numFiles":4,"tableSizeBytes":4}`)
	f.write(2, removeLine("a"))
	f.put(logName(2, ".crc"), `{"numFiles":3,"tableSizeBytes":3}`)
	f.write(3, addLine("e", "1"))
	equal(t, "files", paths(f.latest()), "b c d e")
	f.write(1, addLine("c", "1"))
	fails(t, f.refusal(table.Latest), "DELTA_TXN_LOG_FAILED_INTEGRITY", logName(1, ".crc"))
	equal(t, "files before", paths(f.at(table.AtVersion(0))), "a b")
	f.put(logName(2, ".crc"), `{"numFi`)
	fails(t, f.refusal(table.Latest), "DELTA_LOG_FILE_DAMAGED", logName(2, ".crc"))
}

func TestMetricsThatCountMoreFilesStopDeletionButNotReads(t *testing.T) {
	f := newTable(t)
	f.write(1, `{"commitInfo":{"operation":"OPTIMIZE","operationMetrics":{"numAddedFiles":"1","numRemovedFiles":"1"}}}`, removeLine("a"))
	equal(t, "files", paths(f.latest()), "b")
	fails(t, f.upkeep(), "DELTA_LOG_FILE_DAMAGED", commitName(1))
	past, err := f.log.Past(t.Context(), f.latest())
	f.check(err)
	for _, failure := range past.Commits {
		err = failure
	}
	fails(t, err, "DELTA_LOG_FILE_DAMAGED", commitName(1))
}

func FuzzCheckpointsDecodeToValidActionsOrFail(f *testing.F) {
	state, err := action.Parse([]byte(strings.Join([]string{legacyProtocol, metadataLine(), addLine("a", "1", vectorField(1)), removeLine("b")}, "\n")))
	if err != nil {
		f.Fatal(err)
	}
	seed, err := checkpoint.Encode(f.Context(), "seed", checkpoint.Classic, &state, checkpoint.StatsForm{JSON: true})
	if err != nil {
		f.Fatal(err)
	}
	f.Add(seed)
	f.Add(seed[len(seed)/2:])
	f.Fuzz(func(t *testing.T, data []byte) {
		sets, err := checkpoint.Decode(t.Context(), "fuzzed", data, checkpoint.WithFiles)
		if err != nil {
			if strings.Contains(err.Error(), "runtime error") {
				t.Fatal(err)
			}
			return
		}
		for _, set := range sets {
			if err := set.Validate(); err != nil {
				t.Fatal(err)
			}
		}
	})
}
