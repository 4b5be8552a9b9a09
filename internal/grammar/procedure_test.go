package grammar_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/grammar"
)

func TestArgumentsAreMatchedToParameters(t *testing.T) {
	for script, want := range map[string][]string{
		"CALL lake.system.expire_snapshots('db.t', now(), 3)":                    {"older_than", "retain_last", "table"},
		"CALL lake.SYSTEM.Expire_Snapshots('db.t', NULL, 3)":                     {"retain_last", "table"},
		"CALL lake.system.expire_snapshots(Retain_Last ⇒ 3, `table` => 'db.t')":  {"retain_last", "table"},
		"CALL lake.system.rewrite_data_files('db.t', where => 'a = 1')":          {"table", "where"},
		"CALL lake.system.remove_orphan_files('db.t', NULL, '/lake/db/t', true)": {"dry_run", "location", "table"},
	} {
		call := parse(t, script, nil)[0].(*ast.CallProcedure)
		if got := slices.Sorted(maps.Keys(call.Arguments)); call.Catalog != "lake" || !slices.Equal(got, want) {
			t.Errorf("%s: catalog %q with %v, want %v", script, call.Catalog, got, want)
		}
	}
}

func TestBadCallsFailBeforeAnythingRuns(t *testing.T) {
	for script, fragments := range map[string][]string{
		"CALL system.expire_snapshot('t')":                      {"ROUTINE_NOT_FOUND", "expire_snapshots"},
		"CALL system.cherrypick_snapshot('t', 1)":               {"ROUTINE_NOT_FOUND", "the procedures are"},
		"CALL lake.expire_snapshots('t')":                       {"ROUTINE_NOT_FOUND", "system.expire_snapshots"},
		"CALL system.expire_snapshots('t', older_then => 1)":    {"UNRECOGNIZED_PARAMETER_NAME", "did you mean older_than"},
		"CALL system.expire_snapshots(table => 't', now())":     {"UNEXPECTED_POSITIONAL_ARGUMENT"},
		"CALL system.expire_snapshots('t', table => 'u')":       {"DUPLICATE_ROUTINE_PARAMETER_ASSIGNMENT"},
		"CALL system.rollback_to_snapshot('t')":                 {"REQUIRED_PARAMETER_NOT_FOUND", "snapshot_id"},
		"CALL system.rollback_to_snapshot(NULL, 1)":             {"REQUIRED_PARAMETER_NOT_FOUND", "table"},
		"CALL system.rollback_to_snapshot('t', 1, true, false)": {"WRONG_NUM_ARGS"},
		"EXPIRE t RETAIN 1 HOURS RETAIN LAST 0":                 {"at least 1"},
		"EXPIRE t":                                              {"RETAIN"},
	} {
		wantError(t, script, nil, fragments...)
	}
}

func TestEffectsOfCalls(t *testing.T) {
	for script, want := range map[string]ast.Effect{
		"CALL system.expire_snapshots('t')":                      ast.Deletes,
		"CALL system.expire_snapshots('t', dry_run => TRUE)":     ast.Reads,
		"CALL system.expire_snapshots('t', dry_run => false)":    ast.Deletes,
		"CALL system.expire_snapshots('t', dry_run => 1 = 1)":    ast.Deletes,
		"CALL system.remove_orphan_files('t', NULL, NULL, true)": ast.Reads,
		"CALL system.rollback_to_snapshot('t', 1)":               ast.Deletes,
		"CALL system.rewrite_data_files('t')":                    ast.Changes,
		"CALL system.register_table('t', 'v1.metadata.json')":    ast.Changes,
		"EXPIRE_SNAPSHOTS t RETAIN 1 DAYS":                       ast.Deletes,
		"EXPIRE t RETAIN 1 HOURS RETAIN LAST 2 DRY RUN":          ast.Reads,
	} {
		if got := parse(t, script, nil)[0].Effect(); got != want {
			t.Errorf("%s: effect %d, want %d", script, got, want)
		}
	}
}

func TestTableNamesInStrings(t *testing.T) {
	for text, want := range map[string]string{
		"db.t": "db.t", "db.`my table`": "db.`my table`", "db.`a/b`": "db.`a/b`", "iceberg.`/x/y`": "iceberg.`/x/y`",
		"./t": "'./t'", "file:///x/y": "'file:///x/y'", "": "", "db.t; DROP TABLE t": "", "db..t": "", "${t}": "",
	} {
		name, err := grammar.ParseTableName(text)
		if (err != nil) != (want == "") || err == nil && name.String() != want {
			t.Errorf("%q: got %s, %v; want %q", text, name, err, want)
		}
	}
}
