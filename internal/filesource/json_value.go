package filesource

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/filesource/internal/spelling"
	"github.com/lakesql/lakesql/internal/table"
)

func misfit(text, problem, next string) error {
	return ofValue(text, fault.New("MALFORMED_RECORD_IN_PARSING", "%s", problem).WithNext("%s", next))
}

// unsurveyed stands for the shape of JSON inside a CSV cell or a map's key.
var unsurveyed = &shape{}

// embeddedJSON reads a nested value that is written as JSON text.
func (o *Options) embeddedJSON(text string, to table.Type) (table.Value, error) {
	if strings.TrimSpace(text) == "" {
		return table.Null, nil
	}
	if !gjson.Valid(text) {
		return table.Null, misfit(text, "is not of type "+to.String(), "write nested values as JSON")
	}
	return o.jsonValue(gjson.Parse(text), unsurveyed, to)
}

func (o *Options) jsonValue(value gjson.Result, at *shape, to table.Type) (parsed table.Value, err error) {
	switch {
	case value.Type == gjson.Null:
		return table.Null, nil
	case value.Type == gjson.String && !to.Kind.Nested():
		return o.jsonString(value.Str, at, to)
	case to.Kind == table.String:
		return table.StringValue(value.Raw), nil
	case value.Type == gjson.Number && to.Kind.Numeric():
		if parsed, err = spelling.Number(value.Raw, to); err != nil {
			return parsed, ofValue(value.Raw, err)
		}
		return parsed, nil
	case to.Kind == table.Boolean && value.Type != gjson.JSON:
		return o.jsonString(value.Raw, at, to)
	case to.Kind == table.Struct && value.IsObject():
		fields, _, err := o.jsonFields(value, at, to.Fields)
		return table.NestedValue(fields...), err
	case to.Kind == table.Array && value.IsArray():
		var items []table.Value
		value.ForEach(func(_, item gjson.Result) bool {
			parsed, err = o.jsonValue(item, cmp.Or(at.element, unsurveyed), to.Fields[0].Type)
			items = append(items, parsed)
			return err == nil
		})
		return table.NestedValue(items...), err
	case to.Kind == table.Map && value.IsObject():
		return o.jsonMap(value, at, to)
	default:
		return table.Null, misfit(value.Raw, "is not of type "+to.String(), "correct the value, or convert it in INSERT … SELECT")
	}
}

func (o *Options) jsonString(text string, at *shape, to table.Type) (value table.Value, err error) {
	switch {
	case to.Kind.Nested():
		return o.embeddedJSON(text, to)
	case to.Kind == table.Binary:
		value, err = spelling.Base64(text)
	case at.convention != nil:
		value, err = at.convention.Parse(text, to)
	default:
		plain := o.convention
		plain.Mark = '.'
		value, err = plain.Parse(text, to)
	}
	if err != nil {
		return value, ofValue(text, err)
	}
	return value, nil
}

// jsonFields reads an object as fields. After an error, failed names the key at fault.
func (o *Options) jsonFields(object gjson.Result, at *shape, fields table.Schema) (values []table.Value, failed string, err error) {
	values = make([]table.Value, len(fields))
	given := make([]bool, len(fields))
	object.ForEach(func(key, item gjson.Result) bool {
		failed = key.Str
		c, field := -1, at.byKey[key.Str]
		if field != nil {
			c = fields.Index(field.name)
		} else if at == unsurveyed {
			if c, field = fieldNamed(fields, key.Str), unsurveyed; c < 0 && !o.ignoreExtraColumns {
				err = extraColumn("in its JSON", key.Str, fields)
			}
		}
		switch {
		case c < 0:
		case given[c]:
			err = misfit(key.Str, "is a key twice in one object", "remove one of the two")
		default:
			given[c] = true
			values[c], err = o.jsonValue(item, field, fields[c].Type)
		}
		return err == nil
	})
	return values, failed, err
}

func (o *Options) jsonMap(object gjson.Result, at *shape, to table.Type) (_ table.Value, err error) {
	var entries, keys []table.Value
	object.ForEach(func(name, item gjson.Result) bool {
		var key, value table.Value
		if key, err = o.jsonString(name.Str, unsurveyed, to.Fields[0].Type); err == nil {
			value, err = o.jsonValue(item, cmp.Or(at.element, unsurveyed), to.Fields[1].Type)
		}
		entries, keys = append(entries, table.NestedValue(key, value)), append(keys, key)
		return err == nil
	})
	slices.SortFunc(keys, table.Compare)
	if err == nil && len(keys) > 0 && (keys[0].IsNull() || len(slices.CompactFunc(keys, table.Value.Equal)) < len(entries)) {
		err = misfit(object.Raw, "has a key that is blank or given twice", "give each entry of a map its own key")
	}
	return table.NestedValue(entries...), err
}
