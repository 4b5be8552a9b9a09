package deletes

import (
	"iter"
	"math"

	"github.com/apache/iceberg-go"
)

// pool is the delete files of one scope that name no one data file.
type pool struct {
	// latest[n] counts the records of the last n files.
	latest []float64
	// rows counts those of the data files that any of them applies to.
	rows float64
}

// Apportion sets SharedDeletes in every file that Match has seen, as if each
// record deleted one row and all rows were alike.
func (x *Index) Apportion() {
	pools := map[*iceberg.ManifestEntry]*pool{}
	for _, a := range x.sharing {
		for all := range a.pools() {
			if pools[&all[0]] == nil {
				pools[&all[0]] = newPool(all)
			}
			pools[&all[0]].rows += float64(max(a.file.Rows, 0))
		}
	}
	for _, a := range x.sharing {
		var share float64
		for all, applying := range a.pools() {
			share += pools[&all[0]].latest[applying] / max(pools[&all[0]].rows, 1)
		}
		a.file.SharedDeletes = int64(math.Round(min(share, 1) * float64(max(a.file.Rows, 0))))
	}
	x.sharing = nil
}

func newPool(entries []iceberg.ManifestEntry) *pool {
	latest := make([]float64, len(entries)+1)
	for n := range entries {
		latest[n+1] = latest[n] + float64(max(entries[len(entries)-1-n].DataFile().Count(), 0))
	}
	return &pool{latest: latest}
}

// pools yields each list of shared delete files, and how many at its end apply.
func (a *Applying) pools() iter.Seq2[[]iceberg.ManifestEntry, int] {
	return func(yield func([]iceberg.ManifestEntry, int) bool) {
		if len(a.shared) > 0 && !yield(a.index.shared[scopeOf(a.file.Spec, a.file.Partition)], len(a.shared)) {
			return
		}
		for _, candidates := range a.equalities {
			if !yield(candidates.entries, len(from(candidates.entries, a.sequence+1))) {
				return
			}
		}
	}
}
