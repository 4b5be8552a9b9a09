package executor

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/lakesql/lakesql/internal/manual"
)

const (
	simulatedDays      = 90
	simulatedRetention = 7 * day
)

var simulatedTables = []string{"stream", "merged", "idle"}

// simulation is one lake under the seeded workload. Each row has an id and a
// number n, whose sums tell one version from another.
type simulation struct {
	*lake
	random *rand.Rand
	// rows maps each table's ids to their n, as the statements should have left them.
	rows map[string]map[int]int
	// versions are those that have yet to be read back, oldest first.
	versions map[string][]simulatedVersion
	read     int
	// live counts each table's files, and fileDays adds that up after every night.
	live, fileDays, rewritten map[string]int64
	// seen is the newest version of each table that has been accounted for.
	seen map[string]int64
}

type simulatedVersion struct {
	number     int64
	content    string
	superseded time.Time
}

// simulatedFigures describe one table at the end.
type simulatedFigures struct{ stored, files, fileDays, rewritten int64 }

func simulate(t *testing.T, readBack bool, night func(s *simulation, day int)) map[string]simulatedFigures {
	s := &simulation{
		// The number of threads may move the borders between files.
		lake: newLake(t).reopen(Config{Threads: 2}, nil), random: rand.New(rand.NewPCG(90, 1)), rows: map[string]map[int]int{},
		versions: map[string][]simulatedVersion{},
		live:     map[string]int64{}, fileDays: map[string]int64{}, rewritten: map[string]int64{}, seen: map[string]int64{},
	}
	start := s.clock.now()
	s.create()
	for today := 1; today <= simulatedDays; today++ {
		midnight := start.Add(time.Duration(today-1) * day)
		for quarter := range 4 {
			s.clock.set(midnight.Add(time.Duration(1+5*quarter) * time.Hour))
			s.insert("stream", 100)
		}
		s.merge()
		s.clock.set(midnight.Add(23 * time.Hour))
		night(s, today)
		for _, name := range simulatedTables {
			s.account(name)
			s.fileDays[name] += s.live[name]
			if readBack {
				s.readBack(name, today == simulatedDays)
			}
		}
	}
	if readBack && s.read < 5*simulatedDays {
		t.Errorf("only %d versions were read back", s.read)
	}
	figures := map[string]simulatedFigures{}
	for _, name := range simulatedTables {
		s.expect("SELECT count(*), sum(id), sum(n) FROM "+name, s.content(name))
		if files := s.run("DESCRIBE DETAIL " + name).column("numFiles")[0]; files != strconv.FormatInt(s.live[name], 10) {
			t.Errorf("%s has %s files, but its commits add up to %d", name, files, s.live[name])
		}
		own := simulatedFigures{s.storedBytes(name), s.live[name], s.fileDays[name], s.rewritten[name]}
		all := figures["all"]
		figures[name] = own
		figures["all"] = simulatedFigures{all.stored + own.stored, all.files + own.files, all.fileDays + own.fileDays, all.rewritten + own.rewritten}
	}
	return figures
}

func (s *simulation) create() {
	const definition = " (id BIGINT, n BIGINT, shard BIGINT, payload STRING) USING delta "
	const properties = "TBLPROPERTIES ('lakesql.predictiveOptimization.enabled' = 'true'"
	s.run("CREATE TABLE stream" + definition + properties + ");" +
		"CREATE TABLE merged" + definition + properties + ", 'delta.enableDeletionVectors' = 'true', 'delta.targetFileSize' = '32768');" +
		"CREATE TABLE idle" + definition + "PARTITIONED BY (shard) " + properties + ")")
	for _, name := range simulatedTables {
		s.rows[name] = map[int]int{}
	}
	for range 5 {
		s.insert("merged", 700)
		s.insert("idle", 400)
	}
}

// simulatedRows selects the rows of a range of ids, all with the same n.
func simulatedRows(first, end, n int) string {
	return fmt.Sprintf("SELECT id, CAST(%d AS BIGINT) AS n, id %% 4 AS shard, md5(CAST(id * %[1]d AS STRING)) AS payload FROM range(%d, %d)", n, first, end)
}

func (s *simulation) insert(name string, about int) {
	first, n := len(s.rows[name]), 1+s.random.IntN(1000)
	end := first + about*3/4 + s.random.IntN(about/2)
	s.run("INSERT INTO " + name + " " + simulatedRows(first, end, n))
	s.wrote(name, first, end, n)
}

// merge corrects a stretch of old rows and the newest ones, and adds more.
func (s *simulation) merge() {
	count, n := len(s.rows["merged"]), 1+s.random.IntN(1000)
	old, end := s.random.IntN(count-100), count+50+s.random.IntN(50)
	s.run("MERGE INTO merged t USING (" + simulatedRows(old, old+40, n) + " UNION ALL " + simulatedRows(count-20, end, n) + ") s ON t.id = s.id " +
		"WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *")
	for id := old; id < old+40; id++ {
		s.rows["merged"][id] = n
	}
	s.wrote("merged", count-20, end, n)
}

func (s *simulation) wrote(name string, first, end, n int) {
	for id := first; id < end; id++ {
		s.rows[name][id] = n
	}
	s.addVersion(name, s.content(name))
}

func (s *simulation) content(name string) string {
	var ids, ns int
	for id, n := range s.rows[name] {
		ids, ns = ids+id, ns+n
	}
	return fmt.Sprintf("%d | %d | %d", len(s.rows[name]), ids, ns)
}

func (s *simulation) addVersion(name, content string) {
	s.seen[name]++
	s.live[name] += int64(len(s.listed(name, "add")) - len(s.listed(name, "remove")))
	if versions := s.versions[name]; len(versions) > 0 {
		versions[len(versions)-1].superseded = s.clock.now()
	}
	s.versions[name] = append(s.versions[name], simulatedVersion{number: s.seen[name], content: content})
}

// account takes in the night's commits, which change no row. The bytes that they
// rewrote come from the log, so both policies are measured in the same way.
func (s *simulation) account(name string) {
	for s.exists(s.commitFile(name, s.seen[name]+1)) {
		s.addVersion(name, s.versions[name][len(s.versions[name])-1].content)
		for _, size := range s.listed(name, "remove") {
			s.rewritten[name] += size.Int()
		}
	}
}

// readBack reads each version after the last night that it spends inside the
// retention. Nothing deleted comes back, so it has then been readable throughout.
func (s *simulation) readBack(name string, all bool) {
	nextNight := s.clock.now().Add(day + time.Minute)
	for len(s.versions[name]) > 0 {
		version := s.versions[name][0]
		if !all && (version.superseded.IsZero() || version.superseded.Add(simulatedRetention).After(nextNight.Add(time.Minute))) {
			return
		}
		s.expect(fmt.Sprintf("SELECT count(*), sum(id), sum(n) FROM %s VERSION AS OF %d", name, version.number), version.content)
		s.versions[name], s.read = s.versions[name][1:], s.read+1
	}
}

func (s *simulation) commitFile(name string, version int64) string {
	return fmt.Sprintf("%s/_delta_log/%020d.json", name, version)
}

// listed returns the sizes of the files that a table's newest known commit adds or removes.
func (s *simulation) listed(name, kind string) []gjson.Result {
	commit, err := os.ReadFile(s.path(s.commitFile(name, s.seen[name])))
	s.must(err)
	return gjson.GetBytes(commit, "..#."+kind+".size").Array()
}

func (s *simulation) storedBytes(name string) (total int64) {
	for _, file := range s.files(name) {
		info, err := os.Stat(s.path(file))
		s.must(err)
		total += info.Size()
	}
	return total
}

func TestNinetyDaysOfMaintainAgainstASchedule(t *testing.T) {
	if testing.Short() {
		t.Skip("no sample of the days has the figures of all; -short=false runs it")
	}
	t.Parallel()
	neglected := simulate(t, false, func(*simulation, int) {})
	scheduled := simulate(t, false, func(s *simulation, today int) {
		for _, name := range simulatedTables {
			s.run("OPTIMIZE " + name)
			// The last falls on the last night, when it does the schedule most good.
			if (simulatedDays-today)%7 == 0 {
				s.run("VACUUM " + name)
			}
		}
	})
	maintained := simulate(t, true, func(s *simulation, _ int) { s.run("MAINTAIN") })

	atMost := func(what string, got, schedule int64, factor float64) {
		t.Helper()
		if float64(got) > factor*float64(schedule) {
			t.Errorf("%s: MAINTAIN has %d, over %.1f times the schedule's %d", what, got, factor, schedule)
		}
	}
	atMost("stored bytes", maintained["all"].stored, scheduled["all"].stored, 1)
	atMost("live files", maintained["all"].files, scheduled["all"].files, 1.2)
	atMost("live files over all nights", maintained["all"].fileDays, scheduled["all"].fileDays, 1.2)
	atMost("bytes of stream rewritten", maintained["stream"].rewritten, scheduled["stream"].rewritten, 0.5)
	atMost("bytes of merged rewritten", maintained["merged"].rewritten, scheduled["merged"].rewritten, 1)
	atMost("bytes of idle rewritten", maintained["idle"].rewritten, scheduled["idle"].rewritten, 1)

	rows := [][]string{{"Table", "Policy", "Stored", "Live files", "Mean live files", "Rewritten"}}
	mib := func(size int64) string { return fmt.Sprintf("%.2f MiB", float64(size)/(1<<20)) }
	for _, name := range []string{"stream", "merged", "idle", "all"} {
		for i, figures := range []simulatedFigures{neglected[name], scheduled[name], maintained[name]} {
			rows = append(rows, []string{
				name, []string{"none", "schedule", "MAINTAIN"}[i], mib(figures.stored), strconv.FormatInt(figures.files, 10),
				fmt.Sprintf("%.1f", float64(figures.fileDays)/simulatedDays), mib(figures.rewritten),
			})
		}
	}
	// Random file names move the sizes of checkpoints a little.
	manual.CheckFigures(t, "maintain.md", "simulation", rows, 0.1)
}
