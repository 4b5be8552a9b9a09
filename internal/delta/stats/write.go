package stats

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/lakesql/lakesql/internal/table"
)

// Policy is a table's choice of which statistics to keep.
type Policy struct {
	// Named, unless nil, lists the columns to index. A struct stands for all of its fields.
	Named []table.Path
	// Leading is otherwise how many leaves to index, from the first; -1 is all.
	Leading int
	// PrefixLength is how many characters of a string bound to keep.
	PrefixLength int
}

// Index is the fields that a table keeps statistics for.
type Index struct {
	columns      table.Schema
	prefixLength int
}

// NewIndex applies a policy to a table's columns, less its partition columns.
func NewIndex(columns table.Schema, policy Policy) Index {
	leaves := 0
	return Index{prefixLength: policy.PrefixLength, columns: prune(columns, nil, func(leaf table.Path) bool {
		if policy.Named != nil {
			return slices.ContainsFunc(policy.Named, func(named table.Path) bool {
				return len(named) <= len(leaf) && slices.EqualFunc(named, leaf[:len(named)], strings.EqualFold)
			})
		}
		leaves++
		return policy.Leading < 0 || leaves <= policy.Leading
	})}
}

func prune(fields table.Schema, parent table.Path, keep func(leaf table.Path) bool) table.Schema {
	var kept table.Schema
	for _, field := range fields {
		path := append(slices.Clip(parent), field.Name)
		if field.Type.Kind == table.Struct {
			if field.Type.Fields = prune(field.Type.Fields, path, keep); field.Type.Fields != nil {
				kept = append(kept, field)
			}
		} else if keep(path) {
			kept = append(kept, field)
		}
	}
	return kept
}

// Columns returns the indexed columns. Their structs may lack fields.
func (x Index) Columns() table.Schema { return x.columns }

// Lacks reports whether a file's statistics have no row count, or say nothing
// of any column although some are indexed.
func (x Index) Lacks(text string) bool {
	if Rows(text) == table.Unknown {
		return true
	}
	describes := func(section string) bool { return gjson.Get(text, section+".*").Exists() }
	return len(x.columns) > 0 && !describes("nullCount") && !describes("minValues")
}

// Loosen marks statistics from Encode as covering deleted rows too.
func Loosen(text string) string { return strings.TrimSuffix(text, "}") + `,"tightBounds":false}` }

// HasBounds reports whether files get a minimum and maximum for a field.
func (x Index) HasBounds(path table.Path) bool {
	field, _, ok := x.columns.Find(path)
	return ok && bounded(field.Type.Kind)
}

func bounded(kind table.Kind) bool {
	return kind.Numeric() || kind == table.String || kind == table.Date || kind == table.Timestamp || kind == table.TimestampNTZ
}

// HasFloats reports whether any indexed field may hold NaN.
func (x Index) HasFloats() bool {
	all := table.StructOf(x.columns...)
	return all.Contains(table.Float) || all.Contains(table.Double)
}

// Encode returns a new file's statistics. A column that may hold NaN gets no maximum.
func (x Index) Encode(file table.NewFile) string {
	leaves := make(map[string]table.ColumnStats, len(file.Columns))
	for _, leaf := range file.Columns {
		leaves[pathKey(leaf.Path)] = leaf.ColumnStats
	}
	section := func(spell func(table.Type, table.ColumnStats) string) string {
		return "{" + members(x.columns, nil, func(path table.Path, leafType table.Type) string {
			if leaf, ok := leaves[pathKey(path)]; ok {
				return spell(leafType, leaf)
			}
			return ""
		}) + "}"
	}
	return `{"numRecords":` + strconv.FormatInt(file.Rows, 10) +
		`,"minValues":` + section(x.minimum) + `,"maxValues":` + section(x.maximum) + `,"nullCount":` + section(nullCount) + "}"
}

func pathKey(path table.Path) string { return strings.Join(path, "\x00") }

// members spells the inside of a JSON object, without the fields that spell as "".
func members(fields table.Schema, parent table.Path, spell func(table.Path, table.Type) string) string {
	var parts []string
	for _, field := range fields {
		path, text := append(slices.Clip(parent), field.Name), ""
		if field.Type.Kind != table.Struct {
			text = spell(path, field.Type)
		} else if inner := members(field.Type.Fields, path, spell); inner != "" {
			text = "{" + inner + "}"
		}
		if text != "" {
			parts = append(parts, quote(field.NameInFiles())+":"+text)
		}
	}
	return strings.Join(parts, ",")
}

func quote(text string) string { return string(gjson.AppendJSONString(nil, text)) }

func nullCount(_ table.Type, leaf table.ColumnStats) string {
	if leaf.Nulls == table.Unknown {
		return ""
	}
	return strconv.FormatInt(leaf.Nulls, 10)
}

func (x Index) minimum(leafType table.Type, leaf table.ColumnStats) string {
	return x.spellBound(leafType, leaf.Min, lower)
}

func (x Index) maximum(leafType table.Type, leaf table.ColumnStats) string {
	if leafType.Kind.Floating() && !leaf.NaNCovered {
		return ""
	}
	return x.spellBound(leafType, leaf.Max, upper)
}

// spellBound returns "" for a bound that not every engine would read correctly.
func (x Index) spellBound(leafType table.Type, value table.Value, outward side) string {
	switch kind := leafType.Kind; {
	case value.IsNull():
		return ""
	case kind.Floating():
		if math.IsNaN(value.Float()) || math.IsInf(value.Float(), 0) {
			return ""
		}
		// A float is spelled as a double, so that it stays exact if the column is widened.
		return value.Text(table.Of(table.Double), time.UTC)
	case kind.Numeric():
		return value.Text(leafType, time.UTC)
	case kind == table.String && outward == lower:
		return quote(validPrefix(value.Str(), x.prefixLength))
	case kind == table.String:
		return spellStringMaximum(value.Str(), x.prefixLength)
	case kind == table.Date:
		return spellTime(time.Unix(value.Int()*86_400, 0), time.DateOnly)
	case kind == table.Timestamp:
		return spellTime(toMillisecond(value.Int(), outward), "2006-01-02T15:04:05.000Z")
	case kind == table.TimestampNTZ:
		return spellTime(toMillisecond(value.Int(), outward), "2006-01-02T15:04:05.000")
	default:
		return ""
	}
}

func toMillisecond(micros int64, outward side) time.Time {
	instant := time.UnixMicro(micros)
	if outward == upper {
		instant = instant.Add(999 * time.Microsecond)
	}
	return instant.Truncate(time.Millisecond)
}

func spellTime(instant time.Time, layout string) string {
	if instant = instant.UTC(); instant.Year() < 1 || instant.Year() > 9999 {
		return ""
	}
	return `"` + instant.Format(layout) + `"`
}

// validPrefix returns up to limit characters, stopping at a byte that is not UTF-8.
func validPrefix(text string, limit int) string {
	end := 0
	for ; limit > 0 && end < len(text); limit-- {
		character, size := utf8.DecodeRuneInString(text[end:])
		if character == utf8.RuneError && size == 1 {
			break
		}
		end += size
	}
	return text[:end]
}

// spellStringMaximum cuts a long maximum and ends it with a character above the next one.
func spellStringMaximum(text string, limit int) string {
	for length := limit; length <= 2*limit; length++ {
		prefix := validPrefix(text, length)
		switch rest := text[len(prefix):]; {
		case rest == "":
			return quote(prefix)
		case rest < "\x7f":
			return quote(prefix + "\x7f")
		case rest < string(utf8.MaxRune):
			return quote(prefix + string(utf8.MaxRune))
		}
	}
	return ""
}
