// Package metrics turns the statistics of a new file into those of its manifest
// entry, as far as the table's write.metadata.metrics properties allow.
package metrics

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/apache/iceberg-go"
)

// The properties that choose modes.
const (
	DefaultKey      = "write.metadata.metrics.default"
	ColumnKeyPrefix = "write.metadata.metrics.column."
	MaxInferredKey  = "write.metadata.metrics.max-inferred-column-defaults"
)

// Mode says how much is recorded of one column.
type Mode struct {
	counts bool
	// length is the most characters or bytes of a bound, or 0 for no bounds.
	length int
}

const defaultInferred = 100

var (
	defaultMode = Mode{counts: true, length: 16}
	truncating  = regexp.MustCompile(`^truncate\((\d+)\)$`)
)

// ParseMode reads none, counts, truncate(n) or full.
func ParseMode(text string) (Mode, bool) {
	switch text = strings.ToLower(text); text {
	case "none":
		return Mode{}, true
	case "counts":
		return Mode{counts: true}, true
	case "full":
		return Mode{counts: true, length: math.MaxInt}, true
	}
	if match := truncating.FindStringSubmatch(text); match != nil {
		if length, err := strconv.Atoi(match[1]); err == nil && length > 0 {
			return Mode{counts: true, length: length}, true
		}
	}
	return Mode{}, false
}

// Modes has the mode of each column and struct field, by field id.
type Modes map[int]Mode

// Of reads a table's modes. As in Spark, one that cannot be read is the default.
func Of(schema *iceberg.Schema, properties iceberg.Properties) Modes {
	fallback, given := ParseMode(properties[DefaultKey])
	inferred := math.MaxInt
	if !given {
		fallback, inferred = defaultMode, properties.GetInt(MaxInferredKey, defaultInferred)
	}
	modes := Modes{}
	var visit func(prefix string, fields []iceberg.NestedField)
	visit = func(prefix string, fields []iceberg.NestedField) {
		for _, field := range fields {
			switch fieldType := field.Type.(type) {
			case *iceberg.StructType:
				visit(prefix+field.Name+".", fieldType.FieldList)
			case iceberg.PrimitiveType:
				mode, own := ParseMode(properties[prefix+field.Name])
				if !own && len(modes) < inferred {
					mode = fallback
				}
				modes[field.ID] = mode
			}
		}
	}
	visit(ColumnKeyPrefix, schema.Fields())
	return modes
}

// Bounded reports whether writers record bounds for a field.
func (m Modes) Bounded(fieldID int) bool { return m[fieldID].length > 0 }
