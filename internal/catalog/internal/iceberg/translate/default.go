package translate

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"math/big"
	"strconv"
	"time"

	"github.com/apache/arrow-go/v18/arrow/decimal128"

	"github.com/lakesql/lakesql/internal/table"
)

// Default reads a field's initial or write default, as decoded from JSON.
func Default(field table.Field, decoded any) (table.Value, error) {
	if decoded == nil {
		return table.Null, nil
	}
	text, err := json.Marshal(decoded)
	if err != nil {
		return table.Null, err
	}
	return jsonValue(field, text)
}

func jsonValue(field table.Field, raw json.RawMessage) (table.Value, error) {
	text := string(raw)
	switch {
	case text == "null":
		return table.Null, nil
	case field.Type.Kind == table.Struct:
		return jsonStruct(field.Type.Fields, raw)
	case field.Type.Kind == table.Array:
		var elements []json.RawMessage
		if err := json.Unmarshal(raw, &elements); err != nil {
			return table.Null, err
		}
		items, err := jsonValues(field.Type.Fields[0], elements)
		return table.NestedValue(items...), err
	case field.Type.Kind == table.Map:
		return jsonMap(field.Type.Fields, raw)
	case raw[0] == '"':
		if err := json.Unmarshal(raw, &text); err != nil {
			return table.Null, err
		}
	}
	return textValue(field, text)
}

func jsonValues(field table.Field, raw []json.RawMessage) (values []table.Value, err error) {
	values = make([]table.Value, len(raw))
	for i := range raw {
		if values[i], err = jsonValue(field, raw[i]); err != nil {
			return nil, err
		}
	}
	return values, nil
}

func jsonStruct(fields table.Schema, raw json.RawMessage) (_ table.Value, err error) {
	var byID map[int32]json.RawMessage
	if err := json.Unmarshal(raw, &byID); err != nil {
		return table.Null, err
	}
	items := make([]table.Value, len(fields))
	for i, field := range fields {
		if items[i] = field.Initial; byID[field.ID] == nil {
			continue
		}
		if items[i], err = jsonValue(field, byID[field.ID]); err != nil {
			return table.Null, err
		}
	}
	return table.NestedValue(items...), nil
}

func jsonMap(parts table.Schema, raw json.RawMessage) (table.Value, error) {
	var lists struct{ Keys, Values []json.RawMessage }
	if err := json.Unmarshal(raw, &lists); err != nil || len(lists.Keys) != len(lists.Values) {
		return table.Null, fmt.Errorf("%s is no map", raw)
	}
	entries, err := jsonValues(parts[0], lists.Keys)
	if err != nil {
		return table.Null, err
	}
	values, err := jsonValues(parts[1], lists.Values)
	for i, value := range values {
		entries[i] = table.NestedValue(entries[i], value)
	}
	return table.NestedValue(entries...), err
}

var timeLayouts = map[table.Kind]string{table.Date: time.DateOnly, table.Timestamp: time.RFC3339, table.TimestampNTZ: "2006-01-02T15:04:05"}

func textValue(field table.Field, text string) (table.Value, error) {
	switch kind := field.Type.Kind; kind {
	case table.Boolean:
		truth, err := strconv.ParseBool(text)
		return table.BoolValue(truth), err
	case table.Integer, table.Long:
		number, err := strconv.ParseInt(text, 10, 64)
		if err == nil && (number >= 1<<53 || number <= -1<<53) {
			// iceberg-go decoded it as a float, and would write that back in a commit.
			err = fmt.Errorf("a default near %d has more digits than can be kept exactly", number)
		}
		return table.IntValue(number), err
	case table.Float:
		number, err := strconv.ParseFloat(text, 32)
		return table.FloatValue(number), err
	case table.Double:
		number, err := strconv.ParseFloat(text, 64)
		return table.FloatValue(number), err
	case table.Decimal:
		if number, ok := new(big.Rat).SetString(text); ok {
			number.Mul(number, new(big.Rat).SetInt(decimal128.GetScaleMultiplier(int(field.Type.Scale)).BigInt()))
			if number.IsInt() && number.Num().BitLen() < 128 {
				return table.DecimalValue(decimal128.FromBigInt(number.Num())), nil
			}
		}
	case table.String:
		return canonical(field, table.StringValue(text))
	case table.Binary:
		data, err := hex.DecodeString(text)
		return table.StringValue(string(data)), err
	case table.Date, table.Timestamp, table.TimestampNTZ:
		instant, err := time.Parse(timeLayouts[kind], text)
		if kind == table.Date {
			return table.IntValue(instant.UnixMicro() / table.MicrosPerDay), err
		}
		return table.IntValue(instant.UnixMicro()), err
	}
	return table.Null, fmt.Errorf("%s is no value of type %s", text, field.Type)
}
