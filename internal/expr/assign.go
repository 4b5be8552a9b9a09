package expr

import (
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// Assign converts e to be stored in the field, as INSERT does. It checks CHAR
// and VARCHAR lengths, but not NOT NULL.
func Assign(env Env, pos fault.Position, e Expr, field table.Field) (Expr, error) {
	s, from := siteOf(env, pos, "assign"), e.Type()
	if !assignable(from, field.Type) {
		return nil, fault.New("INCOMPATIBLE_DATA_FOR_TABLE.CANNOT_SAFELY_CAST", "column %s is of type %s, and cannot take %s",
			table.QuoteName(field.Name), field.Type, from).At(pos).WithNext("convert with CAST(value AS type)")
	}
	stored, err := caster{site: s}.cast(e, field.Type)
	if err != nil {
		return nil, err
	}
	if c, ok := stored.(*call); ok && stored != e {
		c.kernel = namingColumn(c.kernel, field)
	}
	if !field.LimitsLength() {
		return stored, nil
	}
	check := s.named("limit length").node(field.Type, unary(values, values, func(v table.Value) (table.Value, error) {
		return fitLength(v, field, field.Name)
	}), stored)
	check.detail = field.Name
	return fold(check), nil
}

// assignable is storable, and lets a string be parsed as Delta tables do.
func assignable(from, to table.Type) bool {
	if from.Kind == to.Kind {
		return slices.EqualFunc(from.Fields, to.Fields, func(a, b table.Field) bool { return assignable(a.Type, b.Type) })
	}
	return storable(from, to) || from.Kind == table.String && !to.Kind.Nested()
}

func namingColumn(cast kernel, field table.Field) kernel {
	return func(f frame) (arrow.Array, error) {
		result, err := cast(f)
		if err == nil {
			return result, nil
		}
		explained := fault.From(err)
		if explained.Class == "CAST_OVERFLOW" || explained.Class == "NUMERIC_VALUE_OUT_OF_RANGE" {
			explained.Class = "CAST_OVERFLOW_IN_TABLE_INSERT"
		}
		explained.Message += " for column " + table.QuoteName(field.Name)
		return nil, explained
	}
}

// fitLength pads a CHAR, and refuses a string that is too long but for a CHAR's padding.
func fitLength(v table.Value, field table.Field, column string) (table.Value, error) {
	if field.Type.Kind.Nested() {
		return mapParts(v, field.Type.Kind, func(i int, part table.Value) (table.Value, error) {
			return fitLength(part, field.Type.Fields[i], column)
		})
	}
	if field.MaxLength == 0 {
		return v, nil
	}
	limit := int64(field.MaxLength)
	kept := firstRunes(v.Str(), limit)
	if excess := v.Str()[len(kept):]; excess != "" && (!field.Padded || strings.Trim(excess, " ") != "") {
		return table.Null, fault.New("DELTA_EXCEED_CHAR_VARCHAR_LIMIT", "column %s takes at most %d characters, but a value has %d",
			table.QuoteName(column), limit, runeCount(v.Str())).WithNext("shorten the value, for example with substring")
	}
	if field.Padded {
		kept += strings.Repeat(" ", int(limit-runeCount(kept)))
	}
	return table.StringValue(kept), nil
}
