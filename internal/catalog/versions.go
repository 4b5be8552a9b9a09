package catalog

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/table"
)

// versionSet is a set of versions as ranges, ascending and apart.
type versionSet []table.Versions

// with adds ranges. It may reuse the receiver's memory.
func (s versionSet) with(ranges ...table.Versions) versionSet {
	for _, added := range ranges {
		first, _ := slices.BinarySearchFunc(s, added.First-1, func(r table.Versions, v int64) int { return cmp.Compare(r.Last, v) })
		end := first
		for ; end < len(s) && s[end].First <= added.Last+1; end++ {
			added = table.Versions{First: min(added.First, s[end].First), Last: max(added.Last, s[end].Last)}
		}
		s = slices.Replace(s, first, end, added)
	}
	return s
}

func (s versionSet) without(other versionSet) versionSet {
	var rest versionSet
	for _, kept := range s {
		for _, cut := range other {
			if cut.Last < kept.First || cut.First > kept.Last {
				continue
			}
			if cut.First > kept.First {
				rest = append(rest, table.Versions{First: kept.First, Last: cut.First - 1})
			}
			kept.First = cut.Last + 1
		}
		if kept.First <= kept.Last {
			rest = append(rest, kept)
		}
	}
	return rest
}

// String spells the set as in "0, 3-7", and the empty set as "".
func (s versionSet) String() string {
	parts := make([]string, len(s))
	for i, r := range s {
		if parts[i] = fmt.Sprint(r.First); r.Last > r.First {
			parts[i] += fmt.Sprintf("-%d", r.Last)
		}
	}
	return strings.Join(parts, ", ")
}
