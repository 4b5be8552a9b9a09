package executor

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
)

const (
	brokenRule      = "DELTA_VIOLATE_CONSTRAINT_WITH_VALUES"
	unsupportedRule = "DELTA_UNSUPPORTED_FEATURES_FOR_WRITE"
)

// ruledLake has an empty table t as another engine wrote it: a column n, and more fields.
func ruledLake(t *testing.T, fields, configuration string) *lake {
	t.Helper()
	l := newLake(t)
	schema, err := json.Marshal(`{"type":"struct","fields":[{"name":"n","type":"integer","nullable":true,"metadata":{}},` + fields + `]}`)
	l.must(err)
	l.write("t/_delta_log/00000000000000000000.json", `{"protocol":{"minReaderVersion":1,"minWriterVersion":7,"writerFeatures":`+
		`["invariants","checkConstraints","generatedColumns","identityColumns","allowColumnDefaults"]}}`+"\n"+
		`{"metaData":{"id":"t","format":{"provider":"parquet","options":{}},"schemaString":`+string(schema)+`,"partitionColumns":[],"configuration":{`+configuration+"}}}\n")
	return l
}

func fieldV(fieldType, metadata string) string {
	return `{"name":"v","type":` + fieldType + `,"nullable":true,"metadata":{` + metadata + `}}`
}

// rejects expects an error that mentions the text, and no trace in the table t.
func (l *lake) rejects(statement, class, text string) {
	l.t.Helper()
	before := l.files("t")
	if failure := l.fails(statement, class); !strings.Contains(failure.Message, text) {
		l.t.Errorf("%s: got %q, want it to mention %q", statement, failure.Message, text)
	}
	if after := l.files("t"); !slices.Equal(before, after) {
		l.t.Errorf("%s: got the files %q, want %q", statement, after, before)
	}
}

func TestConstraintsAndInvariantsMustBeTrue(t *testing.T) {
	l := ruledLake(t,
		fieldV(`{"type":"struct","fields":[{"name":"a","type":{"type":"array","elementType":"string","containsNull":true},"nullable":true,`+
			`"metadata":{"delta.invariants":"{\"expression\":{\"expression\":\"size(v.a) < 2\"}}"}}]}`, ""),
		`"delta.constraints.sane":"n >= - 1 and n <= 1.5e3 and v . a [ 0 ] != 'x' and date '2020-01-02' > date '2020-01-01'"`)
	l.run("INSERT INTO t VALUES (-1, struct(array('y')))")
	l.rejects("INSERT INTO t VALUES (1, struct(array('y'))), (-2, struct(array('y')))", brokenRule, "n = -2")
	l.rejects("INSERT INTO t VALUES (NULL, struct(array('y')))", brokenRule, "CHECK constraint sane")
	l.rejects("INSERT OVERWRITE t VALUES (1, struct(array('y', 'z')))", brokenRule, "invariant of column v.a")
	l.rejects("INSERT INTO t (n) VALUES (1)", brokenRule, "v = NULL")
	l.rejects("INSERT INTO t SELECT if(id = 20000, 2000, 1), struct(array('y')) FROM range(20001)", brokenRule, "n = 2000")
	l.expect("SELECT n FROM t", "-1")
}

func TestRulesThatCannotBeEvaluatedAreRefusedByName(t *testing.T) {
	for _, rule := range []struct{ metadata, configuration, named string }{
		{configuration: `"delta.constraints.odd":"exists(array(n), x -> x > 0)"`, named: "CHECK constraint odd"},
		{configuration: `"delta.constraints.blank":""`, named: "CHECK constraint blank"},
		{configuration: `"delta.constraints.number":"n"`, named: "CHECK constraint number"},
		{metadata: `"delta.invariants":"n > 0"`, named: "invariant of column v"},
		{metadata: `"delta.generationExpression":"my_function(n)"`, named: "my_function"},
		{metadata: `"delta.generationExpression":"v + 1"`, named: "generation expression of column v"},
		{metadata: `"CURRENT_DEFAULT":"n"`, named: "default of column v"},
		{metadata: `"delta.identity.start":1,"delta.identity.step":0`, named: "identity of column v"},
		{metadata: `"delta.identity.start":1,"delta.identity.step":1,"delta.identity.highWaterMark":"7"`, named: "identity of column v"},
	} {
		ruledLake(t, fieldV(`"long"`, rule.metadata), rule.configuration).rejects("INSERT INTO t (n) VALUES (1)", unsupportedRule, rule.named)
	}
}

func TestGeneratedColumnsAreComputedOrChecked(t *testing.T) {
	l := newLake(t)
	l.run(`CREATE TABLE t (h STRING GENERATED ALWAYS AS (date_format(ts, 'yyyy-MM-dd-HH')), ts TIMESTAMP, s STRING,
		initial STRING GENERATED ALWAYS AS (substring(s, 1, 1))) PARTITIONED BY (h, initial);
		INSERT INTO t (ts, s) VALUES ('2024-03-05 17:08:09', 'ab'), (NULL, '');
		INSERT INTO t VALUES ('2024-03-06-01', '2024-03-06 01:00:00', 'cd', DEFAULT), (DEFAULT, '2024-03-07 02:00:00', 'ef', 'e')`)
	l.expect("SELECT concat(coalesce(h, '-'), '/', coalesce(initial, '-')) FROM t ORDER BY s", "-/-", "2024-03-05-17/a", "2024-03-06-01/c", "2024-03-07-02/e")
	l.rejects("INSERT INTO t (s, initial) VALUES ('ab', 'b')", brokenRule, "generation expression of column initial")
	l.rejects("INSERT INTO t (s, initial) VALUES ('ab', NULL)", brokenRule, "initial = NULL")
	l.rejects("INSERT INTO t PARTITION (initial = 'z') (s) VALUES ('ab')", brokenRule, "initial = z")

	l = ruledLake(t, fieldV(`"integer"`, `"delta.generationExpression":"n * 2"`), "")
	l.rejects("INSERT INTO t (n) VALUES (2147483647)", "ARITHMETIC_OVERFLOW", "generation expression of column v (n * 2)")
}

func TestDefaultsFillWhatIsLeftOut(t *testing.T) {
	l := newLake(t)
	l.run(`CREATE TABLE t (n INT, s STRING DEFAULT 'it\'s' /* joined */ || "!" NOT NULL, d DATE COMMENT 'when' DEFAULT DATE'2020-01-02', x INT DEFAULT -(- 1));
		INSERT INTO t (n) VALUES (1);
		INSERT INTO t VALUES (2, DEFAULT, '2021-01-01', NULL), (3, 'given', default, DEFAULT), (DEFAULT, 'last', NULL, 5)`)
	l.expect("SELECT CAST(struct(n, s, d, x) AS STRING) FROM t ORDER BY n NULLS LAST",
		"{1, it's!, 2020-01-02, 1}", "{2, it's!, 2021-01-01, null}", "{3, given, 2020-01-02, 1}", "{null, last, null, 5}")
	l.rejects("INSERT INTO t (s) VALUES (NULL)", "DELTA_NOT_NULL_CONSTRAINT_VIOLATED", "s")
}

func TestIdentityColumnsGoOnFromTheCommittedMark(t *testing.T) {
	l := newLake(t)
	l.run(`CREATE TABLE t (id BIGINT GENERATED ALWAYS AS IDENTITY (START WITH 5 INCREMENT BY -2), loose BIGINT GENERATED BY DEFAULT AS IDENTITY, n INT);
		INSERT INTO t (n) VALUES (1), (2); INSERT INTO t VALUES (DEFAULT, 70, 3), (DEFAULT, DEFAULT, 4)`)
	l.expect("SELECT CAST(struct(id, loose) AS STRING) FROM t ORDER BY n", "{5, 1}", "{3, 2}", "{1, 70}", "{-1, 3}")
	l.rejects("INSERT INTO t (id) VALUES (7)", "DELTA_IDENTITY_COLUMNS_EXPLICIT_INSERT_NOT_SUPPORTED", "id")
	l.run("INSERT OVERWRITE t (n) SELECT id FROM range(20000)")
	l.expect("SELECT CAST(struct(count(DISTINCT loose), min(loose), max(loose)) AS STRING) FROM t", "{20000, 4, 20003}")
	l.expect("SELECT min(id) FROM t", "-40001")
}

func TestIdentityValuesLieOnTheSequencePastTheMark(t *testing.T) {
	const most, least = "9223372036854775807", "-9223372036854775808"
	for _, c := range []struct{ start, step, mark, next string }{
		{"1", "10", "25", "31"}, {"1", "10", "21", "31"}, {"100", "10", "3", "100"}, {"0", "-3", "-4", "-6"}, {"0", "-3", "9", "0"},
		{least, "2", "9223372036854775804", "9223372036854775806"}, {"1", "1", most, ""}, {"0", "-1", least, ""},
	} {
		l := ruledLake(t, fieldV(`"long"`, fmt.Sprintf(`"delta.identity.start":%s,"delta.identity.step":%s,"delta.identity.highWaterMark":%s`, c.start, c.step, c.mark)), "")
		if c.next == "" {
			l.rejects("INSERT INTO t (n) VALUES (1)", "ARITHMETIC_OVERFLOW", "identity column v")
		} else {
			l.expect("INSERT INTO t (n) VALUES (1); SELECT v FROM t", c.next)
		}
	}
	l := newLake(t)
	l.run("CREATE TABLE t (n INT, v BIGINT GENERATED ALWAYS AS IDENTITY (START WITH " + most + "))")
	l.rejects("INSERT INTO t (n) VALUES (1), (2)", "ARITHMETIC_OVERFLOW", "identity column v")
}

func TestRacingInsertsNeverShareAnIdentityValue(t *testing.T) {
	l := newLake(t)
	l.run("CREATE TABLE t (id BIGINT GENERATED ALWAYS AS IDENTITY, n INT)")
	rival := sync.OnceFunc(func() { l.run("INSERT INTO t (n) VALUES (1)") })
	loser := l.reopen(Config{}, func(store storage.Store) storage.Store { return overtakenStore{store, rival} })
	if _, err := loser.try(t.Context(), "INSERT INTO t (n) VALUES (2)"); err == nil || fault.From(err).Kind != fault.Conflict {
		t.Fatalf("got %v, want a conflict", err)
	}
	l.expect("INSERT INTO t (n) VALUES (2); SELECT id FROM t ORDER BY n", "1", "2")
}

func TestLengthsInsideNestedTypesAreKept(t *testing.T) {
	written := ruledLake(t, fieldV(
		`{"type":"map","keyType":"string","valueContainsNull":true,"valueType":{"type":"struct","fields":[`+
			`{"name":"z","type":"decimal(3,1)","nullable":true,"metadata":{}},`+
			`{"name":"y","type":{"type":"array","elementType":"string","containsNull":true},"nullable":true,"metadata":{}}]}}`,
		`"__CHAR_VARCHAR_TYPE_STRING":"map<char(2),struct<z:decimal(3,1),y:array<varchar(1)>>>"`), "")
	created := newLake(t)
	created.run("CREATE TABLE t (n INT, v MAP<CHAR(2), STRUCT<z: DECIMAL(3,1), y: ARRAY<VARCHAR(1)>>>)")
	for _, l := range []*lake{written, created} {
		l.expect("INSERT INTO t VALUES (1, map('k', struct(1, array('é')))); SELECT CAST(v AS STRING) FROM t", "{k  -> {1.0, [é]}}")
		l.rejects("INSERT INTO t VALUES (1, map('key', struct(1, array('a'))))", "DELTA_EXCEED_CHAR_VARCHAR_LIMIT", "at most 2")
		l.rejects("INSERT INTO t VALUES (1, map('k', struct(1, array('ab'))))", "DELTA_EXCEED_CHAR_VARCHAR_LIMIT", "at most 1")
	}
}

func TestCreateTableRefusesRulesThatCannotBeFollowed(t *testing.T) {
	l := newLake(t)
	for column, class := range map[string]string{
		"INT GENERATED ALWAYS AS IDENTITY)":                       "DELTA_IDENTITY_COLUMNS_UNSUPPORTED_DATA_TYPE",
		"BIGINT GENERATED ALWAYS AS IDENTITY (INCREMENT BY 0))":   "IDENTITY_COLUMNS_ILLEGAL_STEP",
		"BIGINT GENERATED ALWAYS AS IDENTITY) PARTITIONED BY (V)": "DELTA_IDENTITY_COLUMNS_PARTITION_NOT_SUPPORTED",
		"BIGINT GENERATED ALWAYS AS (n + 1))":                     "DELTA_GENERATED_COLUMNS_EXPR_TYPE_MISMATCH",
		"INT GENERATED ALWAYS AS (v + 1))":                        "DELTA_INVALID_GENERATED_COLUMN_REFERENCES",
		"DOUBLE GENERATED ALWAYS AS (rand()))":                    "DELTA_NON_DETERMINISTIC_EXPRESSION_IN_GENERATED_COLUMN",
		"DATE GENERATED ALWAYS AS (current_date))":                "DELTA_NON_DETERMINISTIC_EXPRESSION_IN_GENERATED_COLUMN",
		"INT DEFAULT n)":                         "UNRESOLVED_COLUMN",
		"DOUBLE DEFAULT rand())":                 "INVALID_DEFAULT_VALUE.NOT_CONSTANT",
		"VARCHAR(1) DEFAULT 'ab')":               "DELTA_EXCEED_CHAR_VARCHAR_LIMIT",
		"INT DEFAULT 1 GENERATED ALWAYS AS (n))": "DUPLICATE_CLAUSES",
	} {
		l.fails("CREATE TABLE t (n INT, v "+column, class)
	}
	if l.exists("t") {
		t.Error("a refused table was created")
	}
}

func TestInsertFromRangeReportsItsProgress(t *testing.T) {
	var last Progress
	l := newLake(t).reopen(Config{Progress: func(progress Progress) { last = progress }}, nil)
	l.run("CREATE TABLE t AS SELECT id + 1 AS n FROM range(20000)")
	if last.Done != 20000 || last.Total != 20000 || !last.Finished {
		t.Errorf("got %+v", last)
	}
}
