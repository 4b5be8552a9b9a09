package iceberg

import (
	"cmp"
	"maps"
	"slices"

	"github.com/apache/iceberg-go"
	icetable "github.com/apache/iceberg-go/table"

	"github.com/lakesql/lakesql/internal/catalog/internal/iceberg/translate"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

var _ table.Reorganizer = (*icebergTable)(nil)

func (*icebergTable) SortOrder(base *table.Snapshot) ([]table.SortKey, error) {
	var keys []table.SortKey
	for _, field := range sourceOf(base).loaded.Metadata().SortOrder().Fields() {
		derived, err := derivation(base, field.SourceID(), field.Transform)
		if err != nil {
			return nil, err
		}
		if derived.Source == nil {
			return nil, fault.New(translate.InvalidMetadata, "the table's sort order needs the field %d, which is not among its columns", field.SourceID()).
				WithNext("give the order in sort_order")
		}
		keys = append(keys, table.SortKey{PartitionField: derived, Descending: field.Direction == icetable.SortDESC, NullsLast: field.NullOrder == icetable.NullsLast})
	}
	return keys, nil
}

func (*icebergTable) Derivation(base *table.Snapshot, term table.PartitionTerm) (table.PartitionField, error) {
	// Among other columns, the name that a partition value would have might be taken.
	holder := table.Schema{base.Schema[base.Schema.Index(term.Column[0])]}
	field, err := newPartitionField(sourceOf(base).schema, holder, term)
	if err != nil {
		return table.PartitionField{}, err
	}
	return derivation(base, field.SourceID(), field.Transform)
}

func derivation(base *table.Snapshot, sourceID int, transform iceberg.Transform) (table.PartitionField, error) {
	field := iceberg.PartitionField{SourceIDs: []int{sourceID}, FieldID: iceberg.PartitionDataIDStart, Name: transform.String(), Transform: transform}
	spec, err := translate.Spec(iceberg.NewPartitionSpec(field), base.Schema, nil)
	if err != nil {
		return table.PartitionField{}, err
	}
	return spec.Fields[0], nil
}

func (*icebergTable) Specs(base *table.Snapshot) []*table.PartitionSpec {
	return slices.SortedFunc(maps.Values(sourceOf(base).specs), func(a, b *table.PartitionSpec) int { return cmp.Compare(a.ID, b.ID) })
}
