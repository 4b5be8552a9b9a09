package metrics

import (
	"encoding/binary"
	"math"
	"unicode/utf8"

	"github.com/apache/iceberg-go"

	"github.com/lakesql/lakesql/internal/table"
)

// Record gives an entry what the modes keep of a file with these columns.
func (m Modes) Record(entry *iceberg.DataFileBuilder, columns table.Schema, leaves []table.LeafStats) {
	values, nulls, nans := map[int]int64{}, map[int]int64{}, map[int]int64{}
	lower, upper := map[int][]byte{}, map[int][]byte{}
	for _, leaf := range leaves {
		field, _, found := columns.Find(leaf.Path)
		id := int(field.ID)
		mode := m[id]
		if !found || !mode.counts || leaf.Rows == table.Unknown {
			continue
		}
		if values[id] = leaf.Rows; leaf.Nulls != table.Unknown {
			nulls[id] = leaf.Nulls
		}
		// How many values are NaN is known only if none is.
		if field.Type.Kind.Floating() && (leaf.Nulls == leaf.Rows || leaf.NaNCovered && !leaf.Max.IsNull() && !math.IsNaN(leaf.Max.Float())) {
			nans[id] = 0
		}
		if bound, ok := mode.bound(field.Type, leaf.Min, false); ok {
			lower[id] = bound
		}
		if bound, ok := mode.bound(field.Type, leaf.Max, true); ok {
			upper[id] = bound
		}
	}
	entry.ValueCounts(values).NullValueCounts(nulls).NaNValueCounts(nans).LowerBoundValues(lower).UpperBoundValues(upper)
}

// bound spells a value as a manifest does, or is false if it can be no bound.
func (m Mode) bound(valueType table.Type, value table.Value, upper bool) ([]byte, bool) {
	if m.length == 0 || value.IsNull() {
		return nil, false
	}
	switch valueType.Kind {
	case table.Boolean:
		return []byte{byte(value.Int())}, true
	case table.Integer, table.Date:
		return binary.LittleEndian.AppendUint32(nil, uint32(value.Int())), true
	case table.Long, table.Timestamp, table.TimestampNTZ:
		return binary.LittleEndian.AppendUint64(nil, uint64(value.Int())), true
	case table.Float, table.Double:
		return floatBound(valueType.Kind, value.Float(), upper)
	case table.Decimal:
		spelled, err := iceberg.DecimalLiteral{Val: value.Decimal(), Scale: int(valueType.Scale)}.MarshalBinary()
		return spelled, err == nil
	case table.String:
		return textBound(value.Str(), m.length, upper)
	case table.Binary:
		return bytesBound([]byte(value.Str()), m.length, upper)
	default:
		return nil, false
	}
}

func floatBound(kind table.Kind, value float64, upper bool) ([]byte, bool) {
	// Iceberg orders -0 before 0, which our statistics do not tell apart.
	if value == 0 {
		if value = 0; !upper {
			value = math.Copysign(0, -1)
		}
	}
	if kind == table.Float {
		return binary.LittleEndian.AppendUint32(nil, math.Float32bits(float32(value))), !math.IsNaN(value)
	}
	return binary.LittleEndian.AppendUint64(nil, math.Float64bits(value)), !math.IsNaN(value)
}

// textBound raises the last character that it keeps of an upper bound.
func textBound(text string, length int, upper bool) ([]byte, bool) {
	if valid := utf8.ValidString(text); !valid || utf8.RuneCountInString(text) <= length {
		return []byte(text), valid
	}
	kept := []rune(text)[:length]
	if !upper {
		return []byte(string(kept)), true
	}
	const lastBeforeSurrogates, firstAfterSurrogates = 0xD7FF, 0xE000
	for last := length - 1; last >= 0; last-- {
		if kept[last] == lastBeforeSurrogates {
			kept[last] = firstAfterSurrogates - 1
		}
		if kept[last]++; kept[last] <= utf8.MaxRune {
			return []byte(string(kept[:last+1])), true
		}
	}
	return nil, false
}

func bytesBound(data []byte, length int, upper bool) ([]byte, bool) {
	if len(data) <= length || !upper {
		return data[:min(length, len(data))], true
	}
	for last := length - 1; last >= 0; last-- {
		if data[last]++; data[last] != 0 {
			return data[:last+1], true
		}
	}
	return nil, false
}
