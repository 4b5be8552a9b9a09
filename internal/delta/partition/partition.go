// Package partition converts between typed partition values and their two
// spellings: the text in a Delta log, which readers go by, and the Hive-style
// directory, which means nothing to them.
package partition

import (
	"fmt"
	"math/big"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/apache/arrow-go/v18/arrow/decimal128"

	"github.com/lakesql/lakesql/internal/delta/scalar"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

// nullDirectory stands for NULL in a directory's name.
const nullDirectory = "__HIVE_DEFAULT_PARTITION__"

// Supports reports whether a column of this kind may partition a table.
func Supports(kind table.Kind) bool { return kind >= table.Boolean && kind <= table.TimestampNTZ }

// Parse reads a column's value from the log. Empty text is NULL for every type,
// and a timestamp without an offset is in UTC.
func Parse(column table.Field, text string) (table.Value, error) {
	if text == "" {
		return table.Null, nil
	}
	if kind := column.Type.Kind; kind == table.String || kind == table.Binary {
		return table.StringValue(text), nil
	}
	if text == nullDirectory { // some writers copy the directory's name into the log
		return table.Null, nil
	}
	value, ok := parseTyped(column.Type, strings.TrimSpace(text))
	if !ok {
		return table.Null, fault.New("DELTA_FAILED_CAST_PARTITION_VALUE", "the value %q of partition column %s is not a valid %s",
			text, table.QuoteName(column.Name), column.Type).WithNext("repair the log with the engine that wrote it")
	}
	return value, nil
}

func parseTyped(valueType table.Type, text string) (table.Value, bool) {
	switch kind := valueType.Kind; kind {
	case table.Boolean:
		isTrue := strings.EqualFold(text, "true")
		return table.BoolValue(isTrue), isTrue || strings.EqualFold(text, "false")
	case table.Byte, table.Short, table.Integer, table.Long:
		n, ok := scalar.Integer(text, kind)
		return table.IntValue(n), ok
	case table.Float, table.Double:
		f, ok := scalar.Float(text, kind)
		return table.FloatValue(f), ok
	case table.Decimal:
		return parseDecimal(valueType, text)
	case table.Date:
		days, ok := scalar.Date(text)
		return table.IntValue(days), ok
	case table.Timestamp, table.TimestampNTZ:
		micros, ok := scalar.Timestamp(text)
		return table.IntValue(micros), ok
	default:
		return table.Null, false
	}
}

// parseDecimal rounds half away from zero, as Spark's cast of the text does.
func parseDecimal(valueType table.Type, text string) (table.Value, bool) {
	exact, ok := scalar.Unscaled(text, valueType.Scale)
	if !ok {
		return table.Null, false
	}
	exact.Add(exact, big.NewRat(int64(exact.Sign()), 2))
	unscaled := new(big.Int).Quo(exact.Num(), exact.Denom())
	if !scalar.Fits(unscaled, valueType.Precision) {
		return table.Null, false
	}
	return table.DecimalValue(decimal128.FromBigInt(unscaled)), true
}

// Format spells a column's value for the log. Empty text stands for NULL, which
// is also what an empty string becomes.
func Format(column table.Field, value table.Value) (string, error) {
	text := plainText(column.Type, value)
	switch {
	case text == "" && !column.Nullable:
		return "", fault.New("DELTA_NOT_NULL_CONSTRAINT_VIOLATED", "partition column %s is NOT NULL, and Delta stores an empty partition value as NULL",
			table.QuoteName(column.Name)).WithNext("give the column a value that is not empty")
	case !utf8.ValidString(text):
		return "", fault.New("INVALID_PARTITION_VALUE", "the value %q of partition column %s is not UTF-8, so the log cannot hold it",
			text, table.QuoteName(column.Name)).WithNext("partition by an encoding of the value, such as its hex digits")
	case text != "" && column.Type.Kind == table.Timestamp:
		day, _, _ := strings.Cut(text, " ")
		return day + time.UnixMicro(value.Int()).UTC().Format("T15:04:05.000000Z"), nil
	default:
		return text, nil
	}
}

func plainText(valueType table.Type, value table.Value) string {
	if value.IsNull() {
		return ""
	}
	return value.Text(valueType, time.UTC)
}

// Directory returns the relative directory of a partition, such as a=1/b=x.
func Directory(columns table.Schema, values []table.Value) string {
	names := make([]string, len(columns))
	for i, column := range columns {
		text := escape(plainText(column.Type, values[i]))
		if text == "" {
			text = nullDirectory
		}
		names[i] = storage.FitName(DirectoryPrefix(column.NameInFiles()) + text)
	}
	return strings.Join(names, "/")
}

// DirectoryPrefix returns how the names of a column's directories start.
func DirectoryPrefix(column string) string { return escape(column) + "=" }

func escape(text string) string {
	var escaped strings.Builder
	for _, c := range []byte(text) {
		if c < ' ' || c == 0x7F || strings.IndexByte(`"#%'*/:=?\{[]^`, c) >= 0 {
			fmt.Fprintf(&escaped, "%%%02X", c)
		} else {
			escaped.WriteByte(c)
		}
	}
	return escaped.String()
}
