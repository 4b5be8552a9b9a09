package translate

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/big"

	"github.com/apache/arrow-go/v18/arrow/decimal128"
	"github.com/apache/iceberg-go"
	"github.com/google/uuid"

	"github.com/lakesql/lakesql/internal/table"
)

// InvalidMetadata is the class of the error for metadata that breaks the format's rules.
const InvalidMetadata = "ICEBERG_INVALID_METADATA"

// Literal returns a value of a field as iceberg-go's literal, or nil for NULL.
// Its MarshalBinary is the spelling of a bound in a manifest.
func Literal(field table.Field, value table.Value) (iceberg.Literal, error) {
	value, err := field.Form.Store(value)
	if err != nil || value.IsNull() {
		return nil, err
	}
	switch field.Form.Kind {
	case table.UUIDForm:
		return iceberg.UUIDLiteral([]byte(value.Str())), nil
	case table.FixedForm:
		return iceberg.FixedLiteral(value.Str()), nil
	case table.TimeForm:
		return iceberg.TimeLiteral(value.Int()), nil
	case table.NanosForm, table.NanosUTCForm:
		return iceberg.TimestampNsLiteral(value.Int()), nil
	}
	switch field.Type.Kind {
	case table.Boolean:
		return iceberg.BoolLiteral(value.Bool()), nil
	case table.Byte, table.Short, table.Integer:
		return iceberg.Int32Literal(value.Int()), nil
	case table.Long:
		return iceberg.Int64Literal(value.Int()), nil
	case table.Float:
		return iceberg.Float32Literal(value.Float()), nil
	case table.Double:
		return iceberg.Float64Literal(value.Float()), nil
	case table.Decimal:
		return iceberg.DecimalLiteral{Val: value.Decimal(), Scale: int(field.Type.Scale)}, nil
	case table.String:
		return iceberg.StringLiteral(value.Str()), nil
	case table.Binary:
		return iceberg.BinaryLiteral(value.Str()), nil
	case table.Date:
		return iceberg.DateLiteral(value.Int()), nil
	case table.Timestamp, table.TimestampNTZ:
		return iceberg.TimestampLiteral(value.Int()), nil
	default:
		return nil, fmt.Errorf("a value of type %s has no literal", field.Type)
	}
}

// valueOfDatum reads a partition value of a manifest, or a literal's Any, as a field.
// The field's type may have been promoted since.
func valueOfDatum(field table.Field, datum any) (table.Value, error) {
	var stored table.Value
	var fits bool
	switch kind := field.Type.Kind; datum := datum.(type) {
	case nil:
		return table.Null, nil
	case bool:
		stored, fits = table.BoolValue(datum), kind == table.Boolean
	case float32:
		stored, fits = table.FloatValue(float64(datum)), kind.Floating()
	case float64:
		stored, fits = table.FloatValue(datum), kind.Floating()
	case iceberg.Decimal:
		stored, fits = table.DecimalValue(datum.Val), kind == table.Decimal
	case iceberg.DecimalLiteral:
		stored, fits = table.DecimalValue(datum.Val), kind == table.Decimal
	case string:
		if field.Form.Kind == table.UUIDForm {
			return canonical(field, table.StringValue(datum))
		}
		return bytesValue(field, []byte(datum))
	case []byte:
		return bytesValue(field, datum)
	case uuid.UUID:
		return bytesValue(field, datum[:])
	case iceberg.Date:
		return daysValue(field, int64(datum))
	default:
		stored, fits = countOf(datum)
		fits = fits && isCount(field)
	}
	if !fits {
		return table.Null, fmt.Errorf("the %T %v is no value of type %s", datum, datum, field.Type)
	}
	return field.Form.Present(stored)
}

func countOf(datum any) (table.Value, bool) {
	switch datum := datum.(type) {
	case int:
		return table.IntValue(int64(datum)), true
	case int32:
		return table.IntValue(int64(datum)), true
	case int64:
		return table.IntValue(datum), true
	case iceberg.Time:
		return table.IntValue(int64(datum)), true
	case iceberg.Timestamp:
		return table.IntValue(int64(datum)), true
	case iceberg.TimestampNano:
		return table.IntValue(int64(datum)), true
	default:
		return table.Null, false
	}
}

func isCount(field table.Field) bool {
	kind := field.Type.Kind
	return kind.Integral() || kind == table.Date || kind == table.Timestamp || kind == table.TimestampNTZ || field.Form.Counted()
}

// canonical respells a value of a field as reading it from a file would.
func canonical(field table.Field, value table.Value) (table.Value, error) {
	stored, err := field.Form.Store(value)
	if err != nil {
		return table.Null, err
	}
	return field.Form.Present(stored)
}

// daysValue reads a date as a field that is one, or was one.
func daysValue(field table.Field, days int64) (table.Value, error) {
	perDay := int64(1)
	switch {
	case field.Type.Kind == table.TimestampNTZ:
		perDay = table.MicrosPerDay
	case field.Form.Kind == table.NanosForm:
		perDay = 1000 * table.MicrosPerDay
	case field.Type.Kind != table.Date:
		return table.Null, fmt.Errorf("a date is no value of type %s", field.Type)
	}
	if days*perDay/perDay != days {
		return table.Null, fmt.Errorf("day %d is beyond every timestamp", days)
	}
	return field.Form.Present(table.IntValue(days * perDay))
}

func bytesValue(field table.Field, data []byte) (table.Value, error) {
	switch kind := field.Type.Kind; {
	case kind == table.Decimal && len(data) > 0:
		number := new(big.Int).SetBytes(data)
		if data[0] >= 0x80 {
			number.Sub(number, new(big.Int).Lsh(big.NewInt(1), uint(8*len(data))))
		}
		if number.BitLen() < 128 {
			return table.DecimalValue(decimal128.FromBigInt(number)), nil
		}
	case (kind == table.String || kind == table.Binary) && !field.Form.Counted():
		return field.Form.Present(table.StringValue(string(data)))
	}
	return table.Null, fmt.Errorf("the bytes %x are no value of type %s", data, field.Type)
}

// Bound reads a bound of a manifest as a field, whose type may have been
// promoted since. A bound that is absent, NaN or unreadable is NULL.
func Bound(field table.Field, data []byte) table.Value {
	value, err := boundOf(field, data)
	if err != nil || data == nil || field.Type.Kind.Floating() && math.IsNaN(value.Float()) {
		return table.Null
	}
	return value
}

func boundOf(field table.Field, data []byte) (table.Value, error) {
	switch kind := field.Type.Kind; {
	case kind == table.Boolean && len(data) == 1:
		return table.BoolValue(data[0] != 0), nil
	case kind.Floating() && len(data) == 4:
		return valueOfDatum(field, math.Float32frombits(binary.LittleEndian.Uint32(data)))
	case kind == table.Double && len(data) == 8:
		return valueOfDatum(field, math.Float64frombits(binary.LittleEndian.Uint64(data)))
	case kind.Integral() && len(data) == 4:
		return valueOfDatum(field, int32(binary.LittleEndian.Uint32(data)))
	case isCount(field) && len(data) == 4:
		return daysValue(field, int64(int32(binary.LittleEndian.Uint32(data))))
	case isCount(field) && len(data) == 8:
		return valueOfDatum(field, int64(binary.LittleEndian.Uint64(data)))
	default:
		return bytesValue(field, data)
	}
}
