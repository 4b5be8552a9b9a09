package datafile

import (
	"github.com/parquet-go/parquet-go/encoding/thrift"

	"github.com/lakesql/lakesql/internal/datafile/internal/parquet"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

var formAnnotations = map[table.FormKind]parquet.Annotation{
	table.UUIDForm:     {Meaning: parquet.UUID},
	table.TimeForm:     {Meaning: parquet.Time, Local: true},
	table.NanosForm:    {Meaning: parquet.Timestamp, Unit: parquet.Nanos, Local: true},
	table.NanosUTCForm: {Meaning: parquet.Timestamp, Unit: parquet.Nanos},
}

// describeForm gives a leaf the one Parquet type of a form.
func describeForm(element *parquet.Element, form table.Form) {
	switch {
	case form.Counted():
		element.Type = thrift.New(parquet.Int64)
	case form.Kind == table.UUIDForm:
		element.Type, element.Length = thrift.New(parquet.FixedLenByteArray), uuidSize
	default:
		element.Type, element.Length = thrift.New(parquet.FixedLenByteArray), form.Length
	}
	element.Annotate(formAnnotations[form.Kind])
}

// storedInForm reports whether a leaf's pages are spelled as describeForm's are.
func storedInForm(leaf *parquet.Node, form table.Form) bool {
	var own parquet.Element
	describeForm(&own, form)
	if form.Counted() {
		wanted := formAnnotations[form.Kind]
		return leaf.Type.V == own.Type.V && leaf.Annotation.Meaning == wanted.Meaning && leaf.Annotation.Unit == wanted.Unit
	}
	return leaf.Type.V == own.Type.V && leaf.Length == own.Length
}

// fieldConverter returns how a leaf is read as a field, or nil if it cannot be.
func (c calendar) fieldConverter(leaf *parquet.Node, field table.Field) converter {
	switch form := field.Form; {
	case form.Counted():
		if counts := c.countConverter(leaf, form); counts != nil {
			return counts.then(presenter(form))
		}
	case form.Kind != table.UUIDForm:
		return c.converter(leaf, field.Type)
	case storedInForm(leaf, form):
		return presenter(form)
	}
	return nil
}

// countConverter returns how a leaf is read in the units of a form, or nil.
func (c calendar) countConverter(leaf *parquet.Node, form table.Form) converter {
	stored, _ := storedLeafType(leaf)
	switch annotation := leaf.Annotation; {
	case storedInForm(leaf, form):
		return unchanged
	case form.Kind == table.TimeForm:
		if annotation.Meaning == parquet.Time && annotation.Unit == parquet.Millis && leaf.Type.V == parquet.Int32 {
			return longConverter(leaf).then(multiplyBy(1000))
		}
	case stored.Kind == table.Date, isTimestamp(stored.Kind) && leaf.Type.V == parquet.Int64:
		if micros := c.converter(leaf, table.Of(table.TimestampNTZ)); micros != nil {
			return micros.then(multiplyBy(1000))
		}
	}
	return nil
}

// presenter turns the stored values of a form into strings.
func presenter(form table.Form) converter {
	return func(values parquet.Values) (result parquet.Values, _ error) {
		result.Reset(0)
		for i := range values.Len() {
			var stored table.Value
			if form.Counted() {
				stored = table.IntValue(parquet.View[int64](values)[i])
			} else {
				stored = table.StringValue(string(values.At(i)))
			}
			text, err := form.Present(stored)
			if err != nil {
				return values, err
			}
			result.Add([]byte(text.Str()))
		}
		return result, nil
	}
}

// formStorer turns strings or binaries into the stored values of a form.
func formStorer(form table.Form, leaf *parquet.Node) converter {
	return func(values parquet.Values) (parquet.Values, error) {
		result := parquet.NewValues(leaf.Width(), values.Len())
		for i := range values.Len() {
			stored, err := form.Store(table.StringValue(string(values.At(i))))
			switch {
			case err != nil:
				return values, err
			case form.Counted():
				parquet.View[int64](result)[i] = stored.Int()
			default:
				copy(result.At(i), stored.Str())
			}
		}
		return result, nil
	}
}

func unsupportedForm(path table.Path, form table.Form) error {
	return fault.New(classUnsupported, "%s is of type %s, which lakesql can neither read nor write", path, form).
		WithKind(fault.Refused).WithNext("query the other columns, and rewrite the table's files with the engine that made them")
}
