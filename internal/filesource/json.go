package filesource

import (
	"context"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/lakesql/lakesql/internal/filesource/internal/spelling"
	"github.com/lakesql/lakesql/internal/filesource/internal/textfile"
	"github.com/lakesql/lakesql/internal/table"
)

type jsonFile struct {
	textFile
	root shape
	// shapes counts the fields at every depth.
	shapes int
}

// shape is what the values at one place in a file's objects have in common.
type shape struct {
	// name and line are those of the key's first use.
	name string
	line int64
	// wanted is the table's type for the place, or Void.
	wanted table.Type

	hasText, hasBoolean, hasNumber, hasObject bool
	texts, numbers                            spelling.Profile
	convention                                *spelling.Convention

	fields []*shape
	// byKey has each spelling of a field's key, and nil for a key that is left out.
	byKey map[string]*shape
	// element is the shape of an array's elements or a map's values.
	element *shape
}

func surveyJSON(ctx context.Context, s *Surveyed) (body, error) {
	text, err := openText(ctx, s)
	if err != nil {
		return nil, err
	}
	f := &jsonFile{textFile: text}
	if s.target != nil {
		f.root.wanted = table.StructOf(s.target...)
	}
	err = f.scan(ctx, func(text *textfile.Text) error {
		return text.EachObject(func(object gjson.Result, line int64) error {
			s.Rows++
			return f.observe(&f.root, object, line)
		})
	})
	f.root.settle(s.options.convention)
	for _, field := range f.root.fields {
		if err == nil {
			_, err = s.addColumn(atLine(field.line), field.name, field.inferred())
		}
	}
	return f, err
}

func (f *jsonFile) observe(at *shape, value gjson.Result, line int64) (err error) {
	switch {
	case value.Type == gjson.Null, at.wanted.Kind == table.String:
	case value.Type == gjson.String:
		if at.hasText = true; f.target != nil {
			at.texts.Observe(value.Str, line, &f.options.convention)
		}
	case value.Type == gjson.Number:
		at.hasNumber = true
		at.numbers.ObserveNumber(value.Raw)
	case value.IsBool():
		at.hasBoolean = true
	case value.IsArray(), at.wanted.Kind == table.Map:
		if at.element == nil {
			at.element = &shape{}
			if parts := at.wanted.Fields; len(parts) > 0 {
				at.element.wanted = parts[len(parts)-1].Type
			}
		}
		value.ForEach(func(_, item gjson.Result) bool {
			err = f.observe(at.element, item, line)
			return err == nil
		})
	default:
		at.hasObject = true
		value.ForEach(func(key, item gjson.Result) bool {
			var field *shape
			if field, err = f.field(at, key.Str, line); field != nil {
				err = f.observe(field, item, line)
			}
			return err == nil
		})
	}
	return err
}

// field returns the shape of a key's values, or nil if they are left out.
func (f *jsonFile) field(object *shape, key string, line int64) (*shape, error) {
	const mostFields = 10_000
	if field, ok := object.byKey[key]; ok {
		return field, nil
	}
	if f.shapes++; f.shapes > mostFields {
		return nil, textfile.Malformed(line, "the objects have over %d different keys", mostFields).WithNext("load them with COPY INTO, as a MAP column")
	}
	if object.byKey == nil {
		object.byKey = map[string]*shape{}
	}
	key = strings.Clone(key)
	field := &shape{name: key, line: line}
	if wanted := object.wanted.Fields; object.wanted.Kind == table.Struct {
		c := fieldNamed(wanted, key)
		if c < 0 && !f.options.ignoreExtraColumns {
			return nil, extraColumn(atLine(line), key, wanted)
		}
		if c < 0 {
			object.byKey[key] = nil
			return nil, nil
		}
		field.name, field.wanted = wanted[c].Name, wanted[c].Type
	}
	for _, known := range object.fields {
		if strings.EqualFold(known.name, field.name) {
			object.byKey[key] = known
			return known, nil
		}
	}
	object.byKey[key], object.fields = field, append(object.fields, field)
	return field, nil
}

// settle decides how the strings at and below a place spell numbers and dates.
func (s *shape) settle(given spelling.Convention) {
	s.convention = &spelling.Conventions([]*spelling.Profile{&s.texts}, given, '.')[0]
	for _, field := range s.fields {
		field.settle(given)
	}
	if s.element != nil {
		s.element.settle(given)
	}
}

// inferred returns the type of a place. One that mixes kinds of value is their JSON text.
func (s *shape) inferred() table.Type {
	var kinds []table.Type
	if s.hasBoolean {
		kinds = append(kinds, table.Of(table.Boolean))
	}
	if s.hasNumber {
		kinds = append(kinds, s.numbers.Type(spelling.Convention{}))
	}
	if s.element != nil {
		kinds = append(kinds, table.ArrayOf(s.element.inferred()))
	}
	if s.hasObject {
		fields := make(table.Schema, len(s.fields))
		for i, field := range s.fields {
			fields[i] = table.Column(field.name, field.inferred())
		}
		kinds = append(kinds, table.StructOf(fields...))
	}
	switch {
	case s.hasText, len(kinds) > 1:
		return table.Of(table.String)
	case len(kinds) == 0:
		return table.Of(table.Void)
	default:
		return kinds[0]
	}
}

func (f *jsonFile) read(ctx context.Context, columns table.Schema, emit func(Batch) error) error {
	out := newBatcher(columns, emit)
	err := f.scan(ctx, func(text *textfile.Text) error {
		return text.EachObject(func(object gjson.Result, line int64) error {
			row, failed, err := f.options.jsonFields(object, &f.root, columns)
			if err != nil {
				return inColumn(atLine(line), failed, err)
			}
			return out.add(row, line, len(object.Raw))
		})
	})
	if err != nil {
		return err
	}
	return out.flush()
}
