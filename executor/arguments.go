package executor

import (
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/grammar"
)

// argumentsOf converts a caller's arguments. Its errors never show a value.
func argumentsOf(args []any) ([]grammar.Argument, error) {
	arguments := make([]grammar.Argument, len(args))
	for i, arg := range args {
		label := strconv.Itoa(i + 1)
		if named, ok := arg.(sql.NamedArg); ok {
			if arguments[i].Name, arg = named.Name, named.Value; named.Name != "" {
				label = named.Name
			}
		}
		var err error
		if arguments[i].Value, err = valueOf(arg); err != nil {
			return nil, fault.New("INVALID_SQL_ARG", "argument %s cannot be bound", label).WithKind(fault.Usage).WithCause(err).
				WithNext("pass nil, a bool, a number, a string, a []byte, a time.Time, a time.Duration or a driver.Valuer")
		}
	}
	return arguments, nil
}

// valueOf follows database/sql, but keeps durations and the upper half of uint64.
func valueOf(arg any) (grammar.Value, error) {
	if _, own := arg.(driver.Valuer); !own {
		switch value := reflect.ValueOf(arg); {
		case value.Kind() == reflect.Pointer && !value.IsNil():
			return valueOf(value.Elem().Interface())
		case value.CanUint():
			return grammar.UintValue(value.Uint()), nil
		}
	}
	if period, ok := arg.(time.Duration); ok {
		return grammar.DurationValue(period), nil
	}
	converted, err := driver.DefaultParameterConverter.ConvertValue(arg)
	if err != nil {
		return grammar.Value{}, err
	}
	return standardValue(converted)
}

func standardValue(value driver.Value) (grammar.Value, error) {
	switch value := value.(type) {
	case nil:
		return grammar.NullValue(), nil
	case bool:
		return grammar.BoolValue(value), nil
	case int64:
		return grammar.IntValue(value), nil
	case float64:
		return grammar.FloatValue(value), nil
	case string:
		if !utf8.ValidString(value) {
			return grammar.Value{}, errors.New("the string is not UTF-8; other bytes go in a []byte")
		}
		return grammar.StringValue(value), nil
	case []byte:
		if value == nil {
			return grammar.NullValue(), nil
		}
		return grammar.BinaryValue(value), nil
	case time.Time:
		if year := value.UTC().Year(); year < 1 || year > 9999 {
			return grammar.Value{}, errors.New("the time lies outside the years 1 to 9999")
		}
		return grammar.TimeValue(value), nil
	default:
		return grammar.Value{}, fmt.Errorf("unsupported type %T", value)
	}
}
