package digest

import (
	"testing"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

func TestAVariantCountsByItsMeaning(t *testing.T) {
	sum := func(metadata, value string) (Sum, error) {
		cell := table.NestedValue(table.StringValue(value), table.StringValue(metadata))
		return Of(t.Context(), table.RowsOf(table.Schema{table.Column("v", table.Of(table.Variant))}, []table.Value{cell}), 1)
	}
	const ab, ba = "\x01\x02\x00\x01\x02ab", "\x01\x02\x00\x01\x02ba"
	// Both are {"a": -1, "b": ["x"]}, with other key ids, orders and widths.
	short, shortErr := sum(ab, "\x02\x02\x00\x01\x00\x02\x08"+"\x0c\xff"+"\x03\x01\x00\x02\x05x")
	long, longErr := sum(ba, "\x02\x02\x01\x00\x0d\x00\x10"+"\x13\x01\x00\x00\x00\x00\x06\x40\x01\x00\x00\x00x"+"\x10\xff\xff")
	swapped, swappedErr := sum(ba, "\x02\x02\x00\x01\x00\x02\x08"+"\x0c\xff"+"\x03\x01\x00\x02\x05x")
	if shortErr != nil || longErr != nil || swappedErr != nil || short != long || short == swapped {
		t.Errorf("got %v, %v and %v; errors %v, %v and %v", short, long, swapped, shortErr, longErr, swappedErr)
	}
	if _, err := sum(ab, "\x02\x02\x00"); fault.ClassOf(err) != "MALFORMED_VARIANT" {
		t.Errorf("a truncated variant gave %v", err)
	}
}
