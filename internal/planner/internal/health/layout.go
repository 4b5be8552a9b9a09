package health

import (
	"slices"

	"github.com/lakesql/lakesql/internal/table"
)

// Bucket counts the files of at least From bytes and under To. The last has a To of 0.
type Bucket struct {
	From, To     int64
	Files, Bytes int64
}

var bucketBorders = []int64{0, 64 << 10, 1 << 20, 8 << 20, 32 << 20, 128 << 20, 512 << 20, 2 << 30}

// Histogram counts files by size, from the first bucket that has any to the last.
func Histogram(files []*table.File) []Bucket {
	buckets := make([]Bucket, len(bucketBorders))
	for i, border := range bucketBorders[1:] {
		buckets[i].To, buckets[i+1].From = border, border
	}
	first, last := len(buckets), -1
	for _, file := range files {
		i, onBorder := slices.BinarySearch(bucketBorders[1:], file.Size)
		if onBorder {
			i++
		}
		buckets[i].Files++
		buckets[i].Bytes += file.Size
		first, last = min(first, i), max(last, i)
	}
	return buckets[min(first, last+1) : last+1]
}

// Compaction is what merging the small files of each partition would do.
type Compaction struct {
	// Files, of Bytes in all, would become about Into.
	Files, Bytes, Into int64
}

// Compactable counts the files under small that have another in their partition
// to merge with. Clustered files stay, to keep their order.
func Compactable(partitions [][]*table.File, small, target int64) Compaction {
	var total Compaction
	for _, partition := range partitions {
		var files, bytes int64
		for _, file := range partition {
			if file.Size < small && !file.Ordering.Clustered() {
				files, bytes = files+1, bytes+file.Size
			}
		}
		if files > 1 {
			total = Compaction{total.Files + files, total.Bytes + bytes, total.Into + 1 + max(0, bytes-1)/target}
		}
	}
	return total
}

// Deletions counts the rows that are marked as deleted but still stored.
type Deletions struct {
	// Deleted of the Stored rows are marked, in Files files.
	Deleted, Stored, Files int64
	// Uncounted further files have marks, but metadata lacks their rows or their marks.
	Uncounted int64
}

// Share is the part of the counted rows that is deleted.
func (d Deletions) Share() float64 { return float64(d.Deleted) / float64(max(1, d.Stored)) }

// Deleted adds up the marks of files.
func Deleted(files []*table.File) Deletions {
	var total Deletions
	for _, file := range files {
		switch {
		case file.Rows != table.Unknown && !file.DeletesUncounted:
			total.Stored += file.Rows
			total.Deleted += file.DeletedRows
			total.Files += min(1, file.DeletedRows)
		case file.HasDeletes():
			total.Uncounted++
		}
	}
	return total
}

const (
	// From keyPartitions on, partitions of keyRows rows or fewer betray a key.
	keyPartitions, keyRows = 20, 10
	// From manyPartitions on, those under a tinyFraction of the target file size are too small.
	manyPartitions, tinyFraction = 100, 128
	// footerBytes is a generous guess at what a Parquet file takes beside its rows.
	footerBytes = 8 << 10
)

// Partitioning describes the typical partition.
type Partitioning struct {
	Count       int
	MedianBytes int64
	// MedianRows counts stored rows, or is table.Unknown.
	MedianRows int64
}

// Partitions measures partitions, none of them empty.
func Partitions(partitions [][]*table.File) Partitioning {
	var sizes, counts []int64
	for _, partition := range partitions {
		sizes = append(sizes, table.TotalSize(partition))
		if !slices.ContainsFunc(partition, func(file *table.File) bool { return file.Rows == table.Unknown }) {
			var rows int64
			for _, file := range partition {
				rows += file.Rows
			}
			counts = append(counts, rows)
		}
	}
	result := Partitioning{Count: len(partitions), MedianRows: table.Unknown}
	if len(sizes) > 0 {
		result.MedianBytes = median(sizes)
	}
	if 2*len(counts) > len(partitions) {
		result.MedianRows = median(counts)
	}
	return result
}

func median(numbers []int64) int64 {
	slices.Sort(numbers)
	return numbers[len(numbers)/2]
}

// ByKey reports whether nearly every row has a partition to itself.
func (p Partitioning) ByKey() bool {
	return p.Count >= keyPartitions && p.MedianRows != table.Unknown && p.MedianRows <= keyRows
}

// TooFine reports whether partitions keep files far below a target size.
func (p Partitioning) TooFine(target int64) bool {
	return p.ByKey() || p.Count >= manyPartitions && p.MedianBytes < target/tinyFraction
}

// Coarsen says which fields of a partitioning to keep so that it is no longer too
// fine. It gives up those with the most values first.
func Coarsen(partitions [][]*table.File, target int64) (keep []bool) {
	width := len(partitions[0][0].Partition)
	keep, values, order := make([]bool, width), make([]int, width), make([]int, width)
	for i := range width {
		only := make([]bool, width)
		only[i] = true
		keep[i], values[i], order[i] = true, len(regroup(partitions, only)), i
	}
	slices.SortStableFunc(order, func(a, b int) int { return values[b] - values[a] })
	for _, i := range order {
		keep[i] = false
		joined := regroup(partitions, keep)
		// Tiny files are mostly footer, which the rewrite sheds.
		left := Partitions(joined)
		left.MedianBytes -= footerBytes * int64(len(partitions)/len(joined))
		if !left.TooFine(target) {
			break
		}
	}
	return keep
}

// regroup joins the partitions that agree in the kept fields.
func regroup(partitions [][]*table.File, keep []bool) [][]*table.File {
	compare := func(a, b []*table.File) int {
		for i, kept := range keep {
			if order := table.Compare(a[0].Partition[i], b[0].Partition[i]); kept && order != 0 {
				return order
			}
		}
		return 0
	}
	var joined [][]*table.File
	for _, partition := range slices.SortedFunc(slices.Values(partitions), compare) {
		if last := len(joined) - 1; last >= 0 && compare(joined[last], partition) == 0 {
			joined[last] = append(joined[last], partition...)
		} else {
			joined = append(joined, slices.Clip(partition))
		}
	}
	return joined
}

// LastZOrder returns the columns of the newest Z-ordered file, or nil.
func LastZOrder(files []*table.File) []table.Path {
	var newest *table.File
	for _, file := range files {
		if file.Ordering.Provider == "" && len(file.Ordering.ZOrderBy) > 0 && (newest == nil || !file.Modified.Before(newest.Modified)) {
			newest = file
		}
	}
	if newest == nil {
		return nil
	}
	return newest.Ordering.ZOrderBy
}
