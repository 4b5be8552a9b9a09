package expr

import (
	"time"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// A wall clock is held as a TIMESTAMP_NTZ is: in microseconds, read as UTC.

const (
	microsPerSecond = 1_000_000
	secondsPerDay   = 86_400
)

func floorDiv(a, b int64) int64 {
	if a%b < 0 {
		return a/b - 1
	}
	return a / b
}

func errTimeOverflow() error {
	return fault.New("DATETIME_OVERFLOW", "the result lies outside the range of dates or timestamps")
}

func addMicros(a, b int64) (int64, error) {
	if (a+b > a) != (b > 0) {
		return 0, errTimeOverflow()
	}
	return a + b, nil
}

func offsetAt(seconds int64, zone *time.Location) int64 {
	_, offset := time.Unix(seconds, 0).In(zone).Zone()
	return int64(offset)
}

// wallOf returns what clocks in the zone show at an instant.
func wallOf(instant int64, zone *time.Location) (int64, error) {
	if zone == time.UTC {
		return instant, nil
	}
	return addMicros(instant, offsetAt(floorDiv(instant, microsPerSecond), zone)*microsPerSecond)
}

// instantOf returns when clocks in the zone show wall. As in Java, a time that
// occurs twice is the earlier, and one that is skipped moves past the gap.
func instantOf(wall int64, zone *time.Location) (int64, error) {
	if zone == time.UTC {
		return wall, nil
	}
	return instantPreferring(wall, offsetAt(floorDiv(wall, microsPerSecond)-secondsPerDay, zone), zone)
}

// instantPreferring is instantOf with a choice of offset for a time that occurs twice.
func instantPreferring(wall, preferred int64, zone *time.Location) (int64, error) {
	seconds := floorDiv(wall, microsPerSecond)
	before, after := offsetAt(seconds-secondsPerDay, zone), offsetAt(seconds+secondsPerDay, zone)
	for _, offset := range [...]int64{preferred, before, after} {
		if offsetAt(seconds-offset, zone) == offset {
			return addMicros(wall, -offset*microsPerSecond)
		}
	}
	return addMicros(wall, -before*microsPerSecond)
}

// midnightOf returns the wall clock at the start of a date.
func midnightOf(days int64) (int64, error) {
	wall, exact := multiplyExact(days, table.MicrosPerDay)
	if !exact {
		return 0, errTimeOverflow()
	}
	return wall, nil
}

func civil(days int64) time.Time { return time.Unix(days*secondsPerDay, 0).UTC() }

// daysOf returns the date, carrying over months and days that are out of range.
func daysOf(year, month, day int64) int64 {
	return time.Date(int(year), time.Month(month), int(day), 0, 0, 0, 0, time.UTC).Unix() / secondsPerDay
}

// validDate returns the date, if there is such a day.
func validDate(year, month, day int64) (int64, bool) {
	days := daysOf(year, month, day)
	return days, month >= 1 && month <= 12 && int64(civil(days).Day()) == day && days == int64(int32(days))
}

// addMonths keeps the day of the month, or takes the last of a shorter month.
func addMonths(days, months int64) (int64, error) {
	year, month, day := civil(days).Date()
	y, m := int64(year), int64(month)+months
	moved := min(daysOf(y, m, int64(day)), daysOf(y, m+1, 0))
	if moved != int64(int32(moved)) {
		return 0, errTimeOverflow()
	}
	return moved, nil
}

// moveInstant adds months and days on the zone's calendar, keeping the time of day.
func moveInstant(instant, months, days int64, zone *time.Location) (int64, error) {
	wall, err := wallOf(instant, zone)
	if err != nil {
		return 0, err
	}
	date := floorDiv(wall, table.MicrosPerDay)
	moved, err := addMonths(date, months)
	if err != nil {
		return 0, err
	}
	shift, err := midnightOf(moved + days - date)
	if err != nil {
		return 0, err
	}
	movedWall, err := addMicros(wall, shift)
	if err != nil {
		return 0, err
	}
	return instantPreferring(movedWall, (wall-instant)/microsPerSecond, zone)
}

func (env Env) today() int64 {
	year, month, day := env.Now.In(env.Zone).Date()
	return daysOf(int64(year), int64(month), int64(day))
}

// zoneFor returns the zone whose calendar a type's values follow.
func (env Env) zoneFor(kind table.Kind) *time.Location {
	if kind == table.Timestamp {
		return env.Zone
	}
	return time.UTC
}
