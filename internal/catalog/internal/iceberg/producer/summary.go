package producer

import (
	"fmt"
	"strconv"

	"github.com/apache/iceberg-go"
	icetable "github.com/apache/iceberg-go/table"
)

// tally counts what a snapshot adds and removes, by the keys of its summary.
type tally struct {
	counts     map[string]int64
	partitions map[string]bool
	manifests  map[string]int
}

func newTally() tally { return tally{counts: map[string]int64{}, partitions: map[string]bool{}} }

// totalled are the things of which a summary has a running total.
var totalled = []string{"data-files", "records", "files-size", "delete-files", "position-deletes", "equality-deletes"}

// countKey names the count of a thing that is added or removed.
func countKey(status iceberg.ManifestEntryStatus, thing string) string {
	switch {
	case status == iceberg.EntryStatusADDED:
		return "added-" + thing
	case thing == "data-files", thing == "records":
		return "deleted-" + thing
	default:
		return "removed-" + thing
	}
}

func (t *tally) count(entry Entry) {
	if entry.Status == iceberg.EntryStatusEXISTING {
		return
	}
	file := entry.Listed.DataFile()
	size, files, rows := file.FileSizeBytes(), []string{"delete-files", "position-delete-files"}, "position-deletes"
	switch {
	case file.ContentType() == iceberg.EntryContentData:
		files, rows = []string{"data-files"}, "records"
	case file.ContentType() == iceberg.EntryContentEqDeletes:
		files[1], rows = "equality-delete-files", "equality-deletes"
	case file.FileFormat() == iceberg.PuffinFile:
		files[1], size = "dvs", orZero(file.ContentSizeInBytes())
	}
	for _, thing := range files {
		t.counts[countKey(entry.Status, thing)]++
	}
	t.counts[countKey(entry.Status, rows)] += file.Count()
	t.counts[countKey(entry.Status, "files-size")] += size
	t.partitions[fmt.Sprint(file.SpecID(), file.Partition())] = true
}

// CountManifests notes for the summary what became of the parent's manifests.
func (s *Snapshot) CountManifests(created, kept, replaced int) {
	s.tally.manifests = map[string]int{"manifests-created": created, "manifests-kept": kept, "manifests-replaced": replaced}
}

// summary leaves out a total that the parent's summary lacks.
func (t *tally) summary(parent *icetable.Snapshot) iceberg.Properties {
	summary := iceberg.Properties{"changed-partition-count": strconv.Itoa(len(t.partitions))}
	for key, count := range t.counts {
		summary[key] = strconv.FormatInt(count, 10)
	}
	for key, count := range t.manifests {
		summary[key] = strconv.Itoa(count)
	}
	for _, thing := range totalled {
		before, known := totalOf(parent, "total-"+thing)
		total := before + t.counts[countKey(iceberg.EntryStatusADDED, thing)] - t.counts[countKey(iceberg.EntryStatusDELETED, thing)]
		if known && total >= 0 {
			summary["total-"+thing] = strconv.FormatInt(total, 10)
		}
	}
	return summary
}

func totalOf(snapshot *icetable.Snapshot, key string) (int64, bool) {
	if snapshot == nil || snapshot.Summary == nil {
		return 0, snapshot == nil
	}
	total, err := strconv.ParseInt(snapshot.Summary.Properties[key], 10, 64)
	return total, err == nil
}
