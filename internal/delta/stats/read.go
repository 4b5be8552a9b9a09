// Package stats reads and writes the statistics JSON of a Delta data file.
//
// Bounds never exclude a value that the file holds. Where writers are known to
// round or cut a bound it is widened, and whatever cannot be read is unknown.
package stats

import (
	"math"
	"math/big"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/apache/arrow-go/v18/arrow/decimal128"
	"github.com/tidwall/gjson"

	"github.com/lakesql/lakesql/internal/delta/scalar"
	"github.com/lakesql/lakesql/internal/table"
)

// Rows returns a file's number of stored rows, or table.Unknown. It reads no
// further than that number, which writers put first.
func Rows(text string) int64 {
	if !strings.HasSuffix(strings.TrimSpace(text), "}") {
		return table.Unknown
	}
	return count(gjson.Get(text, "numRecords"))
}

func count(number gjson.Result) int64 {
	if n, err := strconv.ParseInt(number.Raw, 10, 64); err == nil && n >= 0 {
		return n
	}
	return table.Unknown
}

// Context is what else is known of a file, that bears on its statistics.
type Context struct {
	Schema table.Schema
	// Widened says that the file may predate a widening of its columns' types.
	Widened bool
	// HasDeletes says that some of its rows are marked as deleted.
	HasDeletes bool
	// NaNCovered says that its writer gives no maximum below a NaN.
	NaNCovered bool
}

// File is the statistics of one file. Columns are decoded when asked for.
type File struct {
	context             Context
	rows                int64
	lows, highs, nulls  gjson.Result
	nullCountsAreBounds bool
}

// Parse indexes a file's statistics.
func Parse(text string, context Context) *File {
	file := &File{context: context, rows: table.Unknown, nullCountsAreBounds: context.HasDeletes}
	if !gjson.Valid(text) {
		return file
	}
	for key, value := range gjson.Parse(text).ForEach {
		switch key.Str {
		case "numRecords":
			file.rows = count(value)
		case "minValues":
			file.lows = value
		case "maxValues":
			file.highs = value
		case "nullCount":
			file.nulls = value
		case "tightBounds":
			file.nullCountsAreBounds = file.nullCountsAreBounds || value.Type == gjson.False
		}
	}
	return file
}

// Column implements table.Stats for the columns that files store.
func (f *File) Column(path table.Path) table.ColumnStats {
	low, high, nulls := f.lows, f.highs, f.nulls
	fieldType := table.StructOf(f.context.Schema...)
	for _, name := range path {
		index := fieldType.Fields.Index(name)
		if fieldType.Kind != table.Struct || index < 0 {
			return table.NoStats
		}
		key := gjson.Escape(fieldType.Fields[index].NameInFiles())
		low, high, nulls, fieldType = member(low, key), member(high, key), member(nulls, key), fieldType.Fields[index].Type
	}
	column := table.ColumnStats{
		Min: f.bound(low, fieldType, lower), Max: f.bound(high, fieldType, upper),
		Nulls: f.nullCount(count(nulls), fieldType.Kind), Rows: f.rows,
	}
	if !column.Max.IsNull() && table.Compare(column.Min, column.Max) > 0 {
		column.Min, column.Max = table.Null, table.Null
	}
	if fieldType.Kind.Floating() && !column.Max.IsNull() {
		column.NaNCovered = f.context.NaNCovered || math.IsNaN(column.Max.Float())
	}
	return column
}

func member(object gjson.Result, key string) gjson.Result {
	if !object.IsObject() {
		return gjson.Result{}
	}
	return object.Get(key)
}

func (f *File) nullCount(nulls int64, kind table.Kind) int64 {
	switch {
	case nulls == 0:
		return 0
	case kind.Nested(): // writers that copy Parquet's counts include empty lists and NULL elements
		return table.Unknown
	case f.rows != table.Unknown && nulls > f.rows, f.nullCountsAreBounds && nulls != f.rows:
		return table.Unknown
	default:
		return nulls
	}
}

// side is the direction in which a bound may safely move.
type side int64

const (
	lower side = -1
	upper side = 1
)

// textOf returns a string's content, and any other value as it is spelled.
func textOf(value gjson.Result) string {
	if value.Type == gjson.String {
		return value.Str
	}
	return value.Raw
}

func (f *File) bound(value gjson.Result, fieldType table.Type, outward side) table.Value {
	text := textOf(value)
	switch kind := fieldType.Kind; {
	case value.Type == gjson.Null:
	case kind == table.Boolean && value.IsBool():
		return table.BoolValue(value.Bool())
	case kind == table.String && value.Type == gjson.String:
		return stringBound(text, outward)
	case kind == table.Decimal:
		return decimalBound(text, fieldType, outward)
	case kind.Floating():
		return f.floatBound(text, kind, outward)
	case kind == table.Timestamp, kind == table.TimestampNTZ:
		return timestampBound(text, outward)
	case kind == table.Date:
		return intOrNull(scalar.Date(text))
	case kind.Integral():
		return intOrNull(scalar.Integer(text, kind))
	}
	return table.Null
}

// stringBound distrusts what follows U+FFFD. It replaces bytes that were not
// UTF-8, and old Spark versions end a cut maximum with it, although emoji sort higher.
func stringBound(text string, outward side) table.Value {
	if at := strings.IndexRune(text, utf8.RuneError); at >= 0 {
		if text = text[:at]; outward == upper {
			text += "\xff\xff"
		}
	}
	return table.StringValue(text)
}

func (f *File) floatBound(text string, kind table.Kind, outward side) table.Value {
	number, ok := scalar.Float(text, kind)
	if !ok || math.IsNaN(number) && outward == lower { // some Parquet writers let one NaN spoil the minimum
		return table.Null
	}
	// A float's shortest digits, read as a double, are not that float.
	if narrow, ok := scalar.Float(text, table.Float); ok && f.context.Widened && (narrow > number) == (outward == upper) {
		number = narrow
	}
	return table.FloatValue(number)
}

// lastOddOffset is when the last zone whose offset had seconds gave it up.
const lastOddOffset = 3 * 365 * table.MicrosPerDay

func timestampBound(text string, outward side) table.Value {
	micros, ok := scalar.Timestamp(text)
	if !ok || micros < math.MinInt64/2 || micros > math.MaxInt64/2 {
		return table.Null
	}
	if _, clock, _ := strings.Cut(text, "T"); micros < lastOddOffset && strings.ContainsAny(clock, "+-") {
		micros += int64(outward) * 60_000_000 // Spark drops the seconds of an offset
	}
	if outward == upper {
		micros += 1000 // writers cut the maximum down to milliseconds
	}
	return table.IntValue(micros)
}

// A double keeps 15 digits exactly, and prints as at most 17.
const (
	exactInDouble = 1e15
	doubleDigits  = 17
)

func decimalBound(text string, fieldType table.Type, outward side) table.Value {
	exact, ok := scalar.Unscaled(text, fieldType.Scale)
	if !ok {
		return table.Null
	}
	unscaled := new(big.Int).Div(exact.Num(), exact.Denom())
	if outward == upper && !exact.IsInt() {
		unscaled.Add(unscaled, big.NewInt(1))
	}
	// delta-rs passes decimals through a double, so few digits may be rounded ones.
	if len(strings.Trim(unscaled.String(), "-0")) <= doubleDigits {
		slack := new(big.Int).Quo(new(big.Int).Abs(unscaled), big.NewInt(exactInDouble))
		unscaled.Add(unscaled, slack.Mul(slack, big.NewInt(int64(outward))))
	}
	if !scalar.Fits(unscaled, fieldType.Precision) {
		return table.Null
	}
	return table.DecimalValue(decimal128.FromBigInt(unscaled))
}
