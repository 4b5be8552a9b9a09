package executor

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/lakesql/lakesql/internal/fault"
)

// TestMain makes rapid quick and repeatable, unless its own flags say otherwise:
//
//	go test ./executor -run Model -rapid.checks 2000 -rapid.seed 0
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.checks": "20", "rapid.seed": "1", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// modelVersion is what one version of t holds. Its rows are never changed in place.
type modelVersion struct {
	answer
	committed time.Time
}

// model follows t through random statements. It takes from the table only how
// many versions a statement made.
type model struct {
	l        *lake
	kind     tableKind
	versions []modelVersion
	nextID   int

	fileRetention, logRetention time.Duration
	// The horizons are the latest cutoffs that VACUUM and log clean-up may have used.
	fileHorizon, logHorizon time.Time
}

// modelSteps are the statements of the model test, with what each should do.
var modelSteps = map[string]func(m *model, t *rapid.T){
	"insert": func(m *model, t *rapid.T) {
		values, rows := m.drawRows(t)
		m.apply(t, "INSERT INTO t "+values, m.latest().with(slices.Concat(m.latest().rows, rows)))
	},
	"overwrite": func(m *model, t *rapid.T) {
		values, rows := m.drawRows(t)
		m.apply(t, "INSERT OVERWRITE t "+values, m.latest().with(rows))
	},
	"delete":        (*model).delete,
	"update":        (*model).update,
	"merge":         (*model).merge,
	"replace where": (*model).replaceWhere,
	"replace table": (*model).replaceTable,
	"constrain":     (*model).constrain,
	"load":          (*model).load,
	"truncate":      func(m *model, t *rapid.T) { m.apply(t, "TRUNCATE TABLE t", m.latest().with(nil)) },
	"add column": func(m *model, t *rapid.T) {
		name, next := m.newName(), m.latest().with(nil)
		next.columns = append(slices.Clone(next.columns), name)
		for _, row := range m.latest().rows {
			next.rows = append(next.rows, append(slices.Clone(row), "NULL"))
		}
		m.apply(t, "ALTER TABLE t ADD COLUMN "+name+" STRING", next)
	},
	"rename column": func(m *model, t *rapid.T) {
		if m.kind != richTable {
			t.Skip("needs column mapping")
		}
		old, next := m.latest().columns[1], m.latest()
		next.columns = slices.Replace(slices.Clone(next.columns), 1, 2, m.newName())
		m.apply(t, "ALTER TABLE t RENAME COLUMN "+old+" TO "+next.columns[1], next)
	},
	"optimize": func(m *model, t *rapid.T) {
		choices := []string{"OPTIMIZE t", "OPTIMIZE t ZORDER BY (id)", "OPTIMIZE t VORDER", "REORG TABLE t APPLY (PURGE)"}
		if m.kind == clusteredTable {
			choices = []string{"OPTIMIZE t", "OPTIMIZE t FULL"}
		}
		m.apply(t, rapid.SampledFrom(choices).Draw(t, "statement"), m.latest())
	},
	"upkeep": func(m *model, t *rapid.T) {
		choices := []string{"CHECKPOINT t", "FSCK REPAIR TABLE t", "ANALYZE TABLE t COMPUTE DELTA STATISTICS"}
		m.apply(t, rapid.SampledFrom(choices).Draw(t, "statement"), m.latest())
	},
	"vacuum": func(m *model, t *rapid.T) {
		sql, period := rapid.SampledFrom([]string{"VACUUM t", "VACUUM t LITE"}).Draw(t, "statement"), m.fileRetention
		if rapid.Bool().Draw(t, "retain") {
			days := drawDays(t)
			sql, period = fmt.Sprintf("%s RETAIN %d DAYS", sql, days), time.Duration(days)*day
		}
		m.fileHorizon = later(m.fileHorizon, m.l.clock.now().Add(-period))
		m.apply(t, sql, m.latest())
	},
	"restore": func(m *model, t *rapid.T) {
		version := rapid.IntRange(0, len(m.versions)-1).Draw(t, "version")
		if m.promises(version) || m.l.contents(asOfVersion(version)) == spellContents(m.versions[version].answer) {
			m.apply(t, "RESTORE TABLE t TO VERSION AS OF "+strconv.Itoa(version), m.versions[version].answer)
		} else if _, err := m.l.try(t.Context(), "RESTORE TABLE t TO VERSION AS OF "+strconv.Itoa(version)); err == nil {
			t.Fatalf("restored version %d, which does not read", version)
		}
	},
	"set retention": func(m *model, t *rapid.T) {
		files, log := drawDays(t), drawDays(t)
		log = max(log, files)
		m.logHorizon = later(m.logHorizon, m.l.clock.now().Add(-m.logRetention))
		m.fileRetention, m.logRetention = time.Duration(files)*day, time.Duration(log)*day
		m.apply(t, fmt.Sprintf("ALTER TABLE t SET TBLPROPERTIES (delta.deletedFileRetentionDuration = '%d days', delta.logRetentionDuration = '%d days')",
			files, log), m.latest())
	},
	"set a property": func(m *model, t *rapid.T) {
		choices := []string{"checkpointInterval = 1", "checkpointInterval = 3", "enableInCommitTimestamps = true", "enableRowTracking = true", "checkpointPolicy = 'v2'"}
		m.apply(t, "ALTER TABLE t SET TBLPROPERTIES (delta."+rapid.SampledFrom(choices).Draw(t, "property")+")", m.latest())
	},
	"wait": func(m *model, t *rapid.T) { m.l.clock.advance(time.Duration(drawDays(t))*day + time.Hour) },
}

func TestEveryRetainedVersionReadsAsTheModelSays(t *testing.T) {
	rapid.Check(t, func(random *rapid.T) {
		m := newModel(t, random)
		actions := map[string]func(*rapid.T){"": m.checkLatest}
		for name, step := range modelSteps {
			actions[name] = func(random *rapid.T) { step(m, random) }
		}
		random.Repeat(actions)
		m.checkEveryVersion(random)
	})
}

func newModel(t *testing.T, random *rapid.T) *model {
	m := &model{l: newLake(t), kind: rapid.SampledFrom(tableKinds).Draw(random, "kind"), fileRetention: 7 * day, logRetention: 30 * day}
	m.l.run(disableCheckSQL)
	m.apply(random, m.kind.create(), answer{columns: []string{"id", "v", "p"}})
	m.apply(random, "INSERT INTO t VALUES (-1, 'x', 'a'), (-2, 'y', 'a')", m.latest().with([][]string{{"-1", "x", "a"}, {"-2", "y", "a"}}))
	if m.kind.vectors {
		m.versions = append(m.versions, modelVersion{m.latest().with(m.latest().rows[1:]), m.l.clock.now()})
		m.l.deleteByVector(1, 0)
	}
	return m
}

func (m *model) latest() answer { return m.versions[len(m.versions)-1].answer }

func (a answer) with(rows [][]string) answer { return answer{columns: a.columns, rows: rows} }

func (m *model) newName() string {
	m.nextID++
	return "c" + strconv.Itoa(m.nextID)
}

func drawDays(t *rapid.T) int { return rapid.SampledFrom([]int{0, 1, 3, 8, 31}).Draw(t, "days") }

// drawRows returns new rows as a VALUES list and as cells.
func (m *model) drawRows(t *rapid.T) (values string, rows [][]string) {
	var tuples []string
	for range rapid.IntRange(1, 3).Draw(t, "rows") {
		m.nextID++
		row, literals := []string{strconv.Itoa(m.nextID)}, []string{strconv.Itoa(m.nextID)}
		for range len(m.latest().columns) - 1 {
			literal := rapid.SampledFrom([]string{"'a'", "'b c%20:'", "NULL"}).Draw(t, "cell")
			row, literals = append(row, strings.Trim(literal, "'")), append(literals, literal)
		}
		rows, tuples = append(rows, row), append(tuples, "("+strings.Join(literals, ", ")+")")
	}
	return "VALUES " + strings.Join(tuples, ", "), rows
}

// apply runs a statement, each of whose new versions should hold next.
func (m *model) apply(t *rapid.T, sql string, next answer) {
	now := m.l.clock.now()
	t.Logf("%s: %s", now.Format(time.DateTime), sql)
	if _, err := m.l.try(t.Context(), sql); err != nil {
		t.Fatal(err)
	}
	m.logHorizon = later(m.logHorizon, now.Add(-m.logRetention))
	for newest := m.l.newestVersion("t"); len(m.versions) <= newest; {
		m.versions = append(m.versions, modelVersion{next, now})
	}
	if got, want := spellContents(m.latest()), spellContents(next); got != want {
		t.Fatalf("nothing was committed, so the table holds\n%s\nwant\n%s", got, want)
	}
	if strings.HasPrefix(sql, "VACUUM") || strings.HasPrefix(sql, "CHECKPOINT") {
		m.checkEveryVersion(t)
	}
}

func later(a, b time.Time) time.Time { return slices.MaxFunc([]time.Time{a, b}, time.Time.Compare) }

// promises reports whether a version must still read: it was the latest at some
// time since both horizons.
func (m *model) promises(version int) bool {
	return version == len(m.versions)-1 || m.versions[version+1].committed.After(later(m.fileHorizon, m.logHorizon))
}

func asOfVersion(version int) string { return "t VERSION AS OF " + strconv.Itoa(version) }

func (m *model) checkLatest(t *rapid.T) { m.check(t, "t", len(m.versions)-1) }

func (m *model) checkEveryVersion(t *rapid.T) {
	for version, held := range m.versions {
		m.check(t, asOfVersion(version), version)
		// The commits of one statement share a second, in which the last counts.
		if version == len(m.versions)-1 || m.versions[version+1].committed.After(held.committed) {
			m.check(t, "t TIMESTAMP AS OF '"+held.committed.Format(time.DateTime)+".5'", version)
		}
	}
}

// expiredClasses are the ways in which a version outside retention may refuse to be read.
var expiredClasses = []string{"VERSION_FILES_MISSING", "DELTA_VERSION_NOT_FOUND", "DELTA_TRUNCATED_TRANSACTION_LOG", "DELTA_TIMESTAMP_EARLIER_THAN_COMMIT_RETENTION"}

func (m *model) check(t *rapid.T, source string, version int) {
	got, err := m.l.try(t.Context(), "SELECT * FROM "+source)
	if !m.promises(version) && slices.Contains(expiredClasses, fault.ClassOf(err)) {
		return
	}
	if want := spellContents(m.versions[version].answer); err != nil || spellContents(got) != want {
		t.Fatalf("%s gave %v and\n%s\nwant\n%s", source, err, spellContents(got), want)
	}
}
