package health

import (
	"cmp"
	"slices"

	"github.com/lakesql/lakesql/internal/table"
)

const (
	// minFilters keeps a stray query from causing a rewrite.
	minFilters = 3
	// A column counts if it has at least 1/rarestUse of the filters of the most used.
	rarestUse = 4
	// maxAdvised is how many columns a Z-order serves well.
	maxAdvised = 3
	// A filter is served badly if it opens over poorShare of the files, and over poorFiles.
	poorShare, poorFiles = 1.0 / 3, 1.5
	// A lone file of severalRowGroups rows gains from an order, though no file is skipped.
	severalRowGroups = 2_000_000
)

// Use is a column that statements filter on, and that files could be ordered by.
type Use struct {
	Path     table.Path
	Filters  int64
	Skipping Skipping
}

// Advise chooses the columns to order files by, most used first, or none if that
// would not help. It includes those that are served well now, since an order by
// the others alone would undo that. current is the order that the files have.
func Advise(uses []Use, current []table.Path, files []*table.File) []Use {
	uses = slices.DeleteFunc(slices.Clone(uses), func(use Use) bool { return use.Filters < minFilters || use.Skipping.Constant })
	slices.SortStableFunc(uses, func(a, b Use) int { return cmp.Compare(b.Filters, a.Filters) })
	oneLargeFile := len(files) == 1 && files[0].LiveRows() >= severalRowGroups
	var chosen []Use
	helps := false
	for _, use := range uses[:min(len(uses), maxAdvised)] {
		if use.Filters*rarestUse < uses[0].Filters {
			break
		}
		poor := oneLargeFile || use.Skipping.Share > poorShare && use.Skipping.Files > poorFiles
		ordered := slices.ContainsFunc(current, func(path table.Path) bool { return slices.Equal(path, use.Path) })
		chosen, helps = append(chosen, use), helps || poor && !ordered
	}
	if !helps {
		return nil
	}
	return chosen
}
