package executor

import (
	"os"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/storage/storagetest"
)

func TestCSVLoadsAlikeHoweverItWasSaved(t *testing.T) {
	const clean = "id,name,amount,day\n1,Zoë,1234.50,2024-01-15\n2,b,-7.25,2024-02-01\n"
	wide := []byte{0xff, 0xfe}
	for _, r := range clean {
		wide = append(wide, byte(r), 0)
	}
	l := newLake(t)
	for name, content := range map[string]string{
		"clean": clean, "utf16": string(wide), "bom": "\ufeff" + clean, "latin": strings.Replace(clean, "ë", "\xeb", 1),
		"cr": strings.ReplaceAll(clean, "\n", "\r"), "padded": strings.ReplaceAll(clean, ",", ", "),
		"titled":   "Sales,,,\n\n" + strings.ReplaceAll(clean, "\n", ",,\r\n,,,,,\r\n"),
		"declared": "sep=|\n" + strings.ReplaceAll(clean, ",", "|"),
		"german":   " ID ;Name;Amount;Day\n1;Zoë;1.234,50;15.01.2024\n2;b;-7,25;01.02.2024\n",
		"american": "id,name,amount,day\n1,Zoë,\"1,234.50\",1/15/2024\n2,b,-7.25,2/1/2024\n",
		"named":    "id\tname\tamount\tday\n1\tZoë\t1 234,50\t15-Jan-2024\n2\tb\t−7,25\tFeb 1, 2024\n",
	} {
		l.write(name+".csv", content)
		want := []string{"1 | Zoë | 1234.50 | 2024-01-15", "2 | b | -7.25 | 2024-02-01"}
		l.expect("SELECT * FROM csv.`"+l.path(name+".csv")+"`", want...)
		l.expect("CREATE TABLE "+name+" (id INT, name STRING, amount DECIMAL(9,2), day DATE); COPY INTO "+name+" FROM '"+l.path(name+".csv")+"'; SELECT * FROM "+name, want...)
	}
}

func TestDoubtfulFileStopsUntilAnOptionSettlesIt(t *testing.T) {
	for _, c := range []struct{ content, class, line, option, want string }{
		{"n,d\n1,01/02/2024\n", "AMBIGUOUS_FILE_VALUE", "line 2", "dateFormat = 'dd/MM/yyyy'", "1.000 | 2024-02-01"},
		{"n;d\n5;\n1.234;\n", "AMBIGUOUS_FILE_VALUE", "line 3", "decimalSeparator = ','", "1234.000 | NULL"},
		{"n,d\n007,\n", "AMBIGUOUS_FILE_VALUE", "line 2", "dropLeadingZeros = true", "7.000 | NULL"},
		{"n,d\n1,N/A\n", "MALFORMED_RECORD_IN_PARSING", "line 2", "nullValue = 'N/A'", "1.000 | NULL"},
		{"n,d\n1,\n2\n", "MALFORMED_RECORD_IN_PARSING", "line 3", "allowShortRows = true", "2.000 | NULL"},
		{"1,2024-01-02\n", "AMBIGUOUS_FILE_LAYOUT", "line 1", "header = false", "1.000 | 2024-01-02"},
		{"n,x\n1,2\n", "COPY_INTO_SCHEMA_MISMATCH", "line 1", "ignoreExtraColumns = true", "1.000 | NULL"},
	} {
		l := newLake(t)
		l.write("a.csv", c.content)
		load := "COPY INTO t FROM '" + l.path("a.csv") + "'"
		failure := l.fails("CREATE TABLE t (n DECIMAL(9,3), d DATE); "+load, c.class)
		if !strings.Contains(failure.Message, "a.csv, "+c.line) || !strings.Contains(failure.Next, strings.Fields(c.option)[0]) {
			t.Errorf("%q: the error lacks the place or the option: %v", c.content, &failure)
		}
		l.expect(load+" FORMAT_OPTIONS ("+c.option+"); SELECT * FROM t ORDER BY n DESC LIMIT 1", c.want)
	}
}

func TestFilesAreQueriedByGlobWithExactValues(t *testing.T) {
	l := newLake(t)
	l.write("in/y=1/a.json", `{"id":9007199254740993,"o":{"x":[0.10]}}`)
	l.write("in/y=2/b.json", "[\n{\"id\":2,\"s\":\"007\"}\n]")
	l.write("in/_SUCCESS", "x")
	for _, path := range []string{"in", "in/*/{a,b}.json", "in/**/*.json"} {
		l.expect("SELECT id, o.x, s, y FROM json.`"+l.path(path)+"`", "9007199254740993 | [0.10] | NULL | 1", "2 | NULL | 007 | 2")
	}
	l.write("sums.csv", "id,n\n1,5\n2,6\nTotal,11\n")
	l.run("SELECT * FROM csv.`" + l.path("sums.csv") + "`")
	l.expectNotice("line 4 looks like a row of totals")
	l.expectNotice(`because of "Total" on line 4`)
	l.write("hosts.csv", "ip,load\n192.168.100.200,1.250\n")
	l.expect("SELECT * FROM csv.`"+l.path("hosts.csv")+"`", "192.168.100.200 | 1.250")
	l.write("a.csv", "007,1\n")
	from := " FROM csv.`" + l.path("a.csv") + "` WITH "
	l.expect("SELECT f._c0"+from+"(header = false) f", "007")
	l.expect("SELECT count(*)"+from+"(header = false)", "1")
	l.fails("SELECT *"+from+"(heder = false)", "UNKNOWN_OPTION")
	l.fails("CREATE TABLE t AS SELECT 1 AS n; SELECT * FROM parquet.`"+l.path("t")+"`", "DELTA_INVALID_FORMAT")
}

func TestCopyIntoLoadsNoFileTwice(t *testing.T) {
	l := newLake(t)
	load := "COPY INTO t FROM '" + l.path("in") + "' PATTERN = '*.csv'"
	l.write("in/a.csv", "n\n1\n")
	l.run("CREATE TABLE t (n INT NOT NULL, s STRING)")
	l.reopen(Config{DryRun: true}, nil).expect(load, l.path("in/a.csv")+" | 1 | 4")
	l.expect(load, "1 | 1 | 1 | 0")
	l.write("in/a.csv", "n\n1\n")
	l.write("in/b.csv", "n,s\n2,x\n\n,y\n")
	if _, err := l.try(t.Context(), load); err == nil || !strings.Contains(err.Error(), "b.csv, line 4") {
		t.Errorf("want the bad row's place, got %v", err)
	}
	l.write("in/b.csv", "n,s\n2,x\n")
	l.expect("CHECKPOINT t; "+load, "1 | 1 | 1 | 1")
	l.write("in/b.csv", "n,s\n3,x\n")
	l.fails(load, "COPY_INTO_FILE_CHANGED")
	l.expect(load+" COPY_OPTIONS ('force' = 'true'); SELECT n FROM t ORDER BY n", "1", "1", "2", "3")

	l.write("in/c.csv", "n\n4\n")
	l.reopen(Config{}, func(inner storage.Store) storage.Store {
		store := storagetest.Wrap(inner)
		store.Inject(storagetest.Rule{Op: storagetest.PutIfAbsent, Nth: 1, Before: func() { l.run(load) }})
		return store
	}).fails(load, "DELTA_CONCURRENT_TRANSACTION")
	l.expect("SELECT count(*) FROM t WHERE n = 4", "1")
}

func TestExportsLoadBackIdentically(t *testing.T) {
	l := newLake(t)
	l.run(`SET TIME ZONE 'Europe/Paris'; CREATE TABLE t AS SELECT * FROM VALUES
		(-9223372036854775807, ' a;"b"\n', 1.234, double('NaN'), X'00ff', DATE'0001-01-01', TIMESTAMP'2024-10-27 01:30:00.000001Z', array(named_struct('x', X'01')), map(1, 'a')),
		(1, '', NULL, 1e300, X'', NULL, TIMESTAMP'2024-10-27 00:30:00Z', NULL, NULL) AS v(n, s, d, f, b, day, at, a, m)`)
	const rows = "SELECT *, CAST(at AS BIGINT) FROM "
	want := l.run(rows + "t").lines()
	for _, name := range []string{"a.csv", "a.csv.gz", "a.jsonl", "a.parquet"} {
		copied := strings.ReplaceAll(name, ".", "_")
		l.expect("COPY (SELECT * FROM t) TO '"+l.path(name)+"'; CREATE TABLE "+copied+" AS SELECT * FROM t LIMIT 0; COPY INTO "+copied+" FROM '"+l.path(name)+"'; "+rows+copied, want...)
	}
}

func TestCopyToNeverHarmsAFile(t *testing.T) {
	l := newLake(t)
	l.write("out/a.csv", "kept")
	l.run("CREATE TABLE t AS SELECT 1 AS n")
	l.must(os.Symlink(l.path("t/_delta_log"), l.path("link")))
	l.fails("COPY (SELECT 1) TO '"+l.path("out/a.csv")+"'", "PATH_ALREADY_EXISTS")
	l.fails("COPY (SELECT 1) TO '"+l.path("t/x/a.csv")+"'", "PATH_INSIDE_TABLE")
	l.fails("COPY (SELECT 1) TO '"+l.path("link/a.json")+"'", "PATH_INSIDE_TABLE")
	l.fails("COPY (SELECT 1 / (50000 - id) FROM range(50001)) TO '"+l.path("out/a.csv")+"' (OVERWRITE)", "DIVIDE_BY_ZERO")
	if content, err := os.ReadFile(l.path("out/a.csv")); err != nil || string(content) != "kept" || len(l.files("out")) != 1 {
		t.Errorf("the directory has %v, and the file %q, %v", l.files("out"), content, err)
	}
	l.expect("COPY (SELECT 1, 2) TO '"+l.path("out/a.csv")+"' (FORMAT csv, HEADER false, OVERWRITE)", l.path("out/a.csv")+" | 1 | 4")
}
