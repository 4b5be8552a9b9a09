package upkeep

import (
	"cmp"
	"slices"

	"github.com/lakesql/lakesql/internal/table"
)

const (
	// fileCost is the bytes that a reader could scan in the time that it spends on
	// one more file. It is Spark's figure, spark.sql.files.openCostInBytes.
	fileCost = 4 << 20
	// A filter is taken to skip 1/skippedPart of the bytes that are put in order.
	skippedPart = 2
)

// Worth sets what a rewrite saves each later scan against what it costs now, both in bytes.
type Worth struct{ Benefit, Cost int64 }

// WorthOf judges the rewrite of files into ones of a target size, which puts so
// many of their bytes in order for the first time.
func WorthOf(files []*table.File, targetSize, newlyOrdered int64) Worth {
	cost, deleted := table.TotalSize(files), DeletedBytes(files...)
	fewer := max(0, int64(len(files))-1-max(0, cost-deleted-1)/targetSize)
	return Worth{Benefit: fewer*fileCost + deleted + newlyOrdered/skippedPart, Cost: cost}
}

// perByte is the benefit for each byte rewritten.
func (w Worth) perByte() float64 { return float64(w.Benefit) / float64(max(w.Cost, 1)) }

// Afford returns the indexes of the work that a budget of bytes pays for, best
// first. What does not fit is passed over for lesser work that does.
func Afford(work []Worth, budget int64) []int {
	ranked := make([]int, len(work))
	for i := range ranked {
		ranked[i] = i
	}
	slices.SortStableFunc(ranked, func(a, b int) int { return cmp.Compare(work[b].perByte(), work[a].perByte()) })
	var chosen []int
	for _, i := range ranked {
		if work[i].Cost <= budget {
			chosen, budget = append(chosen, i), budget-work[i].Cost
		}
	}
	return chosen
}

// Share is the part of a budget that is set aside for one table.
type Share struct {
	// Table indexes the argument of Allot.
	Table int
	Bytes int64
}

// Allot spends a budget on the best work of all tables. It returns a share for
// each, in the order of their best work; those that get nothing come last.
func Allot(tables [][]Worth, budget int64) []Share {
	var work []Worth
	var owners []int
	for owner, worths := range tables {
		work, owners = append(work, worths...), append(owners, slices.Repeat([]int{owner}, len(worths))...)
	}
	var shares []Share
	places := map[int]int{}
	shareOf := func(owner int) *Share {
		if _, placed := places[owner]; !placed {
			places[owner], shares = len(shares), append(shares, Share{Table: owner})
		}
		return &shares[places[owner]]
	}
	for _, i := range Afford(work, budget) {
		shareOf(owners[i]).Bytes += work[i].Cost
	}
	for owner := range tables {
		shareOf(owner)
	}
	return shares
}
