package expr

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

func clockFunctions() []definition {
	spelling := func(layout string) builder {
		return typed(stringType, unary(ints, texts, total(func(days int64) string { return civil(days).Format(layout) })), dateType)
	}
	return []definition{
		{"timestampadd(unit, count, timestamp)", "Adds units from MICROSECOND to YEAR, as in timestampadd(HOUR, 2, t).", buildTimestampAdd},
		{"timestampdiff(unit, start, end)", "Counts the whole units from start to end on the wall clock.", buildTimestampDiff},
		{"months_between(end, start[, round])", "Counts months, with days as 31sts, rounded to 8 digits unless round is false.", withDefault(3, Literal(table.BoolValue(true), booleanType), buildMonthsBetween)},
		{"make_date(year, month, day)", "Returns the date.", typed(dateType, ternary(ints, ints, ints, ints, makeDate), intType)},
		{"make_timestamp(year, month, day, hour, minute, second)", "Returns the timestamp in the session's time zone.", buildMakeTimestamp},
		{"next_day(date, weekday)", "Returns the first later date that is a weekday such as 'Mon'.", typed(dateType, binary(ints, texts, ints, nextDay), dateType, stringType)},
		{"dayname(date)", "Returns the weekday in three letters.", spelling("Mon")},
		{"monthname(date)", "Returns the month in three letters.", spelling("Jan")},
		{"date_from_unix_date(days)", "Returns the date that many days after 1970-01-01.", typed(dateType, unary(ints, ints, checkedDate), intType)},
		{"timestamp_millis(milliseconds)", "Returns the timestamp that many milliseconds after 1970-01-01 UTC.", afterEpoch(1000)},
		{"timestamp_micros(microseconds)", "Returns the timestamp that many microseconds after 1970-01-01 UTC.", afterEpoch(1)},
		{"from_utc_timestamp(timestamp, zone)", "Moves the timestamp forward by the zone's offset.", shifting(wallOf)},
		{"to_utc_timestamp(timestamp, zone)", "Moves the timestamp back by the zone's offset.", shifting(instantOf)},
		{"current_timezone()", "Returns the session's time zone.", func(s site, _ []Expr) (Expr, error) { return stringLiteral(s.Zone.String()), nil }},
	}
}

// timeUnit is a number of months or else of microseconds.
type timeUnit struct{ months, micros int64 }

func (s site) timeUnit(arg Expr) (timeUnit, error) {
	given, _ := AsLiteral(arg)
	name := strings.ToUpper(given.Str())
	unit := timeUnit{map[string]int64{"YEAR": 12, "QUARTER": 3, "MONTH": 1}[name], clockUnits[name]}
	if name == "WEEK" {
		unit.micros = 7 * table.MicrosPerDay
	}
	if unit == (timeUnit{}) || name == "DD" {
		return unit, fault.New("INVALID_PARAMETER_VALUE.DATETIME_UNIT", "%s does not know this unit", s.name).At(s.pos).
			WithNext("use YEAR, QUARTER, MONTH, WEEK, DAY, HOUR, MINUTE, SECOND, MILLISECOND or MICROSECOND")
	}
	return unit, nil
}

func buildTimestampAdd(s site, args []Expr) (Expr, error) {
	unit, err := s.timeUnit(args[0])
	if err != nil {
		return nil, err
	}
	result := timestampType
	if kindOf(args[2]) == table.TimestampNTZ {
		result = ntzType
	}
	zone := s.zoneFor(result.Kind)
	return typed(result, ternary(texts, ints, ints, ints, func(_ string, count, moment int64) (int64, error) {
		micros, exact := multiplyExact(count, unit.micros)
		switch {
		case !exact || unit.months > 0 && count != int64(int32(count)):
			return 0, errTimeOverflow()
		case unit.months > 0 || unit.micros >= table.MicrosPerDay:
			return moveInstant(moment, count*unit.months, micros/table.MicrosPerDay, zone)
		}
		return addMicros(moment, micros)
	}), stringType, longType, result)(s, args)
}

// wallsOf returns what the session's clocks show at two instants.
func (s site) wallsOf(a, b int64) (wallA, wallB int64, err error) {
	if wallA, err = wallOf(a, s.Zone); err == nil {
		wallB, err = wallOf(b, s.Zone)
	}
	return wallA, wallB, err
}

func buildTimestampDiff(s site, args []Expr) (Expr, error) {
	unit, err := s.timeUnit(args[0])
	if err != nil {
		return nil, err
	}
	subtract := intOperation("-", table.Long)
	return typed(longType, ternary(texts, ints, ints, ints, func(_ string, start, end int64) (int64, error) {
		start, end, err := s.wallsOf(start, end)
		if err != nil {
			return 0, err
		}
		if unit.months > 0 {
			return wholeMonths(start, end) / unit.months, nil
		}
		micros, err := subtract(end, start)
		return micros / unit.micros, err
	}), stringType, timestampType)(s, args)
}

// splitWall returns a wall clock's month counted from year 0, its date and its time of day.
func splitWall(wall int64) (months, days, micros int64) {
	days = floorDiv(wall, table.MicrosPerDay)
	return int64(civil(days).Year())*12 + int64(civil(days).Month()), days, wall - days*table.MicrosPerDay
}

func wholeMonths(start, end int64) int64 {
	_, first, startTime := splitWall(start)
	_, last, endTime := splitWall(end)
	if last > first && endTime < startTime {
		last--
	} else if last < first && endTime > startTime {
		last++
	}
	packed := func(t time.Time) int64 { return (int64(t.Year())*12+int64(t.Month()))*32 + int64(t.Day()) }
	return (packed(civil(last)) - packed(civil(first))) / 32
}

func buildMonthsBetween(s site, args []Expr) (Expr, error) {
	// Seconds count from the day's first instant, which matters when clocks change.
	secondsInMonth := func(instant, days int64) (int64, error) {
		midnight, err := instantOf(days*table.MicrosPerDay, s.Zone)
		return int64(civil(days).Day())*secondsPerDay + (instant-midnight)/microsPerSecond, err
	}
	return typed(doubleType, ternary(ints, ints, bools, floats, func(end, start int64, round bool) (float64, error) {
		endWall, startWall, err := s.wallsOf(end, start)
		if err != nil {
			return 0, err
		}
		endMonth, last, _ := splitWall(endWall)
		startMonth, first, _ := splitWall(startWall)
		months := float64(endMonth - startMonth)
		if civil(last).Day() == civil(first).Day() || civil(last+1).Day() == 1 && civil(first+1).Day() == 1 {
			return months, nil
		}
		endSeconds, err := secondsInMonth(end, last)
		if err != nil {
			return 0, err
		}
		startSeconds, err := secondsInMonth(start, first)
		if months += float64(endSeconds-startSeconds) / (31 * secondsPerDay); round {
			months = math.Floor(float64(months*1e8)+0.5) / 1e8
		}
		return months, err
	}), timestampType, timestampType, booleanType)(s, args)
}

func makeDate(year, month, day int64) (int64, error) {
	days, ok := validDate(year, month, day)
	if !ok {
		return 0, fault.New("DATETIME_FIELD_OUT_OF_BOUNDS", "there is no day %d in month %d of the year %d", day, month, year)
	}
	return days, nil
}

// wallAt returns the wall clock at a time of a date.
func wallAt(days, hour, minute, micros int64) (int64, error) {
	midnight, err := midnightOf(days)
	if err != nil {
		return 0, err
	}
	return addMicros(midnight, (hour*60+minute)*60*microsPerSecond+micros)
}

func buildMakeTimestamp(s site, args []Expr) (Expr, error) {
	parameters := append(slices.Repeat([]table.Type{intType}, 5), table.DecimalOf(16, 6))
	return typed(timestampType, strictPerRow(func(row []table.Value) (table.Value, error) {
		days, err := makeDate(row[0].Int(), row[1].Int(), row[2].Int())
		if err != nil {
			return table.Null, err
		}
		hour, minute := row[3].Int(), row[4].Int()
		micros, _ := small(row[5].Decimal())
		if min(hour, minute, micros) < 0 || hour > 23 || minute > 59 || micros > 60*microsPerSecond {
			return table.Null, fault.New("DATETIME_FIELD_OUT_OF_BOUNDS", "the hour, minute or second is out of range")
		}
		moment, err := wallAt(days, hour, minute, micros)
		if err == nil {
			moment, err = instantOf(moment, s.Zone)
		}
		return table.IntValue(moment), err
	}), parameters...)(s, args)
}

func nextDay(days int64, weekday string) (int64, error) {
	for next := days + 1; next <= days+7; next++ {
		name := strings.ToUpper(civil(next).Weekday().String())
		if slices.Contains([]string{name[:2], name[:3], name}, strings.ToUpper(weekday)) {
			return checkedDate(next)
		}
	}
	return 0, fault.New("ILLEGAL_DAY_OF_WEEK", "%s is not a day of the week", ast.QuoteString(weekday)).WithNext("write it like 'Mo', 'Mon' or 'Monday'")
}

func afterEpoch(unit int64) builder {
	return func(s site, args []Expr) (Expr, error) {
		if kind := kindOf(args[0]); !kind.Integral() && kind != table.Void {
			return nil, s.unexpected("an integer", args...)
		}
		multiply := intOperation("*", table.Long)
		return typed(timestampType, unary(ints, ints, func(count int64) (int64, error) { return multiply(count, unit) }), longType)(s, args)
	}
}

func shifting(shift func(moment int64, zone *time.Location) (int64, error)) builder {
	return typed(timestampType, binary(ints, texts, ints, func(moment int64, name string) (int64, error) {
		zone := units.Zone(name)
		if zone == nil {
			return 0, fault.New("INVALID_TIMEZONE", "%s is not a time zone", ast.QuoteString(name)).WithNext("write it like 'Europe/Paris' or '+01:00'")
		}
		return shift(moment, zone)
	}), timestampType, stringType)
}
