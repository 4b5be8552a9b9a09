package plan

import (
	"slices"

	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/table"
)

// Filtered is a table and the columns by whose bounds a statement could skip its files.
type Filtered struct {
	Target Target
	Paths  []table.Path
}

// FilteredColumns lists each table and column once. It leaves out past versions,
// and the conditions that partition values settle.
func FilteredColumns(planned Plan) []Filtered {
	var found filteredTables
	found.addPlan(planned)
	return found
}

type filteredTables []Filtered

func (f *filteredTables) addPlan(planned Plan) {
	switch planned := planned.(type) {
	case *Query:
		f.addQuery(planned)
	case *CopyTo:
		f.addQuery(planned.Source)
	case *Insert:
		f.addInsert(planned)
	case *CreateTable:
		f.addInsert(planned.Load)
	case *ReplaceTable:
		f.addInsert(planned.Load)
	case *Modify:
		f.addQuery(planned.Source)
		f.addInsert(planned.Appended)
	case *Merge:
		f.addQuery(planned.Source)
		f.addMergeKeys(planned)
	}
}

func (f *filteredTables) addInsert(insert *Insert) {
	if insert != nil {
		f.addQuery(insert.Source)
	}
}

func (f *filteredTables) addQuery(query *Query) {
	if query == nil {
		return
	}
	for _, scan := range query.Scans {
		f.add(scan, scan.Where.Expr)
	}
}

// addMergeKeys counts the keys by which a MERGE finds its target's rows: the
// fewer files they are spread over, the fewer it rewrites.
func (f *filteredTables) addMergeKeys(merge *Merge) {
	if merge.Source == nil {
		return
	}
	for _, operator := range merge.Source.Operators() {
		if join, ok := operator.(*Join); ok {
			for _, key := range join.Keys {
				f.addKey(join.Left, key.Left)
				f.addKey(join.Right, key.Right)
			}
		}
	}
}

// addKey follows a key down to the scan of the rows that are edited, if it leads there.
func (f *filteredTables) addKey(operator Operator, key expr.Expr) {
	switch operator := operator.(type) {
	case *Scan:
		if operator.Columns.Index(FileColumn.Name) >= 0 {
			f.add(operator, key)
		}
	case *Filter:
		f.addKey(operator.Input, key)
	case *Project:
		passedOn := true
		below := expr.Remap(key, func(column int) int {
			source, ok := expr.AsColumn(operator.Exprs[column])
			passedOn = passedOn && ok
			return source
		})
		if passedOn {
			f.addKey(operator.Input, below)
		}
	}
}

func (f *filteredTables) add(scan *Scan, condition expr.Expr) {
	target := scan.Target
	for _, path := range expr.FilteredPaths(condition, scan.Columns) {
		if _, _, stored := target.Snapshot.Schema.Find(path); !stored || target.Past {
			continue
		}
		i := slices.IndexFunc(*f, func(other Filtered) bool { return other.Target.Table.Location() == target.Table.Location() })
		if i < 0 {
			i, *f = len(*f), append(*f, Filtered{Target: target})
		}
		if known := &(*f)[i].Paths; !slices.ContainsFunc(*known, func(other table.Path) bool { return slices.Equal(other, path) }) {
			*known = append(*known, path)
		}
	}
}
