package iceberg

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
	"testing"

	"github.com/apache/iceberg-go"
	"github.com/google/uuid"

	"github.com/lakesql/lakesql/internal/table"
)

// mergedSummaries returns the partition bounds of a table's manifests, once they are merged.
func mergedSummaries(t *testing.T, column string, partitions ...any) (bounds [][2][]byte) {
	f := newForeignTable(t, 2, column)
	f.partitionBy(1, iceberg.IdentityTransform{})
	for _, partition := range partitions {
		f.commit(f.describe(iceberg.EntryContentData, iceberg.ParquetFile, []byte("rows"), 1, partition).Build())
	}
	merge, err := f.PlanUpkeep(t.Context(), f.snapshot(table.Latest))
	f.check(err)
	f.check(merge.Apply(t.Context()))
	merged := f.snapshot(table.Latest)
	if manifests := sourceOf(merged).manifests; len(merged.Files) != len(partitions) || len(manifests) >= len(partitions) {
		t.Fatalf("%d files in %d manifests", len(merged.Files), len(manifests))
	}
	for _, manifest := range sourceOf(merged).manifests {
		summary := manifest.Partitions()[0]
		bounds = append(bounds, [2][]byte{*summary.LowerBound, *summary.UpperBound})
	}
	return bounds
}

func TestPartitionBoundsOfUUIDsHoldInJavasOrderToo(t *testing.T) {
	ids := []any{uuid.UUID{0: 0x10}, uuid.UUID{0: 0xf0}, uuid.UUID{0: 0x20}, uuid.UUID{0: 0xe0}, uuid.UUID{0: 0x20, 8: 0x80}}
	bounds := mergedSummaries(t, "1 u uuid", ids...)
	// java.util.UUID compares two signed halves.
	halves := func(id []byte) []int64 {
		return []int64{int64(binary.BigEndian.Uint64(id)), int64(binary.BigEndian.Uint64(id[8:]))}
	}
	for _, each := range ids {
		id := each.(uuid.UUID)
		if !slices.ContainsFunc(bounds, func(b [2][]byte) bool {
			return bytes.Compare(b[0], id[:]) <= 0 && bytes.Compare(id[:], b[1]) <= 0 &&
				slices.Compare(halves(b[0]), halves(id[:])) <= 0 && slices.Compare(halves(id[:]), halves(b[1])) <= 0
		}) {
			t.Errorf("no manifest's bounds hold %s in both orders: %x", id, bounds)
		}
	}
}

func TestPartitionBoundsTellTheZerosApart(t *testing.T) {
	bounds := mergedSummaries(t, "1 d double", math.Copysign(0, -1), 0.0, 0.0)
	if zero := make([]byte, 8); !slices.ContainsFunc(bounds, func(b [2][]byte) bool { return bytes.Equal(b[1], zero) }) {
		t.Errorf("every upper bound is -0, which is less than 0: %x", bounds)
	}
}
