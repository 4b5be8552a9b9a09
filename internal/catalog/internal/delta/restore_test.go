package delta

import (
	"context"
	"os"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/table"
)

func (f *fixture) restore(version int64) *table.Snapshot {
	f.Helper()
	past, err := f.Snapshot(f.Context(), table.AtVersion(version))
	f.must(err)
	_, err = f.Restore(f.Context(), f.latest(), past, table.Operation{Name: "RESTORE"}, func(context.Context) error { return nil })
	f.must(err)
	return f.latest()
}

func writerProtocol(features ...string) string {
	return `{"protocol":{"minReaderVersion":1,"minWriterVersion":7,"writerFeatures":["` + strings.Join(features, `","`) + `"]}}`
}

func TestRestoreRevertsSchemaAndConstraintsButNotTheProtocol(t *testing.T) {
	f := newFixture(t)
	f.commit(0, `{"protocol":{"minReaderVersion":1,"minWriterVersion":3}}`, metadata(idField, "", `"delta.constraints.positive":"id > 0","lakesql.a":"old"`))
	f.commit(1, withFeatures("deletionVectors"), metadata(idField+`,{"name":"more","type":"long","nullable":true,"metadata":{}}`, "", `"lakesql.b":"new"`))
	got := f.restore(0)
	if len(got.Schema) != 1 || len(got.Properties) != 2 || got.Properties["delta.constraints.positive"] != "id > 0" || got.Properties["lakesql.b"] != "new" {
		t.Errorf("got the columns %v and the properties %v", got.Schema.Names(), got.Properties)
	}
	f.wantInCommit(2, `"minReaderVersion":3`, `"checkConstraints"`, `"deletionVectors"`)
}

func TestRestoreNeverGivesOutAnIdentityValueOrColumnIDTwice(t *testing.T) {
	column := func(name, step, mark string) string {
		return `{"name":"` + name + `","type":"long","nullable":true,"metadata":{"delta.columnMapping.id":1,"delta.columnMapping.physicalName":"c",` +
			`"delta.identity.start":0,"delta.identity.step":` + step + `,"delta.identity.highWaterMark":` + mark + `}}`
	}
	const mapped = `"delta.columnMapping.mode":"name","delta.columnMapping.maxColumnId":`
	for _, c := range []struct{ step, past, present, want string }{
		{"1", "5", "9007199254740993", "9007199254740993"}, {"-1", "-5", "-9", "-9"}, {"1", "5", "2", "5"},
	} {
		f := newFixture(t)
		f.commit(0, `{"protocol":{"minReaderVersion":2,"minWriterVersion":6}}`, metadata(column("id", c.step, c.past), "", mapped+`"1"`))
		f.commit(1, metadata(column("renamed", c.step, c.present), "", mapped+`"4"`))
		f.restore(0)
		f.wantInCommit(2, `highWaterMark\":`+c.want, `\"name\":\"id\"`, `maxColumnId":"4"`)
	}
}

func TestRestoreKeepsRowIDsAndRevertsOnlyTheClusteringDomain(t *testing.T) {
	f := newFixture(t)
	domain := func(name, configuration string) string {
		return `{"domainMetadata":{"domain":"` + name + `","configuration":"` + strings.ReplaceAll(configuration, `"`, `\"`) + `","removed":false}}`
	}
	f.commit(0, writerProtocol("rowTracking", "domainMetadata"), metadata(idField, "", ""),
		added("a", holding(3), `,"baseRowId":4,"defaultRowCommitVersion":0`), domain("delta.rowTracking", `{"rowIdHighWaterMark":6}`))
	f.commit(1, writerProtocol("rowTracking", "domainMetadata", "clustering"), removed("a"), domain("delta.rowTracking", `{"rowIdHighWaterMark":50}`),
		domain("delta.clustering", `{"clusteringColumns":[["id"]]}`), domain("app", "{}"))
	if got := f.restore(0).ClusteringColumns; len(got) != 0 {
		t.Errorf("still clustered by %v", got)
	}
	f.wantInCommit(2, `"baseRowId":4,"defaultRowCommitVersion":0`)
	text, err := os.ReadFile(f.logFile(2, ".json"))
	f.must(err)
	if strings.Contains(string(text), `rowIdHighWaterMark\":6`) || strings.Contains(string(text), `"app"`) {
		t.Errorf("another domain changed:\n%s", text)
	}
	if got := f.restore(1).ClusteringColumns; len(got) != 1 {
		t.Errorf("clustered by %v", got)
	}
}

func TestRestoreRecordsWhenInCommitTimestampsCameBack(t *testing.T) {
	f := newFixture(t)
	f.commit(0, plainProtocol, metadata(idField, "", ""))
	f.apply(f.latest(), table.Change{Properties: table.PropertyChange{Set: map[string]string{"delta.enableInCommitTimestamps": "true"}}})
	if got := f.restore(0).Properties; len(got) != 0 {
		t.Errorf("properties: %v", got)
	}
	f.restore(1)
	f.wantInCommit(3, `"inCommitTimestamp":`, `"delta.inCommitTimestampEnablementVersion":"3"`)
}
