// Package spelling reads numbers, dates and other values as people write them.
//
// A Profile watches all of a column's values, and yields the column's type and
// its Convention. A value that the convention leaves open to two readings, or
// that its type cannot hold exactly, is an error and never a guess.
package spelling

import (
	"encoding/base64"
	"encoding/hex"
	"strings"

	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// Convention is how a column spells its values. Zero fields are not known.
type Convention struct {
	Env expr.Env
	// Mark is the decimal separator.
	Mark              byte
	Dates, Timestamps DateStyle
	// DropZeros lets 007 be the number 7.
	DropZeros bool
	// The disputes say how a column contradicts itself.
	markDispute, orderDispute string
}

const nullAdvice = "if it stands for NULL, name it in the option nullValue"

// The messages of errors are predicates, to follow the value.
func malformed(problem, next string) error {
	return fault.New("MALFORMED_RECORD_IN_PARSING", "%s", problem).WithNext("%s", next)
}

func ambiguous(problem, next string) error {
	return fault.New("AMBIGUOUS_FILE_VALUE", "%s", problem).WithNext("%s", next)
}

// Parse reads text as a value of a type that is not nested. Blank text is NULL,
// unless it is a string. An error's message is to follow the value.
func (c Convention) Parse(text string, to table.Type) (table.Value, error) {
	if to.Kind == table.String {
		return table.StringValue(text), nil
	}
	switch text = strings.TrimSpace(text); {
	case text == "":
		return table.Null, nil
	case to.Kind.Numeric():
		return c.number(text, to)
	case to.Kind == table.Date, to.Kind == table.Timestamp, to.Kind == table.TimestampNTZ:
		return c.datetime(text, to.Kind)
	case to.Kind == table.Boolean:
		return boolean(text)
	case to.Kind == table.Binary:
		digits, marked := strings.CutPrefix(text, "0x")
		if data, err := hex.DecodeString(digits); marked && err == nil {
			return table.StringValue(string(data)), nil
		}
		return table.Null, malformed("is not binary data", "write it as 0x and hexadecimal digits")
	}
	cast, err := expr.Cast(c.Env, fault.Position{}, expr.Literal(table.StringValue(text), table.Of(table.String)), to)
	if err == nil {
		var value table.Value
		if value, err = expr.EvalRow(cast, nil); err == nil {
			return value, nil
		}
	}
	return table.Null, malformed("is not of type "+to.String(), nullAdvice)
}

// Base64 reads binary data as JSON holds it.
func Base64(text string) (table.Value, error) {
	data, err := base64.StdEncoding.DecodeString(text)
	if err != nil {
		return table.Null, malformed("is not binary data", "write it in Base64")
	}
	return table.StringValue(string(data)), nil
}

func boolean(text string) (table.Value, error) {
	switch strings.ToLower(text) {
	case "true", "t", "yes", "y", "1":
		return table.BoolValue(true), nil
	case "false", "f", "no", "n", "0":
		return table.BoolValue(false), nil
	default:
		return table.Null, malformed("is not a boolean", "write true or false; "+nullAdvice)
	}
}
