package executor

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// held is a number of files and their bytes.
type held struct{ files, bytes int64 }

// sizes returns the size of everything under a directory, as the file system has it.
func (l *lake) sizes(directory string) map[string]int64 {
	sizes := map[string]int64{}
	for _, name := range l.files(directory) {
		info, err := os.Lstat(l.path(name))
		l.must(err)
		if sizes[name] = info.Size(); !info.Mode().IsRegular() {
			sizes[name] = 0 // a link holds no data
		}
	}
	return sizes
}

func heldIn(sizes map[string]int64) (total held) {
	for _, size := range sizes {
		total = held{total.files + 1, total.bytes + size}
	}
	return total
}

// storageParts runs a DESCRIBE STORAGE of t, and checks that its parts add up.
func (l *lake) storageParts(script string) map[string]held {
	l.t.Helper()
	parts, total := map[string]held{}, held{}
	for _, row := range l.run(script).rows {
		files, filesErr := strconv.ParseInt(row[1], 10, 64)
		bytes, bytesErr := strconv.ParseInt(row[2], 10, 64)
		l.must(filesErr)
		l.must(bytesErr)
		parts[row[0]], total = held{files, bytes}, held{total.files + files, total.bytes + bytes}
	}
	if want := heldIn(l.sizes("t")); total != want {
		l.t.Fatalf("the parts %v add up to %v, but the directory holds %v", parts, total, want)
	}
	return parts
}

// storageStory is a table with a random past.
type storageStory struct {
	*lake
	random *rand.Rand
	steps  int
	// tagged holds the checksum of each tag that stays.
	tagged map[string][]string
}

func (s *storageStory) step() {
	s.steps++
	id := s.random.IntN(6)
	switch s.random.IntN(12) {
	case 0, 1:
		s.run(fmt.Sprintf("INSERT INTO t VALUES (%d, 0), (%d, 0), (%d, 1)", id, id+1, id+2))
	case 2:
		s.run(fmt.Sprintf("DELETE FROM t WHERE id = %d", id))
	case 3:
		s.run(fmt.Sprintf("UPDATE t SET id = id + 1 WHERE id <= %d", id))
	case 4:
		s.run("OPTIMIZE t")
	case 5:
		s.run(fmt.Sprintf("INSERT OVERWRITE t VALUES (%d, 0), (%d, 0)", id, id+1))
	case 6:
		name := fmt.Sprint("tag", s.steps)
		s.run("ALTER TABLE t CREATE TAG " + name)
		s.tagged[name] = s.run("CHECKSUM TABLE t").lines()
	case 7:
		s.run(fmt.Sprintf("ALTER TABLE t CREATE TAG brief%d RETAIN %d DAYS", s.steps, 1+id))
	case 8:
		if names := slices.Sorted(maps.Keys(s.tagged)); len(names) > 0 {
			s.run("ALTER TABLE t DROP TAG " + names[0])
			delete(s.tagged, names[0])
		}
	case 9:
		s.run("CHECKPOINT t")
	default:
		litter := []string{"%d.parquet", "p=0/%d.parquet", "%d.csv", "_tmp/deep/%d.parquet", ".%d.crc", "inner/_delta_log/%d.json", "inner/%d.parquet"}
		s.write("t/"+fmt.Sprintf(litter[s.random.IntN(len(litter))], s.steps), strings.Repeat("x", 1+s.random.IntN(500)))
	}
	s.clock.advance(time.Duration(s.random.IntN(4)) * 25 * time.Hour)
}

func (s *storageStory) checkVacuum() int64 {
	retain := []string{"", " RETAIN 0 HOURS", " RETAIN 60 HOURS", " RETAIN 300 HOURS"}[s.random.IntN(4)]
	s.run(fmt.Sprint("SET lakesql.vacuum.deleteForeignFiles = ", s.random.IntN(4) == 0))
	instant, gone := s.clock.now(), s.sizes("t")
	promised := s.storageParts("DESCRIBE STORAGE t" + retain)["reclaimable"]
	s.clock.set(instant)
	s.run("VACUUM t" + retain)
	maps.DeleteFunc(gone, func(name string, _ int64) bool { return s.exists(name) })
	// The commits of a VACUUM may set off a log clean-up.
	maps.DeleteFunc(gone, func(name string, _ int64) bool { return strings.HasPrefix(name, "t/_delta_log/") })
	if freed := heldIn(gone); freed != promised {
		s.t.Fatalf("%v were reclaimable, but VACUUM t%s freed %v: %v", promised, retain, freed, gone)
	}
	for name, checksum := range s.tagged {
		s.expect("CHECKSUM TABLE t VERSION AS OF '"+name+"'", checksum...)
	}
	versions := s.run("SHOW VERSIONS t")
	for i, version := range versions.column("version") {
		_, err := s.try(s.t.Context(), "EXPLAIN SELECT * FROM t VERSION AS OF "+version)
		if said := versions.column("readable")[i]; said != strconv.FormatBool(err == nil) {
			s.t.Fatalf("version %s is shown as %s, but reading it gave: %v", version, versions.lines()[i], err)
		}
	}
	return promised.files
}

func TestReclaimableIsWhatVacuumFrees(t *testing.T) {
	definitions := []string{
		"USING delta PARTITIONED BY (p) TBLPROPERTIES ('delta.enableChangeDataFeed' = 'true')",
		"USING delta TBLPROPERTIES ('delta.enableDeletionVectors' = 'true', 'delta.logRetentionDuration' = 'interval 8 days')",
		"USING iceberg PARTITIONED BY (p)",
		"USING iceberg TBLPROPERTIES ('write.delete.mode' = 'merge-on-read', 'write.update.mode' = 'merge-on-read', 'write.metadata.previous-versions-max' = '3')",
	}
	for seed := range uint64(3 * len(definitions)) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			s := &storageStory{lake: newLake(t), random: rand.New(rand.NewPCG(seed, 1)), tagged: map[string][]string{}}
			s.run(disableCheckSQL + "; CREATE TABLE t (id BIGINT, p INT) " + definitions[int(seed)%len(definitions)] + "; INSERT INTO t VALUES (0, 0), (1, 1)")
			var freed int64
			for range 3 {
				for range 12 {
					s.step()
				}
				freed += s.checkVacuum()
			}
			if freed == 0 {
				t.Error("nothing was ever reclaimable")
			}
		})
	}
}

func TestStorageSortsEachFileByWhyItIsThere(t *testing.T) {
	l := newLake(t)
	want, seen := map[string]held{}, map[string]int64{}
	// becomes says which part the files that are new outside the log will be in.
	becomes := func(part string) {
		for name, size := range l.sizes("t") {
			into := part
			if strings.HasPrefix(name, "t/_change_data/") {
				into = "change_feed"
			}
			if _, old := seen[name]; !old && !strings.HasPrefix(name, "t/_delta_log/") && !strings.HasPrefix(name, "t/_lakesql/") {
				seen[name], want[into] = size, held{want[into].files + 1, want[into].bytes + size}
			}
		}
	}
	l.run("CREATE TABLE t (id BIGINT) USING delta TBLPROPERTIES ('delta.enableChangeDataFeed' = 'true'); INSERT INTO t VALUES (1)")
	l.write("t/old.parquet", "abandoned")
	becomes("reclaimable")
	l.run("INSERT OVERWRITE t VALUES (2); ALTER TABLE t CREATE TAG keep")
	becomes("tagged")
	l.run("INSERT OVERWRITE t VALUES (3), (4)")
	becomes("time_travel")
	l.clock.advance(8 * day)
	l.run("DELETE FROM t WHERE id = 3")
	becomes("live")
	l.write("t/new.parquet", "being written")
	becomes("orphaned")
	l.write("t/README", "foreign")
	l.write("t/_checkpoints/offsets/0", "hidden")
	l.write("t/inner/_delta_log/00000000000000000000.json", "nested")
	l.write("t/inner/deeper/_delta_log/00000000000000000000.json", "nested twice")
	l.write("elsewhere/big.parquet", strings.Repeat("x", 5000))
	l.must(os.Symlink(l.path("elsewhere"), l.path("t/link")))
	becomes("other")
	commits, tags := heldIn(l.sizes("t/_delta_log")), heldIn(l.sizes("t/_lakesql"))
	want["log"] = held{commits.files + tags.files, commits.bytes + tags.bytes}
	if got := l.storageParts("DESCRIBE STORAGE t"); !maps.Equal(got, want) {
		t.Errorf("parts %v, want %v", got, want)
	}
	l.expectNotice("with 1 file (9 B) that no version names; versions that would stop being readable: 1")

	if got := l.storageParts("DESCRIBE STORAGE t RETAIN 0 HOURS")["reclaimable"]; got.files != 5 {
		t.Errorf("with no retention, %v are reclaimable", got)
	}
	l.expectNotice("versions that would stop being readable: 1, 3")
	l.expectNotice("the retention check refuses that VACUUM")
	l.run("CREATE TABLE kept (id INT) TBLPROPERTIES ('delta.deletedFileRetentionDuration' = '1000000 weeks'); DESCRIBE STORAGE kept")
	l.expectNotice("nothing is reclaimable while past versions are kept for ever")
	l.run("ALTER TABLE t SET TBLPROPERTIES ('lakesql.vacuum.enabled' = false); DESCRIBE STORAGE t")
	l.expectNotice("VACUUM is refused, and so frees nothing")
	l.fails(vacuumAllSQL, "VACUUM_DISABLED")

	// A damaged file counts with the size that it has.
	l.must(os.Truncate(strings.TrimPrefix(l.run("SELECT _metadata.file_path FROM t").rows[0][0], "file:"), 3))
	if got := l.storageParts("DESCRIBE STORAGE t")["live"]; got != (held{1, 3}) {
		t.Errorf("live: %v", got)
	}
}

func TestShowStorageRanksTablesAndOutlastsABrokenOne(t *testing.T) {
	l := overwrittenLake(t)
	l.run("CREATE SCHEMA s; CREATE TABLE s.small (id BIGINT) USING delta; CREATE TABLE bloated (id BIGINT) USING delta")
	l.write("broken/_delta_log/00000000000000000000.json", "not JSON")
	l.write("bloated/dump.csv", "")
	l.must(os.Truncate(l.path("bloated/dump.csv"), 2<<30))
	got := l.run("SET lakesql.storage.pricePerGB = 1.25; SHOW STORAGE")
	if want := []string{"main.default.bloated", "main.default.t", "main.s.small", "main.default.broken"}; !slices.Equal(got.column("table"), want) {
		t.Fatalf("tables %q, want %q", got.column("table"), want)
	}
	if want := []string{"2.5000", "0.0000", "0.0000", "NULL"}; !slices.Equal(got.column("monthly_cost"), want) {
		t.Errorf("costs %q, want %q", got.column("monthly_cost"), want)
	}
	if total, want := got.column("total_bytes")[1], fmt.Sprint(heldIn(l.sizes("t")).bytes); total != want {
		t.Errorf("t holds %s bytes, want %s", total, want)
	}
	if failures := got.column("error"); failures[0] != "NULL" || !strings.Contains(failures[3], "00000000000000000000.json") {
		t.Errorf("errors: %q", failures)
	}
	l.expectNotice("leaves out 1 table")
	if tables := l.run("SHOW STORAGE IN s").column("table"); !slices.Equal(tables, []string{"main.s.small"}) {
		t.Errorf("tables in s: %q", tables)
	}
	for _, price := range []string{"-1", "NaN", "$3"} {
		l.fails("SET lakesql.storage.pricePerGB = '"+price+"'", "INVALID_CONF_VALUE")
	}
}

func TestVersionsExpireWhenShown(t *testing.T) {
	l := overwrittenLake(t)
	expires, err := time.Parse(time.DateTime, l.run("SHOW VERSIONS t").column("expires_after")[1])
	l.must(err)
	l.clock.set(expires)
	l.expect("VACUUM t; SELECT * FROM t VERSION AS OF 1", "1")
	l.fails("VACUUM t; SELECT * FROM t VERSION AS OF 1", "VERSION_FILES_MISSING")
	l.must(os.Remove(l.path(l.dataFiles("t")[0])))
	if states, want := l.run("SHOW VERSIONS t").column("state"), []string{"damaged", "vacuumed", "vacuumed", "vacuumed", "readable"}; !slices.Equal(states, want) {
		t.Errorf("states %q, want %q", states, want)
	}
}

func TestStorageWarnsOfEveryStandingRefusal(t *testing.T) {
	for _, test := range []struct{ definition, file, reason string }{
		{"delta TBLPROPERTIES ('lakesql.vacuum.enabled' = 'false')", "t/README", "lakesql.vacuum.enabled"},
		{"iceberg TBLPROPERTIES ('lakesql.vacuum.enabled' = 'false')", "t/README", "lakesql.vacuum.enabled"},
		{"iceberg TBLPROPERTIES ('gc.enabled' = 'false')", "t/README", "gc.enabled"},
		{"delta", "t/.hoodie/hoodie.properties", "another format"},
	} {
		l := newLake(t)
		l.run("CREATE TABLE t (id BIGINT) USING " + test.definition + "; INSERT INTO t VALUES (1); INSERT OVERWRITE t VALUES (2)")
		l.write(test.file, "x")
		l.clock.advance(8 * day)
		l.storageParts("DESCRIBE STORAGE t")
		l.expectNotice(test.reason)
		l.run("SHOW STORAGE")
		l.expectNotice("main.default.t: VACUUM is refused")
	}
}
