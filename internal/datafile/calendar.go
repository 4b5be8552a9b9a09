package datafile

import (
	"cmp"
	"slices"
	"time"

	"github.com/lakesql/lakesql/internal/datafile/internal/parquet"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

// Spark 2, and later versions on request, count days before 1582 in the Julian
// calendar. These footer keys say which calendar a file has.
const (
	sparkVersionKey   = "org.apache.spark.version"
	legacyDateTimeKey = "org.apache.spark.legacyDateTime"
	legacyInt96Key    = "org.apache.spark.legacyINT96"
	sparkTimeZoneKey  = "org.apache.spark.timeZone"
)

// prolepticMark makes Spark take our ancient dates as they are. Without it,
// Spark 3 refuses them as ambiguous.
var prolepticMark = parquet.KeyValue{Key: sparkVersionKey, Value: "3.5.0"}

const (
	// firstGregorianDay is 1582-10-15, from which the calendars agree.
	firstGregorianDay = -141_427
	// firstModernMicro is 1900-01-01, from which Spark's old and new time zone rules agree.
	firstModernMicro = -2_208_988_800_000_000
)

// calendar says which of a file's values are in the legacy calendar.
type calendar struct {
	legacyDateTime, legacyInt96 bool
	zone                        string
}

func calendarOf(footer *parquet.Footer) calendar {
	version, ok := footer.Lookup(sparkVersionKey)
	if !ok {
		return calendar{}
	}
	_, legacyDateTime := footer.Lookup(legacyDateTimeKey)
	_, legacyInt96 := footer.Lookup(legacyInt96Key)
	zone, _ := footer.Lookup(sparkTimeZoneKey)
	return calendar{legacyDateTime: legacyDateTime || version < "3.0.0", legacyInt96: legacyInt96 || version < "3.1.0", zone: zone}
}

// rebases reports whether a leaf's values may change on being read.
func (c calendar) rebases(leaf *parquet.Node) bool {
	if leaf.Type.V == parquet.Int96 {
		return c.legacyInt96
	}
	meaning := leaf.Annotation.Meaning
	return c.legacyDateTime && (meaning == parquet.Date || meaning == parquet.Timestamp && !leaf.Annotation.Local)
}

func (c calendar) dates() converter {
	if !c.legacyDateTime {
		return unchanged
	}
	return func(values parquet.Values) (parquet.Values, error) {
		return mapNumbers(values, func(day int32) (int32, bool) { return int32(rebaseDay(int64(day))), true })
	}
}

// rebaseDay returns the proleptic Gregorian day that has the same year, month
// and day of the month as a day of the legacy calendar.
func rebaseDay(day int64) int64 {
	if day >= firstGregorianDay {
		return day
	}
	// Years are counted from March, which puts leap days last.
	const julianMarchOfYearZero, daysInFourYears = -719_470, 1461
	year, quarterDays := floorDivide(4*(day-julianMarchOfYearZero)+3, daysInFourYears)
	march := time.Date(int(year), time.March, 1, 0, 0, 0, 0, time.UTC)
	return march.Unix()/86_400 + quarterDays/4
}

func (c calendar) timestamps(leaf *parquet.Node) converter {
	if !c.rebases(leaf) {
		return unchanged
	}
	return func(values parquet.Values) (parquet.Values, error) {
		if !slices.ContainsFunc(parquet.View[int64](values), func(micros int64) bool { return micros < firstModernMicro }) {
			return values, nil
		}
		zone := units.Zone(cmp.Or(c.zone, "UTC"))
		if zone == nil {
			return values, parquet.Unsupportedf("timestamps before 1900 were written in a time zone that is not known: %q", c.zone)
		}
		standard := standardOffset(zone)
		return mapNumbers(values, func(micros int64) (int64, bool) { return rebaseMicros(micros, zone, standard), true })
	}
}

// rebaseMicros keeps the wall clock time. Before 1900 the legacy rules give a
// zone today's standard offset, and the new ones its historical offset.
func rebaseMicros(micros int64, zone *time.Location, standard time.Duration) int64 {
	if micros >= firstModernMicro {
		return micros
	}
	day, rest := floorDivide(micros+standard.Microseconds(), table.MicrosPerDay)
	wall := time.UnixMicro(rebaseDay(day)*table.MicrosPerDay + rest).UTC()
	return time.Date(wall.Year(), wall.Month(), wall.Day(), wall.Hour(), wall.Minute(), wall.Second(), wall.Nanosecond(), zone).UnixMicro()
}

func standardOffset(zone *time.Location) time.Duration {
	const pastEveryRuleChange = 2100
	_, january := time.Date(pastEveryRuleChange, time.January, 1, 0, 0, 0, 0, zone).Zone()
	_, july := time.Date(pastEveryRuleChange, time.July, 1, 0, 0, 0, 0, zone).Zone()
	return time.Duration(min(january, july)) * time.Second
}
