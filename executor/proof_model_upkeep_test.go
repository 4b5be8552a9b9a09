package executor

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"pgregory.net/rapid"
)

func (m *model) optimize(t *rapid.T) {
	choices := []string{"OPTIMIZE t", "OPTIMIZE t ZORDER BY (id)", "OPTIMIZE t VORDER", "REORG TABLE t APPLY (PURGE)"}
	if m.kind == clusteredTable {
		choices = []string{"OPTIMIZE t", "OPTIMIZE t FULL"}
	}
	if m.kind.iceberg() {
		choices = append(choices, rewriteAll, "CALL system.rewrite_data_files('t', sort_order => 'id DESC', options => map('min-input-files', '2', 'partial-progress.enabled', 'true'))",
			"CALL system.rewrite_data_files('t', where => 'id > 2', options => map('delete-file-threshold', '1', 'remove-dangling-deletes', 'true'))")
	}
	m.rearrange(t, rapid.SampledFrom(choices).Draw(t, "statement"))
}

func (m *model) upkeep(t *rapid.T) {
	choices := []string{"CHECKPOINT t", "FSCK REPAIR TABLE t", "ANALYZE TABLE t COMPUTE DELTA STATISTICS"}
	if m.kind.iceberg() {
		choices = append(choices, "CALL system.remove_orphan_files('t', now())", "REWRITE_MANIFESTS t", rewriteAllDeletes)
	}
	m.rearrange(t, rapid.SampledFrom(choices).Draw(t, "statement"))
	m.checkEveryVersion(t)
}

// rearrange runs a statement that changes no row, nor a row's lineage where the table has kept it from the start.
func (m *model) rearrange(t *rapid.T, sql string) {
	lineage := func() string {
		if m.kind != icebergV3 {
			return ""
		}
		defer m.l.clock.set(m.l.clock.now())
		return spellContents(m.l.run("SELECT id, _metadata.row_id, _metadata.row_commit_version FROM t"))
	}
	before := lineage()
	if m.apply(t, sql, m.latest()); lineage() != before {
		t.Fatalf("the lineage was\n%s\nand is\n%s", before, lineage())
	}
}

// forget runs a statement that may end the versions that were replaced over a period ago.
func (m *model) forget(t *rapid.T, sql string, period time.Duration) {
	horizon := m.l.clock.now().Add(-period)
	if m.rearrange(t, sql); m.l.clock.live {
		horizon = m.l.clock.now().Add(-period)
	}
	m.fileHorizon = later(m.fileHorizon, horizon)
	m.checkEveryVersion(t)
}

func (m *model) vacuum(t *rapid.T) {
	retain, period := "", m.fileRetention
	if rapid.Bool().Draw(t, "retain") {
		days := drawDays(t)
		retain, period = fmt.Sprintf(" RETAIN %d DAYS", days), time.Duration(days)*day
	}
	if rapid.Bool().Draw(t, "lite") {
		m.forget(t, "VACUUM t LITE"+retain, period)
		return
	}
	if m.l.clock.live { // so no two statements have one cutoff
		m.forget(t, "VACUUM t"+retain, period)
		return
	}
	instant, gone := m.l.clock.now(), m.l.sizes("t")
	promised := m.l.storageParts("DESCRIBE STORAGE t" + retain)["reclaimable"]
	m.l.clock.set(instant)
	m.forget(t, "VACUUM t"+retain, period)
	maps.DeleteFunc(gone, func(name string, _ int64) bool {
		// Any commit may set off a clean-up of the log.
		return m.l.exists(name) || strings.HasPrefix(name, "t/_delta_log/") || m.kind == icebergV1 && strings.HasSuffix(name, ".metadata.json")
	})
	if freed := heldIn(gone); freed != promised {
		t.Fatalf("%v were reclaimable, but VACUUM freed %v: %v", promised, freed, gone)
	}
}

func (m *model) maintain(t *rapid.T) {
	m.l.run(fmt.Sprint("SET lakesql.maintain.autoCluster = ", rapid.Bool().Draw(t, "cluster")))
	m.forget(t, "MAINTAIN TABLE t", m.fileRetention)
}

// expire counts a snapshot's age from its first commit, and the history up to an expired one goes with it.
func (m *model) expire(t *rapid.T) {
	if !m.kind.iceberg() {
		t.Skip("needs snapshots")
	}
	days := drawDays(t)
	form := rapid.SampledFrom([]string{"EXPIRE t RETAIN %d DAYS", "EXPIRE t RETAIN %d DAYS RETAIN LAST 3",
		"CALL system.expire_snapshots('t', now() - INTERVAL %d DAYS, clean_expired_metadata => true)"}).Draw(t, "statement")
	m.rearrange(t, fmt.Sprintf(form, days))
	cutoff, old := m.l.clock.now().Add(-time.Duration(days)*day), map[int64]bool{}
	for i, version := range m.versions {
		if old[version.id] = old[version.id] || version.committed.Before(cutoff); old[version.id] && version.id != m.newest() {
			m.fileHorizon = later(m.fileHorizon, m.versions[i+1].committed)
		}
	}
	m.checkEveryVersion(t)
}

// drawVersion returns a version, and whether it still reads.
func (m *model) drawVersion(t *rapid.T) (modelVersion, bool) {
	index := rapid.IntRange(0, len(m.versions)-1).Draw(t, "version")
	version := m.versions[index]
	return version, m.check(t, "t "+version.asOf(), version.answer, m.promises(index))
}

func (m *model) restore(t *rapid.T) {
	if version, reads := m.drawVersion(t); reads {
		m.apply(t, "RESTORE TABLE t TO "+version.asOf(), version.answer)
	} else {
		m.refuse(t, "RESTORE TABLE t TO "+version.asOf(), "")
	}
}

// rollBack keeps the present columns, unlike RESTORE.
func (m *model) rollBack(t *rapid.T) {
	version, reads := m.drawVersion(t)
	if !m.kind.iceberg() || !slices.Equal(version.columns, m.latest().columns) {
		t.Skip("needs a snapshot with the table's columns")
	}
	parents := map[string]string{}
	for _, row := range m.l.run("SELECT snapshot_id, parent_id FROM t.snapshots").rows {
		parents[row[0]] = row[1]
	}
	id, ancestor := fmt.Sprint(version.id), fmt.Sprint(m.newest())
	for ancestor != id && ancestor != "" {
		ancestor = parents[ancestor]
	}
	if sql := "CALL system.rollback_to_snapshot('t', " + id + ")"; reads && ancestor == id {
		m.apply(t, sql, version.answer)
	} else {
		m.refuse(t, sql, "ICEBERG_")
	}
}

func (m *model) tag(t *rapid.T) {
	name := m.newName()
	version, reads := m.drawVersion(t)
	if sql := fmt.Sprintf("ALTER TABLE t CREATE TAG %s AS OF VERSION %d", name, version.id); reads {
		m.apply(t, sql, m.latest())
		m.tags[name] = version
	} else {
		m.refuse(t, sql, "")
	}
}

func (m *model) useTag(t *rapid.T) {
	if len(m.tags) == 0 {
		t.Skip("needs a tag")
	}
	name := rapid.SampledFrom(slices.Sorted(maps.Keys(m.tags))).Draw(t, "tag")
	if rapid.Bool().Draw(t, "drop") {
		m.apply(t, "ALTER TABLE t DROP TAG "+name, m.latest())
		delete(m.tags, name)
	} else {
		m.apply(t, "RESTORE TABLE t TO VERSION AS OF '"+name+"'", m.tags[name].answer)
	}
}

func (m *model) setRetention(t *rapid.T) {
	files, log := drawDays(t), drawDays(t)
	m.fileRetention = time.Duration(files) * day
	if m.kind.iceberg() {
		m.apply(t, fmt.Sprintf("ALTER TABLE t SET TBLPROPERTIES ('history.expire.max-snapshot-age-ms' = '%d')", max(1, m.fileRetention.Milliseconds())), m.latest())
		return
	}
	log = max(log, files)
	m.logHorizon = later(m.logHorizon, m.l.clock.now().Add(-m.logRetention))
	m.logRetention = time.Duration(log) * day
	m.apply(t, fmt.Sprintf("ALTER TABLE t SET TBLPROPERTIES (delta.deletedFileRetentionDuration = '%d days', delta.logRetentionDuration = '%d days')",
		files, log), m.latest())
}

func (m *model) setProperty(t *rapid.T) {
	choices := []string{"delta.checkpointInterval = 1", "delta.checkpointInterval = 3", "delta.enableInCommitTimestamps = true",
		"delta.enableRowTracking = true", "delta.checkpointPolicy = 'v2'"}
	if m.kind.iceberg() {
		choices = []string{"'format-version' = '3', " + mergeOnRead, "'write.delete.mode' = 'copy-on-write'", "'commit.manifest.min-count-to-merge' = '2'",
			"'write.metadata.metrics.default' = 'none', 'write.metadata.metrics.column.id' = 'full'", "'write.object-storage.enabled' = 'true'", "'history.expire.max-ref-age-ms' = '31536000000000'"}
	}
	m.apply(t, "ALTER TABLE t SET TBLPROPERTIES ("+rapid.SampledFrom(choices).Draw(t, "property")+")", m.latest())
}
