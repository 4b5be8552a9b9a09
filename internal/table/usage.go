package table

import "time"

// FilterMemory is how long a statement's filter stays counted.
const FilterMemory = 30 * 24 * time.Hour

// FilterCount says how many statements filtered on a column within FilterMemory.
type FilterCount struct {
	Path       Path
	Statements int64
}
