package executor

import (
	"os"
	"slices"
	"strings"
	"testing"

	icetable "github.com/apache/iceberg-go/table"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage/storagetest"
	"github.com/lakesql/lakesql/internal/table"
)

// racedIceberg has the ids 2, 3, 12 and 13 in two files with a delete file each. A format of 3 comes after those.
func racedIceberg(t *testing.T, format string) (*lake, iceRival) {
	l, rival := icebergWith(t, marksDelete, "1,2,3", "11,12,13")
	l.run("DELETE FROM t WHERE id = 1; DELETE FROM t WHERE id = 11")
	if format == "3" {
		l.run("ALTER TABLE t SET TBLPROPERTIES (" + formatThree + "); INSERT INTO t VALUES (0, ''); DELETE FROM t WHERE id = 0")
	}
	return l, rival
}

var racedCalls = []struct {
	name, format, procedure, arguments string
	// The rivals that it yields to.
	yields string
}{
	{"binpack", "2", rewriteData, allFiles, "delete compaction"},
	{"sort", "3", rewriteData, "sort_order => 'id DESC', " + allFiles, "delete compaction"},
	{"manifests", "3", rewriteManifests, "", ""},
	{"delete files", "2", rewriteDeletes, allFiles, "delete compaction"},
	{"vectors", "3", rewriteDeletes, allFiles, "delete compaction"},
	{"rollback", "2", "rollback_to_snapshot", "$first", "append delete compaction equality"},
}

func TestNoProcedureLosesAConcurrentCommit(t *testing.T) {
	for _, call := range racedCalls {
		t.Run(call.name, func(t *testing.T) {
			l, rival := racedIceberg(t, call.format)
			revert, sql := l.save(), callOnT(call.procedure, strings.ReplaceAll(call.arguments, "$first", l.snapshotIDs()[0]))
			for name, c := range map[string]struct {
				act func()
				ids string
			}{
				"append":     {func() { l.run("INSERT INTO t VALUES (20, 'n')") }, "2,3,12,13,20"},
				"delete":     {func() { l.run("DELETE FROM t WHERE id = 2") }, "3,12,13"},
				"equality":   {func() { rival.deleteID(2) }, "3,12,13"},
				"compaction": {func() { l.run("OPTIMIZE t") }, "2,3,12,13"},
			} {
				// The rival writes into the hint, which the saved files must not share.
				revert()
				hint := l.readText("t/metadata/version-hint.text")
				l.must(os.Remove(l.path("t/metadata/version-hint.text")))
				l.write("t/metadata/version-hint.text", hint)
				_, err := l.overtakenBy(c.act, sql)
				if yields := strings.Contains(call.yields, name); yields != (err != nil) || yields && fault.From(err).Kind != fault.Conflict {
					t.Errorf("after a concurrent %s: %v", name, err)
				}
				l.expectIDs(c.ids)
				l.expectNoOrphans()
			}
		})
	}
}

func TestRewriteDeletesYieldsToARollbackThatRevivesADataFile(t *testing.T) {
	l, rival := icebergWith(t, "", "1,2", "11,12")
	rival.deleteFirstRows("1, 11")
	l.run("ALTER TABLE t CREATE TAG earlier; " + callOnT(rewriteData, allFiles, "where => 'id < 10'"))
	_, err := l.overtakenBy(func() { l.run("RESTORE TABLE t TO VERSION AS OF 'earlier'") }, callOnT(rewriteDeletes, allFiles))
	wantLostRace(t, err, "DELTA_CONCURRENT_DELETE_DELETE")
	l.expectIDs("2,12")
}

func TestMovingRowsYieldsToAnEqualityDelete(t *testing.T) {
	l, rival := icebergWith(t, "", "1,2")
	for _, update := range []func(*icetable.UpdateSpec) *icetable.UpdateSpec{
		func(spec *icetable.UpdateSpec) *icetable.UpdateSpec { return spec.AddIdentity("s") },
		func(spec *icetable.UpdateSpec) *icetable.UpdateSpec { return spec.RemoveField("s") },
	} {
		rival.commit(func(transaction *icetable.Transaction) error { return update(transaction.UpdateSpec(true)).Commit() })
	}
	_, err := l.overtakenBy(func() { rival.deleteID(1) }, callOnT(rewriteData, callOptions("rewrite-all=true", "output-spec-id=1")))
	wantLostRace(t, err, "DELTA_CONCURRENT_DELETE_DELETE")
	l.expectIDs("2")
}

func TestOnlyPartialProgressCommitsPastALostGroup(t *testing.T) {
	for options, c := range map[string]struct {
		counts string
		files  int
	}{
		"partial-progress.enabled=false":                                      {"", 4},
		"partial-progress.enabled=true":                                       {"2 1 2 0", 3},
		"partial-progress.enabled=true=partial-progress.max-failed-commits=0": {"", 3},
	} {
		l, rival := partitionedIceberg(t, marksDelete, "aabb")
		got, err := l.overtakenBy(func() { l.run("DELETE FROM t WHERE id = 1") }, callOnT(rewriteData, callOptions("min-input-files=2", options)))
		if c.counts == "" {
			wantLostRace(t, err, "DELTA_CONCURRENT_DELETE_DELETE")
		} else if l.must(err); got.counts() != c.counts {
			t.Errorf("%s gave %s", options, got.counts())
		}
		rival.expectFiles(c.files, 1)
		l.expect("SELECT count(*) FROM t", "39")
	}
}

func TestAFailedWriteLeavesAProcedureUndoneOrDone(t *testing.T) {
	for _, call := range racedCalls {
		t.Run(call.name, func(t *testing.T) {
			t.Parallel()
			l, _ := racedIceberg(t, call.format)
			revert, sql := l.save(), callOnT(call.procedure, strings.ReplaceAll(call.arguments, "$first", l.snapshotIDs()[0]))
			state := func() string { return l.run("SHOW TBLPROPERTIES t ('current-snapshot-id')").lines()[0] }
			start, files, before := state(), l.files("t"), l.contents("t")
			session, store := l.underControl()
			session.run(sql)
			after := l.contents("t")
			var rules []storagetest.Rule
			for _, op := range writeCalls {
				for i := range store.Calls(op) {
					rules = append(rules, storagetest.Rule{Op: op, Nth: i + 1, Err: storagetest.ErrInjected})
				}
			}
			rules = append(rules, storagetest.Rule{Op: storagetest.PutIfAbsent, Path: ".metadata.json", Err: storagetest.ErrInjected, LostReply: true})
			for _, rule := range rules {
				revert()
				session, store := l.underControl()
				store.Inject(rule)
				_, err := session.try(t.Context(), sql)
				committed, rows := state() != start, l.contents("t")
				switch unknown := fault.ClassOf(err) == table.OutcomeUnknown; {
				case store.Fired() == 0, committed && rows != after, !committed && rows != before:
					t.Fatalf("%+v fired %d times and left\n%s", rule, store.Fired(), rows)
				case !unknown && committed != (err == nil), fault.ClassOf(err) == "INTERNAL_ERROR":
					t.Fatalf("%+v: committed is %v, and the error %v", rule, committed, err)
				case !unknown && !committed && !slices.Equal(l.files("t"), files):
					t.Fatalf("%+v left %q, want %q", rule, l.files("t"), files)
				}
			}
		})
	}
}
