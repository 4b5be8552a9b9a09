package executor

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/lakesql/lakesql/internal/fault"
)

var shortByDefault bool

// TestMain makes rapid quick and repeatable, unless its own flags say otherwise:
//
//	go test ./executor -run Model -rapid.checks 2000 -rapid.seed 0
func TestMain(m *testing.M) {
	for name, value := range map[string]string{
		"rapid.checks": "20", "rapid.seed": "1", "rapid.nofailfile": "true", "test.short": strconv.FormatBool(shortByDefault),
	} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// modelVersion is what one version of t holds. Its rows are never changed in place.
type modelVersion struct {
	answer
	id        int64
	committed time.Time
}

// model follows t through random statements. It takes from the table only the
// ids of the versions that a statement made.
type model struct {
	l        *lake
	kind     tableKind
	versions []modelVersion
	// current differs from the last version after a change of columns in Iceberg, which makes none.
	current answer
	tags    map[string]modelVersion
	nextID  int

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
		if m.kind != richTable && !m.kind.iceberg() {
			t.Skip("needs column mapping")
		}
		old, next := m.latest().columns[1], m.latest()
		next.columns = slices.Replace(slices.Clone(next.columns), 1, 2, m.newName())
		m.apply(t, "ALTER TABLE t RENAME COLUMN "+old+" TO "+next.columns[1], next)
	},
	"optimize":       (*model).optimize,
	"upkeep":         (*model).upkeep,
	"vacuum":         (*model).vacuum,
	"expire":         (*model).expire,
	"maintain":       (*model).maintain,
	"restore":        (*model).restore,
	"roll back":      (*model).rollBack,
	"tag":            (*model).tag,
	"use a tag":      (*model).useTag,
	"set retention":  (*model).setRetention,
	"set a property": (*model).setProperty,
	"delete by key":  (*model).deleteByKey,
	"wait":           func(m *model, t *rapid.T) { m.l.clock.advance(time.Duration(drawDays(t))*day + time.Hour) },
}

// rivalledTable is one that iceberg-go writes to as well.
var rivalledTable = tableKind{name: "rivalled", format: "iceberg", clauses: "TBLPROPERTIES ('write.merge.mode' = 'merge-on-read')"}

// fewerChecks gives a test on Iceberg a fifth of rapid's checks. No test may run beside it.
func fewerChecks(t *testing.T) {
	if testing.Short() { // rapid then takes a fifth itself, and a fifth of that would be none
		return
	}
	checks := flag.Lookup("rapid.checks").Value
	usual := checks.String()
	set := func(value string) {
		if err := checks.Set(value); err != nil {
			t.Fatal(err)
		}
	}
	set(strconv.Itoa(max(1, checks.(flag.Getter).Get().(int)/5)))
	t.Cleanup(func() { set(usual) })
}

func TestEveryRetainedVersionReadsAsTheModelSays(t *testing.T) {
	t.Run("delta", func(t *testing.T) { checkModel(t, deltaKinds) })
	t.Run("iceberg", func(t *testing.T) {
		fewerChecks(t)
		checkModel(t, append(slices.Clone(icebergKinds), rivalledTable))
	})
}

func checkModel(t *testing.T, kinds []tableKind) {
	rapid.Check(t, func(random *rapid.T) {
		m := newModel(t, random, rapid.SampledFrom(kinds).Draw(random, "kind"))
		actions := map[string]func(*rapid.T){"": m.checkLatest}
		for name, step := range modelSteps {
			actions[name] = func(random *rapid.T) { step(m, random) }
		}
		random.Repeat(actions)
		m.checkEveryVersion(random)
	})
}

func newModel(t *testing.T, random *rapid.T, kind tableKind) *model {
	m := &model{l: kind.newLake(t), kind: kind, tags: map[string]modelVersion{}, fileRetention: 7 * day, logRetention: 30 * day}
	if kind.iceberg() {
		m.fileRetention = 5 * day
	}
	m.l.clock.live = kind.listed || kind == rivalledTable
	m.l.run(disableCheckSQL)
	m.apply(random, kind.create(), answer{columns: []string{"id", "v", "p"}})
	m.apply(random, "INSERT INTO t VALUES (-1, 'x', 'a'), (-2, 'y', 'a')", m.latest().with([][]string{{"-1", "x", "a"}, {"-2", "y", "a"}}))
	if kind.vectors {
		m.l.deleteByVector(1, 0)
		m.record(m.l.clock.now(), m.latest().with(m.latest().rows[1:]))
		m.l.clock.advance(time.Second)
	}
	return m
}

func (m *model) latest() answer { return m.current }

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
	m.record(now, next)
}

// record notes the versions that are new since an instant.
func (m *model) record(instant time.Time, next answer) {
	m.current = next
	newest := m.l.newestVersion("t")
	if !m.kind.iceberg() {
		m.logHorizon = later(m.logHorizon, instant.Add(-m.logRetention))
		for id := int64(len(m.versions)); id <= newest; id++ {
			m.versions = append(m.versions, modelVersion{next, id, instant})
		}
	} else if newest != m.newest() {
		m.versions = append(m.versions, modelVersion{next, newest, instant})
	}
}

func (m *model) newest() int64 {
	if len(m.versions) == 0 {
		return -1
	}
	return m.versions[len(m.versions)-1].id
}

func later(a, b time.Time) time.Time { return slices.MaxFunc([]time.Time{a, b}, time.Time.Compare) }

// promises reports whether a version must still read: it was the latest at some
// time since both horizons.
func (m *model) promises(version int) bool {
	return version == len(m.versions)-1 || m.versions[version+1].committed.After(later(m.fileHorizon, m.logHorizon))
}

func (v modelVersion) asOf() string { return fmt.Sprint("VERSION AS OF ", v.id) }

func (m *model) checkLatest(t *rapid.T) { m.check(t, "t", m.current, true) }

func (m *model) checkEveryVersion(t *rapid.T) {
	for version, held := range m.versions {
		m.check(t, "t "+held.asOf(), held.answer, m.promises(version))
		// The commits of one statement share a second, in which the last counts.
		if !m.l.clock.live && (version == len(m.versions)-1 || m.versions[version+1].committed.After(held.committed)) {
			m.check(t, "t TIMESTAMP AS OF '"+held.committed.Format(time.DateTime)+".5'", held.answer, m.promises(version))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(m.tags)) {
		m.check(t, "t VERSION AS OF '"+name+"'", m.tags[name].answer, true)
	}
}

// expiredClasses are the ways in which a version outside retention may refuse to be read.
var expiredClasses = []string{"VERSION_FILES_MISSING", "DELTA_VERSION_NOT_FOUND", "DELTA_TRUNCATED_TRANSACTION_LOG",
	"DELTA_TIMESTAMP_EARLIER_THAN_COMMIT_RETENTION", "ICEBERG_SNAPSHOT_NOT_FOUND"}

// check reports whether a source still reads, as it must if it is promised.
func (m *model) check(t *rapid.T, source string, held answer, promised bool) bool {
	got, err := m.l.try(t.Context(), "SELECT * FROM "+source)
	// Iceberg forgets a snapshot before its files go.
	if class := fault.ClassOf(err); !promised && slices.Contains(expiredClasses, class) && m.kind.iceberg() == strings.HasPrefix(class, "ICEBERG") {
		return false
	}
	if want := spellContents(held); err != nil || spellContents(got) != want {
		t.Fatalf("%s gave %v and\n%s\nwant\n%s", source, err, spellContents(got), want)
	}
	return true
}
