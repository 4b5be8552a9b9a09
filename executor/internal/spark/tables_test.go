package spark

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/lakesql/lakesql/internal/catalog"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/settings"
	"github.com/lakesql/lakesql/internal/sqltext"
	"github.com/lakesql/lakesql/internal/table"
)

type tableAt struct {
	table.Table
	format, location string
}

func (t tableAt) Format() string   { return t.format }
func (t tableAt) Location() string { return t.location }

func TestTablesAreNamedForSparkAndWrittenOnlyWhereItsCommitsAreSafe(t *testing.T) {
	glue := catalog.Root{Name: "g", Type: "glue", Options: map[string]string{"type": "glue", "glue.region": "r"}}
	for _, c := range []struct {
		format, location string
		catalog          catalog.Root
		name             string
		options          map[string]string
		unsafe           bool
	}{
		{format: "delta", location: "s3://b/t", name: "`delta`.`s3a://b/t`", unsafe: true},
		{format: "delta", location: "gs://b/t", name: "`delta`.`gs://b/t`"},
		{format: "delta", location: "/a`b", name: "`delta`.`file:/a``b`"},
		{format: "iceberg", location: "gs://b/d/t", name: "`lakesql_1`.`t`", options: map[string]string{"type": "hadoop", "warehouse": "gs://b/d"}, unsafe: true},
		{format: "iceberg", location: "s3://b/t", catalog: glue, name: "`g`.`s`.`t`", options: map[string]string{"type": "glue", "client.region": "r"}},
	} {
		target := Table{Catalog: c.catalog, Target: plan.Target{
			FullName: table.Path{"g", "s", "t"}, Table: tableAt{format: c.format, location: c.location}, Snapshot: &table.Snapshot{},
		}}
		values := &settings.Values{}
		if _, err := newRewrite(target, values); (fault.ClassOf(err) == "REMOTE_UNSAFE_COMMIT") != c.unsafe {
			t.Errorf("%s at %s: %v", c.format, c.location, err)
		}
		if _, err := values.Set(settings.RemoteSoleWriter.Key, "true"); err != nil {
			t.Fatal(err)
		}
		job, err := newRewrite(target, values)
		if err != nil {
			t.Fatal(err)
		}
		if got := sqltext.Table(job.target.name); got != c.name || !cmp.Equal(job.target.catalog, c.options) {
			t.Errorf("%s is %s in %v, want %s in %v", c.location, got, job.target.catalog, c.name, c.options)
		}
	}
}
