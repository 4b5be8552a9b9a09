package rewrite

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"sort"
)

// cell is a box in the space of ranks. A curve halves that space along
// each column in turn, and so do cells; but each border goes where the sample
// says that whole files end. So there may be any number of files, of even size
// even if the columns are correlated, and the bounds of no two overlap.
type cell struct {
	// Rows whose rank in column is below border are in low, and the rest in high.
	// A cell without the two is a row group.
	column    int
	border    uint32
	low, high *cell
	// highFirst says that the curve passes through high before low.
	highFirst bool
	// output is the file, or the files, that a row group belongs to.
	output *output
}

const (
	// A cell may be this share of a file or row group too large and not be split.
	cellSlack = 0.2
	// minCellShare of a file or row group must fall on each side of a border.
	minCellShare = 0.35
)

// cellBuilder divides a sample into cells.
type cellBuilder struct {
	// ranks has, for each column, the rank of each sampled row.
	ranks [][]uint32
	// perFile and perRowGroup are the sampled rows that one of each should hold.
	perFile, perRowGroup float64
	newOutput            func(sampled int) *output
}

// build returns the cell of some sampled rows. to is nil until they are one file's.
func (b cellBuilder) build(rows []int32, from turn, to *output) *cell {
	unit := b.perRowGroup
	if to == nil {
		unit = b.perFile
	}
	if parts := math.Ceil(float64(len(rows))/unit - cellSlack); parts > 1 {
		wanted := int(float64(len(rows)) * math.Floor(parts/2) / parts)
		// A column with too few values to be halved passes its turn on.
		for next, untried := from, uint64(1)<<len(b.ranks)-1; untried != 0; next = next.into(next.highFirst()) {
			column := next.column()
			if untried>>column&1 == 0 {
				continue
			}
			untried &^= 1 << column
			at := nearestBorder(rows, b.ranks[column], wanted)
			if float64(min(at, len(rows)-at)) >= max(1, minCellShare*unit) {
				// The border is read first, because building reorders the rows.
				split := &cell{column: column, border: b.ranks[column][rows[at]], highFirst: next.highFirst()}
				split.low, split.high = b.build(rows[:at], next.into(false), to), b.build(rows[at:], next.into(true), to)
				return split
			}
		}
	}
	if to == nil {
		return b.build(rows, from, b.newOutput(len(rows)))
	}
	return &cell{output: to}
}

// nearestBorder sorts rows by rank, and returns the index nearest to wanted at
// which the rank changes. That may be either end.
func nearestBorder(rows []int32, ranks []uint32, wanted int) int {
	slices.SortFunc(rows, func(a, b int32) int { return cmp.Compare(ranks[a], ranks[b]) })
	rank := ranks[rows[wanted]]
	before := sort.Search(len(rows), func(i int) bool { return ranks[rows[i]] >= rank })
	after := sort.Search(len(rows), func(i int) bool { return ranks[rows[i]] > rank })
	if after == len(rows) || before > 0 && wanted-before <= after-wanted {
		return before
	}
	return after
}

// cellRouter numbers, in the curve's order, the cells at some depth below one.
type cellRouter struct {
	cells []*cell
	forks []fork
	// steps lead from the first fork to the deepest cell.
	steps int
}

// fork is a border, and next has the indices of the forks on its two sides. A
// cell is a fork that leads to itself, and has a number.
type fork struct {
	column int
	border uint32
	next   [2]int32
	number int32
}

// newCellRouter takes a cell that is split.
func newCellRouter(root *cell, depth int) *cellRouter {
	router := &cellRouter{}
	router.add(root, 0, depth)
	return router
}

func (r *cellRouter) add(c *cell, depth, maxDepth int) int32 {
	index := int32(len(r.forks))
	if c.low == nil || depth == maxDepth {
		r.forks = append(r.forks, fork{next: [2]int32{index, index}, number: int32(len(r.cells))})
		r.cells, r.steps = append(r.cells, c), max(r.steps, depth)
		return index
	}
	r.forks = append(r.forks, fork{column: c.column, border: c.border})
	var low, high int32
	if c.highFirst {
		high, low = r.add(c.high, depth+1, maxDepth), r.add(c.low, depth+1, maxDepth)
	} else {
		low, high = r.add(c.low, depth+1, maxDepth), r.add(c.high, depth+1, maxDepth)
	}
	r.forks[index].next = [2]int32{low, high}
	return index
}

// coarsen returns quicker rankers that send every row the same way.
func (r *cellRouter) coarsen(rankers []*ranker) []*ranker {
	borders, coarse := make([][]uint32, len(rankers)), make([]*ranker, len(rankers))
	for _, fork := range r.forks {
		borders[fork.column] = append(borders[fork.column], fork.border)
	}
	for column, fine := range rankers {
		coarse[column] = fine.coarsen(borders[column])
	}
	return coarse
}

// route returns the number of each row's cell. All rows take a step together,
// without a branch, so that the processor can work on many at once.
func (r *cellRouter) route(ranks [][]uint32) []int32 {
	reached, forks := make([]int32, len(ranks[0])), r.forks
	for range r.steps {
		for row, at := range reached {
			fork := &forks[at]
			_, below := bits.Sub64(uint64(ranks[fork.column][row]), uint64(fork.border), 0)
			reached[row] = fork.next[(below^1)&1]
		}
	}
	for row, at := range reached {
		reached[row] = forks[at].number
	}
	return reached
}
