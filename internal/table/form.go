package table

import (
	"fmt"
	"math"
	"regexp"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/lakesql/lakesql/internal/fault"
)

// Form is a stored type that SQL lacks, or stores otherwise. Its values pass as
// those of a Type that holds each of them exactly, in the same order. The zero
// value is a type's usual form.
type Form struct {
	Kind FormKind
	// Length is the bytes of a FixedForm.
	Length int32
}

// FormKind is a Form without its parameter.
type FormKind uint8

// The forms, with the kind of type that holds each.
const (
	UsualForm    FormKind = iota
	UUIDForm              // String; stored as 16 bytes
	FixedForm             // Binary of one length
	TimeForm              // String; stored as microseconds since midnight
	NanosForm             // String; stored as nanoseconds since the epoch, of a wall clock
	NanosUTCForm          // String; stored as nanoseconds since the epoch
	VariantForm           // Variant, marked as one in files
	SpatialForm           // Binary; neither read nor written
)

var formNames = [...]string{
	UUIDForm: "uuid", TimeForm: "time", NanosForm: "timestamp_ns", NanosUTCForm: "timestamptz_ns",
	VariantForm: "variant", SpatialForm: "geometry or geography",
}

func (f Form) String() string {
	if f.Kind == FixedForm {
		return fmt.Sprintf("fixed[%d]", f.Length)
	}
	return formNames[f.Kind]
}

// Counted reports whether the form stores a count of time.
func (f Form) Counted() bool { return f.Kind >= TimeForm && f.Kind <= NanosUTCForm }

// countLayouts begin with the one that Present uses.
var countLayouts = map[FormKind][]string{
	TimeForm:     {"15:04:05.999999"},
	NanosForm:    {"2006-01-02 15:04:05.999999999", time.DateOnly},
	NanosUTCForm: {"2006-01-02 15:04:05.999999999-07:00", "2006-01-02 15:04:05.999999999Z07:00"},
}

// Present turns a stored value, a count or bytes, into the one that SQL sees.
func (f Form) Present(stored Value) (Value, error) {
	switch {
	case stored.IsNull():
		return Null, nil
	case f.Kind == UUIDForm:
		id, err := uuid.FromBytes([]byte(stored.Str()))
		return StringValue(id.String()), err
	case f.Kind == TimeForm:
		if stored.Int() < 0 || stored.Int() >= MicrosPerDay {
			return Null, fmt.Errorf("%d microseconds are no time of day", stored.Int())
		}
		return StringValue(time.UnixMicro(stored.Int()).UTC().Format(countLayouts[f.Kind][0])), nil
	case f.Counted():
		return StringValue(time.Unix(0, stored.Int()).UTC().Format(countLayouts[f.Kind][0])), nil
	default:
		return stored, nil
	}
}

// Store is the reverse of Present. It refuses a value that the form cannot hold.
func (f Form) Store(value Value) (Value, error) {
	switch {
	case value.IsNull():
		return Null, nil
	case f.Kind == UUIDForm:
		id, err := uuid.Parse(value.Str())
		if err != nil {
			return Null, f.misfit(value, "f79c3e09-677c-4bbd-a479-3f349cb785e7")
		}
		return StringValue(string(id[:])), nil
	case f.Kind == FixedForm && len(value.Str()) != int(f.Length):
		return Null, fault.New("CAST_INVALID_INPUT", "a value of %d bytes cannot be stored as %s", len(value.Str()), f).
			WithNext("give exactly %d bytes", f.Length)
	case f.Counted():
		return f.count(value)
	default:
		return value, nil
	}
}

// belowNanos finds the digits that time.Parse would drop.
var belowNanos = regexp.MustCompile(`[.,]\d{10}`)

func (f Form) count(value Value) (Value, error) {
	for _, layout := range countLayouts[f.Kind] {
		instant, err := time.Parse(layout, strings.Replace(value.Str(), "T", " ", 1))
		switch {
		case err != nil, belowNanos.MatchString(value.Str()):
		case f.Kind == TimeForm:
			if instant.Nanosecond()%1000 == 0 {
				return IntValue(instant.AddDate(1970, 0, 0).UnixMicro()), nil
			}
		case !instant.Before(time.Unix(0, math.MinInt64)) && !instant.After(time.Unix(0, math.MaxInt64)):
			return IntValue(instant.UnixNano()), nil
		}
	}
	return Null, f.misfit(value, time.Date(2030, 1, 31, 23, 59, 59, 5e8, time.UTC).Format(countLayouts[f.Kind][0]))
}

func (f Form) misfit(value Value, example string) error {
	return fault.New("CAST_INVALID_INPUT", "%q cannot be stored as %s", value.Str(), f).WithNext("write it like '%s'", example)
}
