package planner

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/planner/internal/health"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

const (
	// Compaction is advised if it saves someFiles and a tenth of all, and urged
	// if it saves manyFiles and half.
	someFiles, manyFiles = 4, 100
	heavyDeletedShare    = 0.2
	// Writers make a checkpoint every 10 or 100 commits.
	someCommits, manyCommits = 20, 100
	// usualLogRetention outlasts the usual files by design, for the history.
	usualLogRetention = 30 * 24 * time.Hour
)

func (c *checkup) fileSizes() []finding {
	var findings []finding
	for _, bucket := range health.Histogram(c.Snapshot.Files) {
		subject := units.Bytes(bucket.From) + " to " + units.Bytes(bucket.To)
		if bucket.From == 0 {
			subject = "under " + units.Bytes(bucket.To)
		} else if bucket.To == 0 {
			subject = units.Bytes(bucket.From) + " and over"
		}
		findings = append(findings, finding{
			check: "file_sizes", subject: subject, status: statusOK, value: float64(bucket.Files),
			detail: units.Count(bucket.Files, "file") + ", " + units.Bytes(bucket.Bytes),
		})
	}
	return findings
}

func (c *checkup) smallFiles() finding {
	merged := health.Compactable(c.partitions, c.MinSize, c.TargetSize)
	saved, all := merged.Files-merged.Into, int64(len(c.Snapshot.Files))
	found := finding{
		check: "small_files", value: float64(merged.Files), detail: "no files under " + units.Bytes(c.MinSize) + " can be merged",
		status: statusOf(saved >= someFiles && 10*saved >= all, saved >= manyFiles && 2*saved >= all),
	}
	if merged.Files > 0 {
		found.detail = fmt.Sprintf("%s under %s (%s in all) could be merged into %s",
			units.Count(merged.Files, "file"), units.Bytes(c.MinSize), units.Bytes(merged.Bytes), units.Count(merged.Into, "file"))
	}
	return found.fixedBy(c.optimizeFix())
}

func (c *checkup) deletedRows() finding {
	deleted := health.Deleted(c.Snapshot.Files)
	share := deleted.Share()
	found := finding{check: "deleted_rows", value: fewDigits(share), detail: "no row is marked as deleted"}
	found.status = statusOf(share > maxDeletedShare || float64(deleted.Uncounted) > maxDeletedShare*float64(len(c.Snapshot.Files)), share > heavyDeletedShare)
	counted := fmt.Sprintf("%s marked as deleted in %s, %s of those stored", units.Count(deleted.Deleted, "row"), units.Count(deleted.Files, "file"), percent(share))
	uncounted := units.Count(deleted.Uncounted, "file") + " with deletes that metadata does not count"
	switch {
	case deleted.Files > 0 && deleted.Uncounted > 0:
		found.detail = counted + "; " + uncounted
	case deleted.Files > 0:
		found.detail = counted
	case deleted.Uncounted > 0:
		found.detail = uncounted
	}
	return found.fixedBy("REORG TABLE "+c.sqlName+" APPLY (PURGE)", c.Snapshot.Source.Allows(table.RewriteFiles))
}

func (c *checkup) missingStatistics() finding {
	lacking, _, obstacle := c.Table.LackingStats(c.Snapshot)
	if obstacle != nil {
		lacking = filesWhere(c.Snapshot.Files, func(file *table.File) bool { return file.Rows == table.Unknown })
	}
	found := finding{
		check: "missing_statistics", value: float64(len(lacking)), detail: "every file has statistics",
		status: statusOf(len(lacking) > 0, 2*len(lacking) > len(c.Snapshot.Files)),
	}
	if len(lacking) > 0 {
		found.detail = fmt.Sprintf("no filter can skip %s (%s) without statistics", units.Count(len(lacking), "file"), units.Bytes(table.TotalSize(lacking)))
	}
	return found.fixedBy("ANALYZE TABLE "+c.sqlName+" COMPUTE DELTA STATISTICS", cmp.Or(obstacle, c.Snapshot.Source.Allows(table.AlterMetadata)))
}

func (c *checkup) checkpoint() []finding {
	log, ok := c.Snapshot.Source.(table.Checkpointed)
	if !ok {
		return nil
	}
	commits := log.SinceCheckpoint()
	found := finding{
		check: "checkpoint", status: statusOf(commits > someCommits, commits > manyCommits), value: float64(commits),
		detail: "each reader replays " + units.Count(commits, "commit"),
	}
	if commits == 0 {
		found.detail = "the checkpoint is up to date"
	}
	return []finding{found.fixedBy("CHECKPOINT "+c.sqlName, c.Snapshot.Source.Allows(table.AlterMetadata))}
}

// retention mends a mismatch by raising the shorter period, which ends no version.
func (c *checkup) retention() finding {
	found := finding{check: "retention", status: statusOK}
	kept, err := c.Snapshot.Source.Retention()
	if err != nil {
		problem := fault.From(err)
		found.status, found.detail = statusWarning, strings.TrimSuffix(problem.Message+"; "+problem.Next, "; ")
		return found
	}
	log, ok := c.Snapshot.Source.(table.Checkpointed)
	if !ok {
		found.value, found.detail = inDays(kept.Files), "past versions are kept "+units.For(kept.Files)
		if kept.Versions > 1 {
			found.detail += fmt.Sprintf(", and the last %d however old they are", kept.Versions)
		}
		return c.notingForbiddenVacuum(found, kept)
	}
	found.value = inDays(min(kept.Files, kept.Log))
	found.detail = fmt.Sprintf("removed files are kept %s and the log %s", units.For(kept.Files), units.For(kept.Log))
	var raised, longer string
	switch {
	case kept.Files > kept.Log:
		found.status, raised, longer = statusWarning, log.LogRetentionProperty(), kept.FilesProperty
		found.detail += ", so files are stored for versions that no longer read"
	case kept.Log > max(kept.Files, usualLogRetention):
		found.status, raised, longer = statusAdvice, kept.FilesProperty, log.LogRetentionProperty()
		found.detail += ", so time travel ends long before the history; keeping files longer takes more storage"
	}
	period := "interval " + units.Period(max(kept.Files, kept.Log))
	if max(kept.Files, kept.Log) >= units.Forever {
		period, _ = propertyOf(c.Snapshot, longer) // the table's own way to say it
	}
	setting := spellProperties(map[string]string{raised: period})
	return c.notingForbiddenVacuum(found, kept).fixedBy("ALTER TABLE "+c.sqlName+" SET "+setting, c.Snapshot.Source.Allows(table.AlterMetadata))
}

func (c *checkup) notingForbiddenVacuum(found finding, kept table.Retention) finding {
	if table.CheckVacuumEnabled(c.Name, c.Snapshot.Properties) != nil {
		kept.ForbiddenBy = table.VacuumEnabled
	}
	if kept.ForbiddenBy != "" {
		found.detail += "; but " + kept.ForbiddenBy + " forbids VACUUM"
	}
	return found
}

func inDays(period time.Duration) float64 { return fewDigits(period.Hours() / 24) }
