package producer

import (
	"math"
	"slices"

	"github.com/apache/iceberg-go"
	"github.com/google/uuid"
)

// splitByOrder divides entries so that every engine orders the partition values of
// one part alike. Readers skip a manifest by its least and greatest value, and unlike
// iceberg-go, Java compares a UUID as two signed numbers and puts -0 before 0.
func splitByOrder(partition *iceberg.StructType, entries []Entry) (parts [][]Entry) {
	disputed := slices.DeleteFunc(slices.Clone(partition.FieldList), func(field iceberg.NestedField) bool {
		switch field.Type.(type) {
		case iceberg.UUIDType, iceberg.Float32Type, iceberg.Float64Type:
			return false
		default:
			return true
		}
	})
	if len(disputed) == 0 {
		return [][]Entry{entries}
	}
	var keys []string
	for _, entry := range entries {
		values, key := entry.Listed.DataFile().Partition(), make([]byte, len(disputed))
		for i, field := range disputed {
			key[i] = disputedSigns(values[field.ID])
		}
		at := slices.Index(keys, string(key))
		if at < 0 {
			at, keys, parts = len(keys), append(keys, string(key)), append(parts, nil)
		}
		parts[at] = append(parts[at], entry)
	}
	return parts
}

func disputedSigns(value any) byte {
	switch value := value.(type) {
	case uuid.UUID:
		return value[0]&0x80 | value[8]>>7
	case float32:
		return disputedSigns(float64(value))
	case float64:
		if value == 0 && math.Signbit(value) {
			return 1
		}
	}
	return 0
}
