package expr

import (
	"errors"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// Cast converts e as CAST does: a value that does not convert is an error.
func Cast(env Env, pos fault.Position, e Expr, to table.Type) (Expr, error) {
	return caster{site: siteOf(env, pos, "cast")}.cast(e, to)
}

// TryCast converts e as TRY_CAST does: a value that does not convert is NULL.
func TryCast(env Env, pos fault.Position, e Expr, to table.Type) (Expr, error) {
	return caster{site: siteOf(env, pos, "cast"), try: true}.cast(e, to)
}

type caster struct {
	site
	try bool
}

// conversion is one cast in two forms: for a vector, and for a non-NULL value.
type conversion struct {
	kernel kernel
	value  func(table.Value) (table.Value, error)
}

func convert[A, R any](in codec[A], out codec[R], compute func(A) (R, error)) *conversion {
	return &conversion{unary(in, out, compute), func(v table.Value) (table.Value, error) {
		result, err := compute(in.unbox(v))
		return out.box(result), err
	}}
}

func (c caster) cast(e Expr, to table.Type) (Expr, error) {
	from := e.Type()
	if from.Equal(to) {
		if value, ok := AsLiteral(e); ok {
			return computed(value, to), nil
		}
		return e, nil
	}
	if text, ok := AsLiteral(e); ok && from.Kind == table.String && isDatetime(to.Kind) {
		if moment, ok := specialTime(text.Str(), to.Kind, c.Env); ok {
			return Literal(table.IntValue(moment), to), nil
		}
	}
	converter := c.conversion(from, to)
	if converter == nil {
		return nil, fault.New("DATATYPE_MISMATCH.CAST_WITHOUT_SUGGESTION", "%s cannot be cast to %s", from, to).At(c.pos)
	}
	node := c.node(to, converter.kernel, e)
	node.try = c.try
	if !c.try && c.keepsOrder(from.Kind, to.Kind) {
		node.monotone = converter.value
	}
	return fold(node), nil
}

func (c caster) keepsOrder(from, to table.Kind) bool {
	if isDatetime(from) && isDatetime(to) {
		// Where clocks are set back or forward, instants and wall clocks disagree on order.
		return from == table.Date || from != table.Timestamp && to != table.Timestamp || c.Zone.String() == "UTC"
	}
	return from.Numeric() && to.Numeric() && (!from.Floating() || to.Floating())
}

// conversion returns nil for a cast that Spark does not allow.
func (c caster) conversion(from, to table.Type) *conversion {
	switch {
	case from.Kind == table.Void || from.Equal(to):
		return convert(values, values, total(same[table.Value]))
	case to.Kind == table.String:
		return c.toString(from)
	case from.Kind == table.String:
		return c.fromString(to)
	case from.Kind.Nested():
		return c.nested(from, to)
	case to.Kind.Numeric():
		return c.toNumber(from, to)
	case to.Kind == table.Boolean && from.Kind.Numeric():
		return numberToBoolean(from.Kind)
	case isDatetime(to.Kind) && isDatetime(from.Kind):
		return c.betweenDatetimes(from.Kind, to.Kind)
	case to.Kind == table.Timestamp && from.Kind.Numeric():
		return c.secondsToTimestamp(from)
	case isInterval(to.Kind):
		return c.toInterval(from, to)
	default:
		return nil
	}
}

func (c caster) toString(from table.Type) *conversion {
	switch {
	case from.Contains(table.Variant):
		return nil
	case from.Kind == table.Binary:
		return convert(texts, texts, total(same[string]))
	default:
		return convert(values, texts, total(func(v table.Value) string { return v.Text(from, c.Zone) }))
	}
}

func (c caster) betweenDatetimes(from, to table.Kind) *conversion {
	fromZone, toZone := c.zoneFor(from), c.zoneFor(to)
	return convert(ints, ints, func(moment int64) (wall int64, err error) {
		if from == table.Date {
			wall, err = midnightOf(moment)
		} else {
			wall, err = wallOf(moment, fromZone)
		}
		if err != nil || to == table.Date {
			return floorDiv(wall, table.MicrosPerDay), err
		}
		return instantOf(wall, toZone)
	})
}

// nested converts part by part, matching struct fields by position.
func (c caster) nested(from, to table.Type) *conversion {
	if from.Kind != to.Kind || len(from.Fields) != len(to.Fields) {
		return nil
	}
	parts := make([]*conversion, len(from.Fields))
	for i, field := range from.Fields {
		if parts[i] = c.conversion(field.Type, to.Fields[i].Type); parts[i] == nil {
			return nil
		}
	}
	return convert(values, values, func(v table.Value) (table.Value, error) {
		return mapParts(v, to.Kind, func(field int, part table.Value) (table.Value, error) {
			converted, err := parts[field].value(part)
			switch isKey := to.Kind == table.Map && field == 0; {
			case isKey && errors.Is(err, errNull):
				return table.Null, errNullKey()
			case isKey, err == nil, !c.try && !errors.Is(err, errNull):
				return converted, err
			default:
				return table.Null, nil
			}
		})
	})
}

// mapParts rebuilds a nested value from its changed non-NULL parts. Field is
// the part's index in the type's Fields.
func mapParts(v table.Value, kind table.Kind, change func(field int, part table.Value) (table.Value, error)) (table.Value, error) {
	items := slices.Clone(v.Items())
	for i, item := range items {
		var err error
		switch {
		case item.IsNull():
		case kind == table.Map:
			items[i], err = mapParts(item, table.Struct, change)
		case kind == table.Array:
			items[i], err = change(0, item)
		default:
			items[i], err = change(i, item)
		}
		if err != nil {
			return table.Null, err
		}
	}
	return table.NestedValue(items...), nil
}

func (c caster) errInvalid(text string, to table.Type) error {
	if c.try {
		return errNull
	}
	const mostShown = 100
	if len(text) > mostShown {
		text = strings.ToValidUTF8(text[:mostShown], "") + "..."
	}
	return fault.New("CAST_INVALID_INPUT", "%s is not a valid %s", ast.QuoteString(text), to).
		WithNext("correct the value, or use try_cast to get NULL instead")
}

func (c caster) errOverflow(value table.Value, from, to table.Type) error {
	return fault.New("CAST_OVERFLOW", "%s does not fit %s", value.Text(from, c.Zone), to).
		WithNext("use a wider type, or try_cast to get NULL instead")
}
