package expr

import (
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/table"
)

const defaultTimePattern = "yyyy-MM-dd HH:mm:ss"

func calendarFunctions() []definition {
	parts := timeParts()
	sinceEpoch := func(unit int64) builder {
		return typed(longType, unary(ints, ints, total(func(micros int64) int64 { return floorDiv(micros, unit) })), timestampType)
	}
	usualPattern := Literal(table.StringValue(defaultTimePattern), stringType)
	return []definition{
		{"date_format(timestamp, pattern)", "Spells the timestamp by a constant pattern, such as 'yyyy-MM-dd HH'.", buildDateFormat},
		{"from_unixtime(seconds[, pattern])", "Spells the time that many seconds after 1970-01-01 UTC.", withDefault(2, usualPattern, buildFromUnixTime)},
		{"date_trunc(unit, timestamp)", "Returns the start of the year, quarter, month, week, day, hour, minute, second or millisecond.", buildDateTrunc},
		{"trunc(date, unit)", "Returns the first day of the year, quarter, month or week.", typed(dateType, binary(ints, texts, ints, truncateDate), dateType, stringType)},
		{"last_day(date)", "Returns the last day of the month.", typed(dateType, unary(ints, ints, lastDay), dateType)},
		{"unix_timestamp([time, pattern])", "Counts the seconds from 1970-01-01 UTC to a date, a timestamp or a text read by the pattern, or to now.", buildUnixTimestamp},
		{"to_unix_timestamp(time[, pattern])", "Is unix_timestamp for a given time.", buildUnixTimestamp},
		{"unix_date(date)", "Counts the days since 1970-01-01.", typed(intType, unary(ints, ints, total(same[int64])), dateType)},
		{"unix_seconds(timestamp)", "Counts the seconds since 1970-01-01 UTC.", sinceEpoch(microsPerSecond)},
		{"unix_millis(timestamp)", "Counts the milliseconds since 1970-01-01 UTC.", sinceEpoch(1000)},
		{"unix_micros(timestamp)", "Counts the microseconds since 1970-01-01 UTC.", sinceEpoch(1)},
		{"dayofmonth(date)", "Returns the day of the month.", parts["day"]},
		{"dayofyear(date)", "Returns the day of the year, from 1.", parts["doy"]},
		{"weekofyear(date)", "Returns the ISO 8601 week number.", parts["week"]},
		{"weekday(date)", "Returns the day of the week, from 0 for Monday to 6.", datePart(daysSinceMonday)},
	}
}

func daysSinceMonday(t time.Time) int { return (int(t.Weekday()) + 6) % 7 }

func checkedDate(days int64) (int64, error) {
	if days != int64(int32(days)) {
		return 0, errTimeOverflow()
	}
	return days, nil
}

func lastDay(days int64) (int64, error) {
	year, month, _ := civil(days).Date()
	return checkedDate(daysOf(int64(year), int64(month)+1, 0))
}

// truncateDate gives NULL for an unknown unit, as Spark does.
func truncateDate(days int64, unit string) (int64, error) {
	date := civil(days)
	year, month := int64(date.Year()), int64(date.Month())
	switch strings.ToUpper(unit) {
	case "YEAR", "YYYY", "YY":
		return checkedDate(daysOf(year, 1, 1))
	case "QUARTER":
		return checkedDate(daysOf(year, month-(month-1)%3, 1))
	case "MONTH", "MON", "MM":
		return checkedDate(daysOf(year, month, 1))
	case "WEEK":
		return checkedDate(days - int64(daysSinceMonday(date)))
	default:
		return 0, errNull
	}
}

var clockUnits = map[string]int64{
	"DAY": table.MicrosPerDay, "DD": table.MicrosPerDay, "HOUR": 3600 * microsPerSecond, "MINUTE": 60 * microsPerSecond,
	"SECOND": microsPerSecond, "MILLISECOND": 1000, "MICROSECOND": 1,
}

func buildDateTrunc(s site, args []Expr) (Expr, error) {
	return typed(timestampType, binary(texts, ints, ints, func(unit string, instant int64) (int64, error) {
		wall, err := wallOf(instant, s.Zone)
		if err != nil {
			return 0, err
		}
		if length, ok := clockUnits[strings.ToUpper(unit)]; ok {
			start, err := addMicros(wall, -((wall%length + length) % length))
			if err != nil {
				return 0, err
			}
			return instantPreferring(start, (wall-instant)/microsPerSecond, s.Zone)
		}
		days, err := truncateDate(floorDiv(wall, table.MicrosPerDay), unit)
		if err == nil {
			wall, err = midnightOf(days)
		}
		if err != nil {
			return 0, err
		}
		return instantOf(wall, s.Zone)
	}), stringType, timestampType)(s, args)
}

// buildUnixTimestamp uses the pattern for a string only.
func buildUnixTimestamp(s site, args []Expr) (Expr, error) {
	if len(args) == 0 {
		return Literal(table.IntValue(s.Now.Unix()), longType), nil
	}
	switch kindOf(args[0]) {
	case table.TimestampNTZ:
		args = []Expr{s.asUTC(args[0])}
	case table.String:
		parsed, err := withDefault(2, stringLiteral(defaultTimePattern), readingTime(timestampType))(s, args)
		if err != nil {
			return nil, err
		}
		args = []Expr{parsed}
	}
	return typed(longType, unary(ints, ints, total(func(micros int64) int64 { return micros / microsPerSecond })), timestampType)(s, args[:1])
}

func buildFromUnixTime(s site, args []Expr) (Expr, error) {
	seconds, err := s.expect(args[:1], longType)
	if err != nil {
		return nil, err
	}
	instant, err := Cast(s.Env, s.pos, seconds[0], timestampType)
	if err != nil {
		return nil, err
	}
	return buildDateFormat(s, []Expr{instant, args[1]})
}
