package convert

import (
	"slices"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// schemaMerger finds the one schema as which every engine can read some files.
type schemaMerger struct {
	partitionColumns table.Schema
	notices          []fault.Notice
	// file is the one being merged.
	file string
}

// mergeAll keeps columns in the order in which they first appear, all nullable.
// Partition columns go last, unless the files hold them too.
func (m *schemaMerger) mergeAll(files []table.AdoptedFile, schemas []*table.Schema) (merged table.Schema, err error) {
	seen := map[*table.Schema]bool{}
	for i, schema := range schemas {
		if seen[schema] {
			continue
		}
		seen[schema], m.file = true, files[i].Location
		if merged, err = m.mergeFields(nil, merged, *schema); err != nil {
			return nil, err
		}
	}
	for _, column := range m.partitionColumns {
		if i := merged.Index(column.Name); i >= 0 {
			merged[i] = column
			m.notices = append(m.notices, fault.Noticef("the files hold the partition column %s too; the directories' values count", table.QuoteName(column.Name)))
		} else {
			merged = append(merged, column)
		}
	}
	return merged, nil
}

func (m *schemaMerger) mergeFields(parent table.Path, known, found table.Schema) (_ table.Schema, err error) {
	merged := slices.Clone(known)
	for position, field := range found {
		path := append(slices.Clip(parent), field.Name)
		if found.Index(field.Name) != position {
			return nil, fault.New("DELTA_DUPLICATE_COLUMNS_FOUND", "%s has two columns named %s, ignoring case", m.file, path).
				WithNext("rewrite the file with one of them renamed")
		}
		i := merged.Index(field.Name)
		if i < 0 {
			i, merged = len(merged), append(merged, table.Column(field.Name, table.Of(table.Void)))
		} else if merged[i].Name != field.Name {
			m.notices = append(m.notices, fault.Warningf("%s spells the column %s as %s; an engine that minds letter case, such as delta-rs, misses its values there",
				m.file, table.QuoteName(merged[i].Name), path))
		}
		if len(parent) == 0 && m.partitionColumns.Index(field.Name) >= 0 {
			continue
		}
		if merged[i].Type, err = m.mergeTypes(path, merged[i].Type, field.Type); err != nil {
			return nil, err
		}
	}
	return merged, nil
}

// mergeTypes takes Void as nothing known yet.
func (m *schemaMerger) mergeTypes(path table.Path, known, found table.Type) (table.Type, error) {
	isInt32 := func(t table.Type) bool { return t.Kind.Integral() && t.Kind != table.Long }
	switch {
	case found.Kind == table.Void:
		return known, nil
	case isInt32(known) && isInt32(found): // Parquet stores these alike
		return table.Of(max(known.Kind, found.Kind)), nil
	case known.Kind != table.Void && (known.Kind != found.Kind || known.Precision != found.Precision || known.Scale != found.Scale):
		return known, fault.New("DELTA_FAILED_TO_MERGE_FIELDS", "%s is %s in %s, but %s in the files before it", path, found, m.file, known).
			WithNext("rewrite some of the files so that the types agree")
	case found.Kind == table.Struct:
		fields, err := m.mergeFields(path, known.Fields, found.Fields)
		return table.StructOf(fields...), err
	case found.Kind == table.Array, found.Kind == table.Map:
		parts, err := m.mergeFields(path, known.Fields, found.Fields)
		return table.Type{Kind: found.Kind, Fields: parts}, err
	default:
		return found, nil
	}
}
