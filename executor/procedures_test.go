package executor

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/apache/iceberg-go"
	icetable "github.com/apache/iceberg-go/table"
)

const (
	rewriteData      = "rewrite_data_files"
	rewriteManifests = "rewrite_manifests"
	rewriteDeletes   = "rewrite_position_delete_files"
	allFiles         = "options => map('rewrite-all', 'true')"
	formatThree      = "'format-version' = '3'"
)

func callOnT(procedure string, arguments ...string) string {
	return "CALL system." + procedure + "(" + strings.Join(slices.DeleteFunc(append([]string{"'t'"}, arguments...), func(s string) bool { return s == "" }), ", ") + ")"
}

// callOptions takes pairs as key=value.
func callOptions(pairs ...string) string {
	return "options => map('" + strings.ReplaceAll(strings.Join(pairs, "', '"), "=", "', '") + "')"
}

// counts spells the row of a procedure without its sizes, which differ between writers.
func (a answer) counts() string {
	var cells []string
	for i, name := range a.columns {
		if !strings.Contains(name, "bytes") {
			cells = append(cells, a.rows[0][i])
		}
	}
	return strings.Join(cells, " ")
}

func (l *lake) expectCounts(script, want string) {
	l.t.Helper()
	if got := l.run(script).counts(); got != want {
		l.t.Errorf("%s\ngave %s, want %s", script, got, want)
	}
}

// appendTens adds to t a file of ten ids, from a first on, for each letter, which is its partition.
func (l *lake) appendTens(first int, partitions string) {
	for i, p := range partitions {
		l.run(fmt.Sprintf("INSERT INTO t SELECT id, concat('v', id %% 3), '%c' FROM range(%d, %d)", p, first+10*i, first+10*i+10))
	}
}

func partitionedIceberg(t *testing.T, properties, partitions string) (*lake, iceRival) {
	l, rival := newRivalledLake(t)
	l.run("CREATE TABLE t (id BIGINT, v STRING, p STRING) USING iceberg PARTITIONED BY (p) TBLPROPERTIES ('owner' = 'me'" + strings.TrimSuffix(", "+properties, ", ") + ")")
	l.appendTens(0, partitions)
	return l, rival
}

// thinnedIceberg has three rows deleted from its first file, and one from each of five others.
func thinnedIceberg(t *testing.T, format string) (*lake, iceRival) {
	l, rival := partitionedIceberg(t, marksDelete+", 'format-version' = '"+format+"'", "aaaaab")
	l.run("DELETE FROM t WHERE id % 10 = 5; DELETE FROM t WHERE id < 2")
	return l, rival
}

func evolvedIceberg(t *testing.T) (*lake, iceRival) {
	l, rival := partitionedIceberg(t, "", "aaaa")
	l.appendTens(50, "b")
	rival.commit(func(transaction *icetable.Transaction) error {
		return transaction.UpdateSpec(true).RemoveField("p").AddIdentity("v").Commit()
	})
	rival.commit(func(transaction *icetable.Transaction) error {
		order, err := icetable.NewSortOrder(1, []icetable.SortField{
			{SourceIDs: []int{1}, Transform: iceberg.TruncateTransform{Width: 20}, Direction: icetable.SortDESC, NullOrder: icetable.NullsLast},
			{SourceIDs: []int{1}, Transform: iceberg.IdentityTransform{}, Direction: icetable.SortASC, NullOrder: icetable.NullsFirst},
		})
		if err != nil {
			return err
		}
		return transaction.ReplaceSortOrder(order)
	})
	l.appendTens(60, "cc")
	return l, rival
}

// The counts are those of Spark 4.1 with Iceberg 1.12, on tables made by the same statements.
func TestProceduresCountAsSparkDoes(t *testing.T) {
	type outcome struct{ procedure, arguments, counts string }
	for name, c := range map[string]struct {
		build    func(*testing.T) (*lake, iceRival)
		outcomes []outcome
	}{
		"small files": {func(t *testing.T) (*lake, iceRival) { return partitionedIceberg(t, "", "aaaaabbc") }, []outcome{
			{rewriteData, "", "5 1 0 0"},
			{rewriteData, allFiles, "8 3 0 0"},
			{rewriteData, callOptions("min-input-files=2"), "7 2 0 0"},
			{rewriteData, callOptions("min-input-files=1"), "7 2 0 0"},
			{rewriteData, allFiles + ", where => 'id >= 35 AND id < 55'", "3 2 0 0"},
			{rewriteData, callOptions("rewrite-all=true", "max-files-to-rewrite=3") + `, where => "p = 'a'"`, "3 1 0 0"},
			{rewriteData, callOptions("min-input-files=2", "max-file-group-input-files=2"), "6 3 0 0"},
			{rewriteData, callOptions("min-file-size-bytes=0"), "0 0 0 0"},
			{rewriteData, "sort_order => 'v DESC NULLS LAST, bucket(4, id)'", "5 1 0 0"},
			{rewriteData, "sort_order => 'zorder(id, v, p)'", "5 1 0 0"},
			{rewriteManifests, "", "8 1"},
			{rewriteDeletes, "", "0 0"},
		}},
		"position deletes": {func(t *testing.T) (*lake, iceRival) { return thinnedIceberg(t, "2") }, []outcome{
			{rewriteData, "", "5 1 0 0"},
			{rewriteData, callOptions("min-file-size-bytes=0"), "1 1 0 0"},
			{rewriteData, callOptions("min-file-size-bytes=0", "delete-file-threshold=1"), "6 2 0 0"},
			{rewriteData, callOptions("remove-dangling-deletes=true"), "5 1 0 5"},
			{rewriteDeletes, "", "5 5"},
			{rewriteDeletes, allFiles, "6 6"},
			{rewriteDeletes, allFiles + `, where => "p = 'b'"`, "1 1"},
			{rewriteDeletes, allFiles + ", where => 'id = 1'", "6 6"},
		}},
		"deletion vectors": {func(t *testing.T) (*lake, iceRival) { return thinnedIceberg(t, "3") }, []outcome{
			{rewriteData, "", "5 1 0 5"},
			{rewriteDeletes, allFiles, "0 0"},
		}},
		"upgraded": {func(t *testing.T) (*lake, iceRival) {
			l, rival := thinnedIceberg(t, "2")
			l.run("ALTER TABLE t SET TBLPROPERTIES (" + formatThree + "); DELETE FROM t WHERE id = 11")
			return l, rival
		}, []outcome{
			{rewriteDeletes, "", "5 5"},
			{rewriteDeletes, allFiles, "6 6"},
			{rewriteDeletes, callOptions("min-input-files=6"), "0 0"},
		}},
		"evolved": {evolvedIceberg, []outcome{
			{rewriteData, "", "5 3 0 0"},
			{rewriteData, allFiles, "11 6 0 0"},
			{rewriteData, "strategy => 'sort'", "5 3 0 0"},
			{rewriteData, "sort_order => 'zorder(id, p)'", "5 3 0 0"},
			{rewriteManifests, "", "2 1"},
		}},
	} {
		t.Run(name, func(t *testing.T) {
			l, rival := c.build(t)
			l.run("ALTER TABLE t CREATE TAG base")
			rows := l.contents("t")
			for _, o := range c.outcomes {
				before := rival.version()
				preview := l.run(callOnT(o.procedure, o.arguments, "dry_run => true")).counts()
				if o.arguments == "" {
					l.run("EXPLAIN " + callOnT(o.procedure))
					l.reopen(Config{DryRun: true}, nil).expectCounts(callOnT(o.procedure), preview)
				}
				if rival.version() != before {
					t.Errorf("%v: a preview made a commit", o)
				}
				// How many partitions moved rows fall in is not known beforehand.
				if preview != o.counts && (name != "evolved" || preview[:2] != o.counts[:2]) {
					t.Errorf("%v: the dry run gave %s", o, preview)
				}
				l.expectCounts(callOnT(o.procedure, o.arguments), o.counts)
				if commits, idle := rival.version()-before, o.counts[0] == '0'; commits > 1 || (commits == 0) != idle || l.contents("t") != rows {
					t.Errorf("%v: %d commits left\n%s", o, commits, l.contents("t"))
				}
				l.run("RESTORE TABLE t TO VERSION AS OF 'base'")
			}
		})
	}
}

func TestProceduresRefuseWhatTheyCannotHonour(t *testing.T) {
	l, _ := partitionedIceberg(t, "", "aa")
	const invalid, unsupported = "INVALID_PARAMETER_VALUE", "UNSUPPORTED_FEATURE.PROCEDURE_OPTION"
	for _, c := range []struct{ procedure, arguments, class, text string }{
		{rewriteData, "strategy => 'zorder'", invalid, "no strategy 'zorder'"},
		{rewriteData, "'binpack', 'id'", invalid, "takes no sort_order"},
		{rewriteData, "'sort'", invalid, "no sort order of its own"},
		{rewriteData, "sort_order => 'idd'", "UNRESOLVED_COLUMN", "no column idd"},
		{rewriteData, "sort_order => ''", "PARSE_SYNTAX_ERROR", "in sort_order"},
		{rewriteData, "sort_order => 'id + 1'", "PARSE_SYNTAX_ERROR", "a key must be a column"},
		{rewriteData, "sort_order => 'zorder(id), v'", "PARSE_SYNTAX_ERROR", "no other key"},
		{rewriteData, "sort_order => 'zorder(1)'", "PARSE_SYNTAX_ERROR", "names of columns"},
		{rewriteData, "sort_order => 'bucket(id)'", "PARSE_SYNTAX_ERROR", "positive whole number"},
		{rewriteData, "sort_order => 'days(v)'", invalid, "the type of v is string"},
		{rewriteData, "sort_order => 'zorder(p)'", "DELTA_ZORDERING_ON_PARTITION_COLUMN", "partition column"},
		{rewriteData, "where => 'id ='", "PARSE_SYNTAX_ERROR", "in where"},
		{rewriteData, callOptions("rewrite_all=true"), invalid, "no option 'rewrite_all'"},
		{rewriteData, callOptions("rewrite-all=yes"), invalid, "rewrite-all cannot be 'yes'"},
		{rewriteData, callOptions("min-input-files=0"), invalid, "min-input-files"},
		{rewriteData, callOptions("delete-ratio-threshold=NaN"), invalid, "delete-ratio-threshold"},
		{rewriteData, callOptions("target-file-size-bytes=10", "min-file-size-bytes=10"), invalid, "min-file-size-bytes is 10"},
		{rewriteData, callOptions("output-spec-id=4294967296"), invalid, "no partition spec"},
		{rewriteData, callOptions("compression-factor=1.0"), invalid, "binpack has no option"},
		{rewriteData, callOptions("use-starting-sequence-number=false"), unsupported, "use-starting-sequence-number"},
		{rewriteData, "sort_order => 'id', " + callOptions("compression-factor=2"), unsupported, "compression-factor"},
		{rewriteData, "sort_order => 'zorder(id)', " + callOptions("max-output-size=8"), unsupported, "max-output-size"},
		{rewriteDeletes, callOptions("delete-file-threshold=1"), invalid, "no option 'delete-file-threshold'"},
		{rewriteManifests, "spec_id => 1", invalid, "no partition spec 1"},
		{rewriteManifests, "sort_by => array('id')", invalid, "not a field"},
		{"rollback_to_snapshot", "12", "ICEBERG_SNAPSHOT_NOT_FOUND", "no snapshot 12"},
		{"register_table", "'v1.metadata.json'", "TABLE_OR_VIEW_ALREADY_EXISTS", "already exists"},
	} {
		l.rejects(callOnT(c.procedure, c.arguments), c.class, c.text)
	}
	l.run("CREATE TABLE d (id INT)")
	for _, statement := range []string{"REWRITE_MANIFESTS d", "CALL system.rewrite_data_files('d')", "CALL system.rewrite_position_delete_files('d')", "CALL system.rollback_to_snapshot('d', 0)"} {
		l.fails(statement, "TABLE_FORMAT_MISMATCH")
	}
}

func TestShortNamesCompactFilesAndManifests(t *testing.T) {
	l, rival := partitionedIceberg(t, "", "aabb")
	l.expect("REWRITE_MANIFESTS t DRY RUN", "4 | 1")
	l.expect("REWRITE_MANIFESTS t", "4 | 1")
	l.expect("REWRITE_MANIFESTS t", "0 | 0")
	l.expectCell("COMPACT t WHERE p = 'a'", "files_after", 3)
	l.expectCell("REWRITE_DATA_FILES t", "files_after", 2)
	rival.expectSummary("replace", "total-records=40")
}

func TestRewriteManifestsKeepsSequenceNumbersAndSortsByPartition(t *testing.T) {
	l, rival := partitionedIceberg(t, marksDelete, "baba")
	l.run("DELETE FROM t WHERE id = 1; DELETE FROM t WHERE id = 11")
	l.appendTens(40, "a")
	rows := l.contents("t")
	l.expect(callOnT(rewriteManifests), "7 | 2")
	rival.expectSummary("replace", "manifests-created=2", "manifests-replaced=7", "total-records=50", "total-delete-files=2")
	var got []string
	for _, entry := range slices.Concat(rival.live(iceberg.ManifestContentData), rival.live(iceberg.ManifestContentDeletes)) {
		got = append(got, fmt.Sprint(entry.DataFile().Partition()[1000], entry.SequenceNum()))
	}
	if want := "a2 a4 a7 b1 b3 a6 b5"; strings.Join(got, " ") != want || l.contents("t") != rows {
		t.Errorf("the entries are %q, want %s, and the rows\n%s", got, want, l.contents("t"))
	}
	l.run("ALTER TABLE t SET TBLPROPERTIES ('commit.manifest.target-size-bytes' = '1')")
	l.expect(callOnT(rewriteManifests), "2 | 7")
}

func TestRewritePositionDeletesDropsTheRowsOfDeadFiles(t *testing.T) {
	for property, files := range map[string]int{"'write.delete.granularity' = 'file'": 2, "'write.delete.granularity' = 'partition'": 1, formatThree: 2} {
		l, rival := icebergWith(t, "", "1,2", "11,12", "21,22")
		rival.deleteFirstRows("1, 11")
		rival.deleteFirstRows("12, 21")
		l.run(callOnT(rewriteData, allFiles, "where => 'id < 10'") + "; ALTER TABLE t SET TBLPROPERTIES (" + property + ")")
		l.expectCounts(callOnT(rewriteDeletes, allFiles), fmt.Sprint("2 ", files))
		l.expectIDs("2,12,22")
		rival.expectFiles(3, files)
		rival.expectSummary("replace", "total-position-deletes=2")
		rows, err := rival.load().Scan().ToArrowTable(t.Context())
		if l.must(err); rows.NumRows() != 3 {
			t.Errorf("%s: another reader finds %d rows", property, rows.NumRows())
		}
	}
}

func TestANewVectorTakesInTheDeleteFilesThatStay(t *testing.T) {
	for options, commits := range map[string]int{"max-files-to-rewrite=1": 1, "partial-progress.enabled=true": 2} {
		l, rival := icebergWith(t, marksDelete, "1,2,3", "11,12")
		l.run("DELETE FROM t WHERE id = 2")
		rival.deleteFirstRows("1, 11")
		l.run("ALTER TABLE t SET TBLPROPERTIES (" + formatThree + ")")
		before := rival.version()
		l.run(callOnT(rewriteDeletes, callOptions("rewrite-all=true", "max-file-group-input-files=1", options)))
		if l.expectIDs("3,12"); rival.version()-before != commits {
			t.Errorf("%s made %d commits", options, rival.version()-before)
		}
	}
}

func TestRewritePositionDeletesRefusesAFileThatIsListedTwice(t *testing.T) {
	l, rival := icebergWith(t, marksDelete, "1,2")
	l.run("DELETE FROM t WHERE id = 1")
	path := rival.live(iceberg.ManifestContentData)[0].DataFile().FilePath()
	rival.commit(func(transaction *icetable.Transaction) error {
		return transaction.AddFiles(t.Context(), []string{path}, nil, true)
	})
	l.refusesUntouched(callOnT(rewriteDeletes, allFiles), "ICEBERG_DUPLICATE_DATA_FILE")
	l.expectIDs("1,2,2")
}

func TestDanglingDeletesGoOnRequestWithoutARewrite(t *testing.T) {
	l, rival := icebergWith(t, "")
	rival.deleteID(1)
	l.run("INSERT INTO t VALUES (1, 'after the delete')")
	l.expectCounts(callOnT(rewriteData), "0 0 0 0")
	l.expectCounts(callOnT(rewriteData, callOptions("remove-dangling-deletes=true"), "dry_run => true"), "0 0 0 1")
	l.expectCounts(callOnT(rewriteData, callOptions("remove-dangling-deletes=true")), "0 0 0 1")
	rival.expectFiles(1, 0)
	l.expectIDs("1")
}

func TestRollbackTakesOnlyAnAncestorAndKeepsTheColumns(t *testing.T) {
	l, _ := icebergWith(t, "", "1", "2", "3")
	ids := l.snapshotIDs()
	l.run("ALTER TABLE t ADD COLUMN n INT")
	l.expect(callOnT("rollback_to_snapshot", ids[0], "true"), ids[2]+" | "+ids[0])
	l.expectNotice("would undo 2 commits")
	l.expectIDs("1,2,3")
	l.expect(callOnT("rollback_to_snapshot", ids[0]), ids[2]+" | "+ids[0])
	l.expect("SELECT * FROM t", "1 | x1 | NULL")
	l.expect(callOnT("rollback_to_snapshot", ids[0]), ids[0]+" | "+ids[0])
	l.refusesUntouched(callOnT("rollback_to_snapshot", ids[1]), "ICEBERG_NOT_AN_ANCESTOR")
}

func TestRegisterTableNamesAMetadataFile(t *testing.T) {
	l := newIcebergCatalog(t, "sql")
	l.run("CREATE TABLE t (id INT) USING iceberg; INSERT INTO t VALUES (1), (2); INSERT INTO t VALUES (3)")
	call, want := "CALL ice.system.register_table('db.u', '"+l.path("t/metadata/v3.metadata.json")+"'", l.snapshotIDs()[1]+" | 3 | 2"
	l.expect(call+", dry_run => true)", want)
	l.run("EXPLAIN " + call + ")")
	l.fails("SELECT * FROM ice.db.u", "TABLE_OR_VIEW_NOT_FOUND")
	l.expect(call+")", want)
	l.expectNotice("only as ice.db.u")
	l.expect("SELECT sum(id) FROM ice.db.u", "6")
}
