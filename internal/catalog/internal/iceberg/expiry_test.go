package iceberg

import (
	"testing"

	"github.com/lakesql/lakesql/internal/table"
)

func TestExpiryKeepsTheSchemaThatHasAnEqualityDeletesKey(t *testing.T) {
	f := newForeignTable(t, 2, "1 a int", "2 k string")
	f.commit(f.data(`{"a":1,"k":"x"},{"a":2,"k":"y"}`))
	f.commit(f.equalityDeletes([]int{2}, `{"k":"x"}`))
	f.evolve("1 a int", "3 unused int")
	f.evolve("1 a int")
	f.commit(f.data(`{"a":3}`))

	base := f.snapshot(table.Latest)
	ledger, err := f.Ledger(t.Context(), base)
	f.check(err)
	expiry, err := ledger.Listing.Expire(t.Context(), table.ExpiryPolicy{Now: f.now, Cutoff: f.now, CleanMetadata: true})
	f.check(err)
	_, _, err = f.BeginDeletion(t.Context(), base, table.Deletion{RunID: "run", Expiry: expiry})
	f.check(err)
	f.expect(table.Latest, "{2}", "{3}")
	if report := expiry.Report(); len(report.Versions) != 2 || report.Descriptions != 1 {
		t.Errorf("got %+v, want 2 snapshots and the one schema without the key to go", report)
	}
}
