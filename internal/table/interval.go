package table

import (
	"fmt"
	"strings"
	"time"
)

// IntervalField is one unit of an interval, with its size in months or microseconds.
type IntervalField struct {
	Name string
	Size int64
}

// Separator is what stands between the field and a larger one in a literal.
func (f IntervalField) Separator() string {
	return map[string]string{"month": "-", "hour": " ", "minute": ":", "second": ":"}[f.Name]
}

var intervalFields = map[Kind][]IntervalField{
	YearMonthInterval: {{"year", 12}, {"month", 1}},
	DayTimeInterval:   {{"day", MicrosPerDay}, {"hour", 3_600_000_000}, {"minute", 60_000_000}, {"second", 1_000_000}},
}

// IntervalFields returns the units that an interval type spans, largest first.
// Its Precision counts the units left off the front, and Scale those off the end.
func (t Type) IntervalFields() []IntervalField {
	fields := intervalFields[t.Kind]
	return fields[t.Precision : len(fields)-int(t.Scale)]
}

// IntervalName spells an interval type, as in "interval hour to second".
func (t Type) IntervalName() string {
	fields := t.IntervalFields()
	if len(fields) == 1 {
		return "interval " + fields[0].Name
	}
	return "interval " + fields[0].Name + " to " + fields[len(fields)-1].Name
}

// IntervalText spells an interval as a literal of its type.
func (v Value) IntervalText(t Type) string {
	text, rest := signAndSize(v.Int())
	for i, field := range t.IntervalFields() {
		if i > 0 {
			text += field.Separator()
		}
		format := "%02d"
		if field.Size >= MicrosPerDay || t.Kind == YearMonthInterval {
			format = "%d"
		}
		text += fmt.Sprintf(format, rest/uint64(field.Size))
		rest %= uint64(field.Size)
	}
	text += time.UnixMicro(int64(rest)).Format(".999999")
	return "INTERVAL '" + text + "'" + strings.ToUpper(strings.TrimPrefix(t.IntervalName(), "interval"))
}
