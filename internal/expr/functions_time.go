package expr

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

func timeFunctions() []definition {
	now := func(s site, _ []Expr) (Expr, error) {
		return Literal(table.IntValue(s.Now.UnixMicro()), timestampType), nil
	}
	today := func(s site, _ []Expr) (Expr, error) { return Literal(table.IntValue(s.today()), dateType), nil }
	difference := binary(ints, ints, ints, intOperation("-", table.Integer))
	parts := timeParts()
	return []definition{
		{"now()", "Returns the time at which the statement began.", now},
		{"current_timestamp()", "Returns the time at which the statement began.", now},
		{"current_date()", "Returns the date on which the statement began.", today},
		{"to_date(value[, pattern])", "Casts the value to a date, or reads it by a constant pattern.", toMoment(dateType, false)},
		{"try_to_date(value[, pattern])", "Is to_date, but gives NULL for invalid text.", toMoment(dateType, true)},
		{"to_timestamp(value[, pattern])", "Casts the value to a timestamp, or reads it by a constant pattern.", toMoment(timestampType, false)},
		{"try_to_timestamp(value[, pattern])", "Is to_timestamp, but gives NULL for invalid text.", toMoment(timestampType, true)},
		{"to_timestamp_ntz(value[, pattern])", "Is to_timestamp for a timestamp without a time zone.", toMoment(ntzType, false)},
		{"timestamp_seconds(seconds)", "Returns the timestamp that many seconds after 1970-01-01 UTC.", buildTimestampSeconds},
		{"date_add([unit, ]date, days)", "Returns the date that many days later; with three arguments, is timestampadd.", byCount(2, addDays("+"), buildTimestampAdd)},
		{"date_sub(date, days)", "Returns the date that many days earlier.", addDays("-")},
		{"add_months(date, months)", "Returns the date that many months later.", typed(dateType, binary(ints, ints, ints, addMonths), dateType, intType)},
		{"datediff([unit, ]end, start)", "Counts the days from start to end; with three arguments, is timestampdiff.", byCount(2, typed(intType, difference, dateType), buildTimestampDiff)},
		{"year(date)", "Returns the year.", parts["year"]},
		{"quarter(date)", "Returns the quarter of the year, from 1 to 4.", parts["quarter"]},
		{"month(date)", "Returns the month, from 1 to 12.", parts["month"]},
		{"day(date)", "Returns the day of the month.", parts["day"]},
		{"dayofweek(date)", "Returns the day of the week, from 1 for Sunday to 7.", parts["dayofweek"]},
		{"hour(timestamp)", "Returns the hour, from 0 to 23.", parts["hour"]},
		{"minute(timestamp)", "Returns the minute, from 0 to 59.", parts["minute"]},
		{"second(timestamp)", "Returns the whole second, from 0 to 59.", clockPart(microsPerSecond, 60)},
		{"extract(field, source)", "Returns a field of a date or timestamp, as in extract(YEAR FROM day).", buildExtract},
	}
}

// timeParts are the fields of EXTRACT.
func timeParts() map[string]builder {
	return map[string]builder{
		"year":      buildYear,
		"quarter":   datePart(func(t time.Time) int { return (int(t.Month()) + 2) / 3 }),
		"month":     datePart(func(t time.Time) int { return int(t.Month()) }),
		"week":      datePart(func(t time.Time) int { _, week := t.ISOWeek(); return week }),
		"day":       datePart(time.Time.Day),
		"dayofweek": datePart(func(t time.Time) int { return int(t.Weekday()) + 1 }),
		"dow":       datePart(func(t time.Time) int { return int(t.Weekday()) + 1 }),
		"doy":       datePart(time.Time.YearDay),
		"hour":      clockPart(3600*microsPerSecond, 24),
		"minute":    clockPart(60*microsPerSecond, 60),
		"second":    buildExactSecond,
	}
}

func datePart(part func(time.Time) int) builder {
	return typed(intType, unary(ints, ints, total(func(days int64) int64 { return int64(part(civil(days))) })), dateType)
}

func buildYear(s site, args []Expr) (Expr, error) {
	year, err := datePart(time.Time.Year)(s, args)
	if c, ok := year.(*call); ok {
		c.monotone = func(days table.Value) (table.Value, error) {
			return table.IntValue(int64(civil(days.Int()).Year())), nil
		}
	}
	return year, err
}

// clockPart counts units of the wall clock, starting again at the limit.
func clockPart(unit, limit int64) builder {
	return func(s site, args []Expr) (Expr, error) {
		source := timestampType
		if kindOf(args[0]) == table.TimestampNTZ {
			source = ntzType
		}
		zone := s.zoneFor(source.Kind)
		return typed(intType, unary(ints, ints, func(moment int64) (int64, error) {
			wall, err := wallOf(moment, zone)
			return (floorDiv(wall, unit)%limit + limit) % limit, err
		}), source)(s, args)
	}
}

func buildExactSecond(s site, args []Expr) (Expr, error) {
	micros, err := clockPart(1, 60*microsPerSecond)(s.named("microsecond"), args)
	if err != nil {
		return nil, err
	}
	return s.apply(table.DecimalOf(8, 6), caster{site: s}.fromInts(intType, table.DecimalOf(8, 0)).kernel, micros)
}

func buildExtract(s site, args []Expr) (Expr, error) {
	field, err := s.constantArg(args[0], stringType)
	if err != nil {
		return nil, err
	}
	name, parts := strings.TrimSuffix(strings.ToLower(field.Str()), "s"), timeParts()
	if parts[name] == nil {
		return nil, fault.New("INVALID_EXTRACT_FIELD", "%s is not a field that extract knows", ast.QuoteString(field.Str())).At(s.pos).
			WithNext("use one of %s", strings.Join(slices.Sorted(maps.Keys(parts)), ", "))
	}
	return parts[name](s.named(name), args[1:])
}

func buildTimestampSeconds(s site, args []Expr) (Expr, error) {
	seconds, err := s.numeric(args[0])
	if err != nil {
		return nil, err
	}
	if seconds.Type().Kind.Integral() {
		return afterEpoch(microsPerSecond)(s, args) // a cast would saturate
	}
	return Cast(s.Env, s.pos, seconds, timestampType)
}
