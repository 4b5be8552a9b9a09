package query

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

type unmeasured struct{}

func (unmeasured) Stats() table.Stats                                 { return unmeasured{} }
func (unmeasured) Column(table.Path) table.ColumnStats                { return table.NoStats }
func (unmeasured) Deleted(context.Context) (*roaring64.Bitmap, error) { return nil, nil }

func TestFilesAreChosenByTheirOwnSpec(t *testing.T) {
	long := table.Of(table.Long)
	columns := table.Schema{table.Column("a", long), table.Column("b", long)}
	specOf := func(column, transform string) *table.PartitionSpec {
		return &table.PartitionSpec{Fields: []table.PartitionField{{Field: table.Column("p", long), Source: table.Path{column}, Transform: transform}}}
	}
	byA, byB, byBucket := specOf("a", table.IdentityTransform), specOf("b", table.IdentityTransform), specOf("a", "bucket[4]")
	file := func(spec *table.PartitionSpec, value int64) *table.File {
		return &table.File{Spec: spec, Partition: []table.Value{table.IntValue(value)}, Source: unmeasured{}}
	}
	condition, err := expr.Binary(expr.Env{Zone: time.UTC}, fault.Position{}, ast.Equal, expr.Column(0, long), expr.Literal(table.IntValue(1), long))
	if err != nil {
		t.Fatal(err)
	}
	match, other := file(byA, 1), file(byA, 2)
	for name, older := range map[string][]*table.File{"one spec": nil, "another column": {file(byB, 2)}, "a transform": {file(byBucket, 2)}} {
		snapshot := &table.Snapshot{Schema: columns, Spec: byA, Files: append([]*table.File{other, match}, older...)}
		scan := &plan.Scan{Target: plan.Target{Snapshot: snapshot}, Columns: columns, Needed: plan.NoLimit}
		scan.Where.Expr = condition
		chooseFiles(scan)
		if !slices.Equal(scan.Files, snapshot.Files[1:]) {
			t.Errorf("%s: chose %d of %d files", name, len(scan.Files), len(snapshot.Files))
		}
		if filters := scan.Where.Expr != nil; filters != (older != nil) {
			t.Errorf("%s: are rows filtered? %v", name, filters)
		}
	}
}
