package upkeep

import (
	"cmp"
	"slices"
	"time"

	"github.com/lakesql/lakesql/internal/table"
)

const (
	// tierRatio is how many times larger than the files being merged another may be,
	// and still join them. What stays grows geometrically, so a partition keeps few
	// small files and a row is rewritten few times.
	tierRatio = 8
	// streamingMerge is the fewest files worth merging while more are arriving.
	streamingMerge = 3
	// purgeShare is the share of deleted rows from which a file is worth rewriting.
	purgeShare = 0.1
	// A partition that is written without a pause cannot wait for one. Its settled
	// files are taken once backlogFiles of them go back further than backlogAge.
	backlogFiles = 16
	backlogAge   = 48 * time.Hour
)

// Policy chooses the files of one table that are worth rewriting.
type Policy struct {
	Now    time.Time
	Habits Habits
	// Quiet is how long a partition counts as being written after a write.
	Quiet time.Duration
	// MinSize is the size under which a file is small.
	MinSize int64
	// Arranged is nil unless the table is to be kept in an order. It reports whether
	// a file has that order.
	Arranged func(*table.File) bool
}

// Choice is the work that is worth doing in one partition.
type Choice struct {
	// Fresh are the files that call for a merge: small ones, or those out of order.
	Fresh []*table.File
	// Runs are ordered files that may be merged with them.
	Runs []*table.File
	// Purge have many deleted rows, or are small and ride along. Some may be among the others.
	Purge []*table.File
	// Waiting says that the partition is still being written, so the work is not for now.
	Waiting bool
}

// Choose decides on the files of one partition. Once its choice has been
// rewritten it chooses nothing, until the partition changes.
func (p Policy) Choose(partition []*table.File) Choice {
	all := p.choose(partition)
	settled := slices.DeleteFunc(slices.Clone(partition), func(file *table.File) bool { return p.Quiet > 0 && p.Now.Sub(file.Modified) < p.Quiet })
	// A table without partitions has no part that its writers will ever leave.
	if len(settled) == len(partition) || len(partition[0].Partition) == 0 {
		return all
	}
	overdue := func(file *table.File) bool { return p.Now.Sub(file.Modified) > backlogAge }
	if backlog := p.choose(settled); len(backlog.Fresh) >= backlogFiles && slices.ContainsFunc(backlog.Fresh, overdue) {
		return backlog
	}
	all.Waiting = true
	return all
}

func (p Policy) choose(files []*table.File) Choice {
	choice := Choice{Purge: slices.DeleteFunc(slices.Clone(files), func(file *table.File) bool { return !isDuePurge(file) })}
	if p.Arranged != nil {
		choice.Fresh, choice.Runs = p.toCluster(files)
		return choice
	}
	// Files that are due a purge are rewritten anyway, so they share that rewrite with small ones.
	dirty := slices.DeleteFunc(slices.Clone(choice.Purge), keepsApart)
	switch small := p.toCompact(files, table.TotalSize(dirty)-DeletedBytes(dirty...)); {
	case len(small) >= p.fewestMerged():
		choice.Fresh = slices.Concat(small, dirty)
	case len(dirty) > 0:
		choice.Purge = append(choice.Purge, small...)
	}
	return choice
}

func (p Policy) fewestMerged() int {
	if p.Habits.Streaming(p.Now) {
		return streamingMerge
	}
	return 2
}

// toCompact returns the small files that are worth merging with base bytes.
func (p Policy) toCompact(files []*table.File, base int64) []*table.File {
	small := slices.DeleteFunc(slices.Clone(files), func(file *table.File) bool {
		return file.Size >= p.MinSize || isDuePurge(file) || keepsApart(file)
	})
	slices.SortStableFunc(small, bySize)
	sizes := make([]int64, len(small))
	for i, file := range small {
		sizes[i] = file.Size
	}
	return small[:tier(base, sizes)]
}

// keepsApart reports whether merging the file would undo an order that is still
// wanted. Cubes are only asked about once the table has no clustering columns.
func keepsApart(file *table.File) bool {
	return file.Ordering.Clustered() && file.Ordering.Provider != table.Liquid
}

func bySize(a, b *table.File) int { return cmp.Compare(a.Size, b.Size) }

func (p Policy) toCluster(files []*table.File) (loose, runs []*table.File) {
	var ordered [][]*table.File
	index := map[string]int{}
	for _, file := range files {
		switch {
		case p.Arranged(file):
			if _, seen := index[file.Ordering.Run]; !seen {
				index[file.Ordering.Run], ordered = len(ordered), append(ordered, nil)
			}
			ordered[index[file.Ordering.Run]] = append(ordered[index[file.Ordering.Run]], file)
		case file.Ordering.Provider != "":
			// It was clustered in another way, which only OPTIMIZE FULL undoes.
		case file.Size < p.MinSize || !file.Ordering.Clustered() && !p.orderedElsewhere(file):
			loose = append(loose, file)
		}
	}
	slices.SortStableFunc(ordered, func(a, b []*table.File) int { return cmp.Compare(table.TotalSize(a), table.TotalSize(b)) })
	var smallSizes []int64
	for _, run := range ordered {
		if size := table.TotalSize(run); size < p.MinSize {
			smallSizes = append(smallSizes, size)
		}
	}
	joined := tier(table.TotalSize(loose), smallSizes)
	if loose == nil || len(loose)+joined < p.fewestMerged() && table.TotalSize(loose) < p.MinSize {
		return nil, nil
	}
	// Whether a large run joins depends on its bounds, which OPTIMIZE looks at.
	return loose, slices.Concat(slices.Delete(ordered, joined, len(smallSizes))...)
}

func (p Policy) orderedElsewhere(file *table.File) bool {
	return !p.Habits.OrderedElsewhere.IsZero() && !file.Modified.After(p.Habits.OrderedElsewhere)
}

// tier returns how many of the ascending sizes are worth merging with base bytes:
// up to the last that does not dwarf all before it.
func tier(base int64, ascending []int64) (count int) {
	for i, size := range ascending {
		if size/tierRatio <= base {
			count = i + 1
		}
		base += size
	}
	return count
}

func deletedShare(file *table.File) float64 {
	switch deleted := file.DeletedRows + file.SharedDeletes; {
	case deleted == 0:
		return 0
	case file.Rows <= 0:
		return purgeShare // only a rewrite can tell, and it leaves the file with a count
	default:
		return min(1, float64(deleted)/float64(file.Rows))
	}
}

// DeletedBytes estimates how much of the files is deleted rows.
func DeletedBytes(files ...*table.File) int64 {
	var total int64
	for _, file := range files {
		total += int64(deletedShare(file) * float64(file.Size))
	}
	return total
}

func isDuePurge(file *table.File) bool { return deletedShare(file) >= purgeShare }

// Smallest returns as many of the files as fit in so many bytes.
func Smallest(files []*table.File, bytes int64) []*table.File {
	sorted := slices.SortedStableFunc(slices.Values(files), bySize)
	for i, file := range sorted {
		if bytes -= file.Size; bytes < 0 {
			return sorted[:i]
		}
	}
	return sorted
}
