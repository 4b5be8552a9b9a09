package metrics

import (
	"encoding/binary"
	"math"
	"unicode/utf8"

	"github.com/apache/iceberg-go"

	"github.com/lakesql/lakesql/internal/catalog/internal/iceberg/translate"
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
		if bound, ok := mode.bound(field, leaf.Min, false); ok {
			lower[id] = bound
		}
		if bound, ok := mode.bound(field, leaf.Max, true); ok {
			upper[id] = bound
		}
	}
	entry.ValueCounts(values).NullValueCounts(nulls).NaNValueCounts(nans).LowerBoundValues(lower).UpperBoundValues(upper)
}

// bound spells a value as a manifest does, or is false if it can be no bound.
func (m Mode) bound(field table.Field, value table.Value, upper bool) ([]byte, bool) {
	switch kind, form := field.Type.Kind, field.Form.Kind; {
	// Engines disagree on the order of UUIDs.
	case m.length == 0, value.IsNull(), form == table.UUIDForm:
		return nil, false
	case kind.Floating():
		return floatBound(kind, value.Float(), upper)
	case kind == table.String && form == table.UsualForm:
		return textBound(value.Str(), m.length, upper)
	case kind == table.Binary && form == table.UsualForm:
		return bytesBound([]byte(value.Str()), m.length, upper)
	}
	literal, err := translate.Literal(field, value)
	if err != nil {
		return nil, false
	}
	spelled, err := literal.MarshalBinary()
	return spelled, err == nil
}

// Recorded returns the columns, and of structs the fields, that have any metrics.
func (m Modes) Recorded(columns table.Schema) (recorded table.Schema) {
	for _, field := range columns {
		if field.Type.Kind == table.Struct {
			if field.Type.Fields = m.Recorded(field.Type.Fields); field.Type.Fields != nil {
				recorded = append(recorded, field)
			}
		} else if m[int(field.ID)].counts && field.Type.Kind != table.Void && field.Form.Kind != table.SpatialForm {
			recorded = append(recorded, field)
		}
	}
	return recorded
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
