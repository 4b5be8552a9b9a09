package executor

import (
	"archive/tar"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// corpusTable is what the corpus says that a correct reader returns.
type corpusTable struct {
	Error                string
	Version, Files, Rows int64
	Columns              []string
	Nulls, Distinct      map[string]int64
	Sums                 map[string]string
	MinMax               map[string][2]string
	History              map[string]int64
}

// refusalClasses are the only right ways to fail on a table that must be refused.
var refusalClasses = []string{
	"DELTA_MISSING_DELTA_TABLE", "DELTA_INVALID_PROTOCOL_VERSION", "DELTA_STATE_RECOVER_ERROR", "DELTA_VERSIONS_NOT_CONTIGUOUS",
	"DELTA_LOG_FILE_DAMAGED",
}

func TestCorpusReadsAsExpected(t *testing.T) {
	forEachCorpusTable(t, func(l *lake, name string, want corpusTable) {
		if want.Error != "" {
			if _, err := l.try(l.t.Context(), "SELECT * FROM "+name); !slices.Contains(refusalClasses, fault.ClassOf(err)) {
				l.t.Fatalf("want a refusal since %s, got: %v", want.Error, err)
			}
			return
		}
		checkCorpusRows(l, name, want)
		l.expectCell("DESCRIBE HISTORY "+name+" LIMIT 1", "version", want.Version)
		l.expectCell("DESCRIBE DETAIL "+name, "numFiles", want.Files)
		for version, rows := range want.History {
			l.expect("SELECT count(*) FROM "+name+" VERSION AS OF "+version, strconv.FormatInt(rows, 10))
		}
	})
}

// unwritableCorpusTables lists the tables that read but may not be maintained,
// each with the writer feature that its refusal must name.
var unwritableCorpusTables = map[string]string{
	"collations-table":             "collations", // statistics would have to follow each column's collation
	"table_with_liquid_clustering": "liquid",     // a preview of clustering that the protocol does not define
}

func TestCorpusReadsAsExpectedAfterMaintenance(t *testing.T) {
	forEachCorpusTable(t, func(l *lake, name string, want corpusTable) {
		directory := path.Base(l.t.Name())
		feature := unwritableCorpusTables[directory]
		l.run(disableCheckSQL)
		for _, sql := range []string{"OPTIMIZE " + name, l.clusteringStatement(name), "CHECKPOINT " + name, "VACUUM " + name + " RETAIN 0 HOURS"} {
			before := l.files(directory)
			_, err := l.try(l.t.Context(), sql)
			expected := err == nil
			if class := fault.ClassOf(err); want.Error != "" {
				expected = slices.Contains(refusalClasses, class)
			} else if feature != "" {
				expected = class == "DELTA_UNSUPPORTED_FEATURES_FOR_WRITE" && strings.HasSuffix(fault.From(err).Message, feature)
			}
			if !expected || err != nil && !slices.Equal(before, l.files(directory)) {
				l.t.Errorf("%s gave %v, and left %d of %d files", sql, err, len(l.files(directory)), len(before))
			}
			if want.Error == "" {
				checkCorpusRows(l, name, want)
			}
		}
	})
}

// clusteringStatement reorders a table by its clustering columns, or else by the
// first two that ZORDER takes. With none, VORDER at least rewrites it.
func (l *lake) clusteringStatement(name string) string {
	takes := func(clause string) bool {
		_, err := l.try(l.t.Context(), "OPTIMIZE "+name+clause+" DRY RUN")
		return err == nil
	}
	if takes(" FULL") {
		return "OPTIMIZE " + name + " FULL"
	}
	all, _ := l.try(l.t.Context(), "SELECT * FROM "+name+" LIMIT 0") // the statement will meet any error again
	var keys []string
	for _, column := range all.columns {
		if key := table.QuoteName(column); len(keys) < 2 && takes(" ZORDER BY ("+key+")") {
			keys = append(keys, key)
		}
	}
	if len(keys) == 0 {
		return "OPTIMIZE " + name + " VORDER"
	}
	return "OPTIMIZE " + name + " ZORDER BY (" + strings.Join(keys, ", ") + ")"
}

func (l *lake) expectCell(script, column string, want int64) {
	l.t.Helper()
	if got := l.run(script).column(column); !slices.Equal(got, []string{strconv.FormatInt(want, 10)}) {
		l.t.Errorf("%s: %s is %v, want %d", script, column, got, want)
	}
}

func checkCorpusRows(l *lake, name string, want corpusTable) {
	l.t.Helper()
	all := l.run("SELECT * FROM " + name)
	if diff := cmp.Diff(want.Columns, all.columns); diff != "" || int64(len(all.rows)) != want.Rows {
		l.t.Errorf("got %d rows, want %d; columns (-want +got):\n%s", len(all.rows), want.Rows, diff)
	}
	l.expect("SELECT count(*) FROM "+name, strconv.FormatInt(want.Rows, 10))
	query := func(format, column string) string {
		return fmt.Sprintf("SELECT "+format+" FROM %[2]s", table.QuoteName(column), name)
	}
	for column, nulls := range want.Nulls {
		l.expect(query("count(*) - count(%[1]s)", column), strconv.FormatInt(nulls, 10))
		// The same again through a filter, so that statistics get a say.
		l.expect(query("count(*)", column)+" WHERE "+table.QuoteName(column)+" IS NULL", strconv.FormatInt(nulls, 10))
	}
	for column, sum := range want.Sums {
		l.expect(query("sum(CAST(%[1]s AS DECIMAL(28, 0)))", column), sum)
	}
	for column, distinct := range want.Distinct {
		l.expect(query("count(DISTINCT %[1]s)", column), strconv.FormatInt(distinct, 10))
	}
	for column, bounds := range want.MinMax {
		got := l.run(query("min(%[1]s), max(%[1]s), typeof(min(%[1]s))", column)).rows[0]
		for i, bound := range bounds {
			if strings.HasPrefix(got[2], "timestamp") {
				bound = strings.TrimSuffix(strings.TrimRight(bound, "0"), ".")
			}
			if got[i] != bound {
				l.t.Errorf("%s: got the bound %q, want %q", column, got[i], bound)
			}
		}
	}
}

// forEachCorpusTable runs check on a fresh copy of each public table in the
// folder that LAKESQL_CORPUS names.
func forEachCorpusTable(t *testing.T, check func(l *lake, name string, want corpusTable)) {
	folder := os.Getenv("LAKESQL_CORPUS")
	if folder == "" {
		t.Skip("set LAKESQL_CORPUS to a folder with delta.tar.gz and expected.json")
	}
	corpus := newLake(t)
	text, err := os.ReadFile(filepath.Join(folder, "expected.json"))
	corpus.must(err)
	var expected map[string]corpusTable
	corpus.must(json.Unmarshal(text, &expected))
	if len(expected) == 0 {
		t.Fatal("the corpus lists no tables")
	}
	unpack(corpus, filepath.Join(folder, "delta.tar.gz"))
	for _, name := range slices.Sorted(maps.Keys(expected)) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			l := (&lake{t: t, dir: corpus.dir, clock: &fakeClock{}})
			l.clock.set(corpus.clock.now().Add(day))
			check(l.reopen(Config{}, nil), table.QuoteName(name), expected[name])
		})
	}
}

func unpack(l *lake, archive string) {
	file, err := os.Open(archive)
	l.must(err)
	defer func() { l.must(file.Close()) }()
	unzipped, err := gzip.NewReader(file)
	l.must(err)
	for reader := tar.NewReader(unzipped); ; {
		header, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return
		}
		l.must(err)
		if !filepath.IsLocal(header.Name) {
			l.t.Fatalf("the archive holds the path %q", header.Name)
		}
		if header.Typeflag == tar.TypeDir {
			l.must(os.MkdirAll(l.path(header.Name), 0o777))
			continue
		}
		content, err := io.ReadAll(reader)
		l.must(err)
		l.write(header.Name, string(content))
	}
}
