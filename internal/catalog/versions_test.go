package catalog

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/lakesql/lakesql/internal/table"
)

func TestVersionSetAgreesWithAPlainSet(t *testing.T) {
	const limit = 40
	draw := func(t *rapid.T) (set versionSet, members [limit]bool) {
		for range rapid.IntRange(0, 6).Draw(t, "ranges") {
			first := rapid.Int64Range(0, limit-1).Draw(t, "first")
			last := rapid.Int64Range(first, min(first+8, limit-1)).Draw(t, "last")
			set = set.with(table.Versions{First: first, Last: last})
			for version := first; version <= last; version++ {
				members[version] = true
			}
		}
		return set, members
	}
	rapid.Check(t, func(t *rapid.T) {
		kept, inKept := draw(t)
		cut, inCut := draw(t)
		var got [limit]bool
		previous := int64(-2)
		for _, r := range kept.without(cut) {
			if r.First <= previous+1 || r.Last < r.First {
				t.Fatalf("%v is not ascending and apart", kept.without(cut))
			}
			for previous = r.First - 1; previous < r.Last; previous++ {
				got[previous+1] = true
			}
		}
		for version := range limit {
			if got[version] != (inKept[version] && !inCut[version]) {
				t.Fatalf("(%v) without (%v) is wrong at %d", kept, cut, version)
			}
		}
	})
}
