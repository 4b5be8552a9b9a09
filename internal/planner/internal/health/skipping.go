// Package health measures a table's layout from the metadata of its files. It
// does no IO and knows no SQL.
package health

import (
	"encoding/binary"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"sort"
	"strings"

	"github.com/apache/arrow-go/v18/arrow/decimal128"

	"github.com/lakesql/lakesql/internal/table"
)

const (
	// sampleSize bounds the files whose statistics are decoded, and leaves a
	// share with a standard error of about one point.
	sampleSize = 2048
	// probesPerFile is how many values stand for the rows of one file.
	probesPerFile = 4
	// askedFiles is how many files give values where bounds alone do not decide.
	askedFiles = 64
)

// Sample holds the statistics of a table's files, or of an even draw of them.
type Sample struct {
	files []*table.File
	stats []table.Stats
	total int
}

// NewSample draws the same files each time.
func NewSample(files []*table.File) *Sample {
	sample, count := &Sample{total: len(files)}, min(len(files), sampleSize)
	// A fixed stride could fall in step with the partitions that each commit writes.
	random := rand.New(rand.NewPCG(1, 2))
	for i := range count {
		start, end := i*len(files)/count, (i+1)*len(files)/count
		file := files[start+random.IntN(end-start)]
		sample.files, sample.stats = append(sample.files, file), append(sample.stats, file.Source.Stats())
	}
	return sample
}

// Partial reports whether the sample leaves files out.
func (s *Sample) Partial() bool { return len(s.files) < s.total }

// Skipping says how well the bounds of files serve a filter `column = value`.
type Skipping struct {
	// Files is how many files it must open on average, and Share their part of all.
	Files, Share float64
	// Unbounded is the share of files that have no bounds, and are always opened.
	Unbounded float64
	// Constant says that the column has one value, or only NULL.
	Constant bool
}

// Skipping measures a filter for the value of a row taken at random. Only bounds
// are known, so a file's rows are taken to lie evenly between its own.
func (s *Sample) Skipping(path table.Path, kind table.Kind) Skipping {
	if s.total == 0 {
		return Skipping{}
	}
	var ranges []table.ColumnStats
	var weights []float64
	var single oneValue
	unbounded := 0
	for i, stats := range s.stats {
		column := stats.Column(path)
		switch single.add(column); {
		case onlyNulls(column):
		case !bounded(column):
			unbounded++
		default:
			ranges = append(ranges, column)
			weights = append(weights, float64(max(1, s.files[i].LiveRows())))
		}
	}
	result := Skipping{Unbounded: float64(unbounded) / float64(len(s.files)), Constant: !single.varies}
	result.Files = result.Unbounded * float64(s.total)
	if len(ranges) > 0 {
		// The file that a value came from is always in the sample; only the others scale.
		others := max(0, meanDepth(ranges, weights, kind)-1) + float64(unbounded)
		result.Files = 1 + others*float64(s.total-1)/float64(max(1, len(s.files)-1))
	}
	result.Share = result.Files / float64(s.total)
	return result
}

func onlyNulls(column table.ColumnStats) bool {
	return column.Rows != table.Unknown && column.Nulls == column.Rows
}

func bounded(column table.ColumnStats) bool { return !column.Min.IsNull() && !column.Max.IsNull() }

// meanDepth returns how many of the ranges hold a value drawn from one of them.
func meanDepth(ranges []table.ColumnStats, weights []float64, kind table.Kind) float64 {
	depth, stride := depthByBounds(ranges), 1
	if slices.ContainsFunc(ranges, func(column table.ColumnStats) bool { return column.MayHold != nil }) {
		// Each file must be asked about each value, so fewer are tried.
		depth, stride = depthByAsking(ranges), 1+len(ranges)/askedFiles
	}
	var sum, total float64
	for i := 0; i < len(ranges); i += stride {
		for step := range probesPerFile {
			value := between(ranges[i].Min, ranges[i].Max, kind, (float64(step)+0.5)/probesPerFile)
			sum, total = sum+weights[i]*float64(depth(value)), total+weights[i]
		}
	}
	return sum / total
}

func depthByBounds(ranges []table.ColumnStats) func(table.Value) int {
	starts, ends := make([]table.Value, len(ranges)), make([]table.Value, len(ranges))
	for i, column := range ranges {
		starts[i], ends[i] = column.Min, column.Max
	}
	slices.SortFunc(starts, table.Compare)
	slices.SortFunc(ends, table.Compare)
	return func(value table.Value) int {
		started := sort.Search(len(starts), func(i int) bool { return table.Compare(starts[i], value) > 0 })
		ended, _ := slices.BinarySearchFunc(ends, value, table.Compare)
		return started - ended
	}
}

func depthByAsking(ranges []table.ColumnStats) func(table.Value) int {
	return func(value table.Value) (depth int) {
		for _, column := range ranges {
			if table.Compare(column.Min, value) <= 0 && table.Compare(value, column.Max) <= 0 && (column.MayHold == nil || column.MayHold(value)) {
				depth++
			}
		}
		return depth
	}
}

// between returns the value that lies a fraction of the way from low to high.
func between(low, high table.Value, kind table.Kind, fraction float64) table.Value {
	var value table.Value
	switch {
	case kind.Floating():
		value = table.FloatValue(low.Float()*(1-fraction) + high.Float()*fraction)
	case kind == table.Decimal:
		width := new(big.Float).SetInt(new(big.Int).Sub(high.Decimal().BigInt(), low.Decimal().BigInt()))
		offset, _ := width.Mul(width, big.NewFloat(fraction)).Int(nil)
		value = table.DecimalValue(decimal128.FromBigInt(offset.Add(offset, low.Decimal().BigInt())))
	case kind == table.String, kind == table.Binary:
		value = table.StringValue(betweenTexts(low.Str(), high.Str(), fraction))
	default:
		value = table.IntValue(low.Int() + int64(part(uint64(high.Int()-low.Int()), fraction)))
	}
	if table.Compare(value, low) < 0 || table.Compare(value, high) > 0 {
		return low
	}
	return value
}

func part(width uint64, fraction float64) uint64 {
	return uint64(math.Round(float64(width) * fraction))
}

// betweenTexts reads as numbers the eight bytes from which two texts differ.
func betweenTexts(low, high string, fraction float64) string {
	shared := 0
	for shared < min(len(low), len(high)) && low[shared] == high[shared] {
		shared++
	}
	var from, to [8]byte
	copy(from[:], low[shared:])
	copy(to[:], high[shared:])
	start := binary.BigEndian.Uint64(from[:])
	rest := binary.BigEndian.AppendUint64(nil, start+part(binary.BigEndian.Uint64(to[:])-start, fraction))
	return low[:shared] + strings.TrimRight(string(rest), "\x00")
}

// oneValue finds out whether statistics prove that all rows agree in a column.
type oneValue struct {
	value        table.Value
	seen, varies bool
}

func (o *oneValue) add(column table.ColumnStats) {
	value := table.Null
	switch {
	case column.Rows == 0:
		return
	case onlyNulls(column):
	case bounded(column) && column.Nulls == 0 && column.Min.Equal(column.Max):
		value = column.Min
	default:
		o.varies = true
	}
	o.varies = o.varies || o.seen && !o.value.Equal(value)
	o.value, o.seen = value, true
}

// Constant reports whether statistics prove that all rows of the files agree in a column.
func Constant(files []*table.File, path table.Path) bool {
	var single oneValue
	for _, file := range files {
		if single.add(file.Source.Stats().Column(path)); single.varies {
			return false
		}
	}
	return true
}

// Disjoint reports whether statistics prove that no value of a column is in two of the files.
func Disjoint(files []*table.File, path table.Path) bool {
	var ranges [][2]table.Value
	for _, file := range files {
		column := file.Source.Stats().Column(path)
		if onlyNulls(column) {
			continue
		}
		// Where files overlap, neighbours mostly do, which spares decoding the rest.
		if last := len(ranges) - 1; !bounded(column) ||
			last >= 0 && table.Compare(column.Min, ranges[last][1]) <= 0 && table.Compare(ranges[last][0], column.Max) <= 0 {
			return false
		}
		ranges = append(ranges, [2]table.Value{column.Min, column.Max})
	}
	slices.SortFunc(ranges, func(a, b [2]table.Value) int { return table.Compare(a[0], b[0]) })
	for i := 1; i < len(ranges); i++ {
		if table.Compare(ranges[i][0], ranges[i-1][1]) <= 0 {
			return false
		}
	}
	return true
}
