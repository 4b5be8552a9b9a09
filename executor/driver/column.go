package driver

import (
	"database/sql"
	"database/sql/driver"
	"reflect"
	"time"

	"github.com/lakesql/lakesql/internal/render"
	"github.com/lakesql/lakesql/internal/table"
)

// column says how the values of one SQL type reach Go.
type column struct {
	// scanType takes any of the values, and NULL.
	scanType reflect.Type
	// convert is never given NULL.
	convert func(table.Value) driver.Value
}

func scanned[Into any, Value any](convert func(table.Value) Value) column {
	return column{reflect.TypeFor[Into](), func(value table.Value) driver.Value { return convert(value) }}
}

func columnOf(t table.Type, zone *time.Location) column {
	instantIn := func(zone *time.Location) column {
		return scanned[sql.NullTime](func(v table.Value) time.Time { return time.UnixMicro(v.Int()).In(zone) })
	}
	switch kind := t.Kind; {
	case kind == table.Boolean:
		return scanned[sql.NullBool](table.Value.Bool)
	case kind.Integral():
		return scanned[sql.NullInt64](table.Value.Int)
	case kind.Floating():
		return scanned[sql.NullFloat64](table.Value.Float)
	case kind == table.Binary:
		return scanned[[]byte](func(v table.Value) []byte { return []byte(v.Str()) })
	case kind == table.Date:
		return scanned[sql.NullTime](func(v table.Value) time.Time { return time.Unix(0, 0).UTC().AddDate(0, 0, int(v.Int())) })
	case kind == table.Timestamp:
		return instantIn(zone)
	case kind == table.TimestampNTZ:
		return instantIn(time.UTC)
	case kind.Nested():
		return scanned[[]byte](render.JSONEncoder(t, zone))
	default:
		// Text is exact for decimals and intervals, which no type of database/sql is.
		return scanned[sql.NullString](func(v table.Value) string { return v.Text(t, zone) })
	}
}
