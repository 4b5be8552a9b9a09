package spelling

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/table"
)

// Order is the order of a date's parts. The zero value is not known.
type Order string

// The orders.
const (
	DayFirst   Order = "dMy"
	MonthFirst Order = "Mdy"
	YearFirst  Order = "yMd"
)

// DateStyle is what a date pattern says that the dates themselves may not.
type DateStyle struct {
	Order Order
	// ShortYears lets two digits stand for a year from 2000 to 2099.
	ShortYears bool
}

var datePattern = regexp.MustCompile(`^(d{1,2}|M{1,4}|yy|yyyy)[-/., ]*(d{1,2}|M{1,4})[-/., ]*(d{1,2}|yy|yyyy)(?:(?: |'T')[HhmsSaXxZ:.\[\] ]+)?$`)

// StyleOf reads a pattern such as dd/MM/yyyy.
func StyleOf(pattern string) (DateStyle, bool) {
	parts := datePattern.FindStringSubmatch(pattern)
	if parts == nil {
		return DateStyle{}, false
	}
	order := Order(parts[1][:1] + parts[2][:1] + parts[3][:1])
	return DateStyle{order, !strings.Contains(pattern, "yyyy")}, order == DayFirst || order == MonthFirst || order == YearFirst
}

// moment is a date and a time of day, split but not yet interpreted.
type moment struct {
	parts [3]string
	// clock is hh:mm:ss[.f] or "".
	clock, zone string
}

var (
	dateParts = regexp.MustCompile(`^(?:(?i:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?([+-]?\d+|[A-Za-z]{3,9})(?:[-/]|\. ?| )(\d\d?|[A-Za-z]{3,9})(?:[-/]|[.,] ?| )(\d{1,4})(?:(?:T|,? +)(.+))?$`)
	// Abbreviations such as IST are left out, since each names several zones.
	clockParts = regexp.MustCompile(`^(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?[ \x{202f}]?([AaPp][Mm])? ?(Z|UTC|GMT|(?:UTC|GMT)?[+-]\d\d?(?::?\d\d)?|[A-Z]\w+/[\w/+-]+)?$`)
)

func splitMoment(text string) (m moment, ok bool) {
	var clock string
	if isoDate := len(text) >= 10 && text[4] == '-' && text[7] == '-' && allDigits(text[:4]) && allDigits(text[5:7]) && allDigits(text[8:10]); isoDate &&
		(len(text) == 10 || len(text) > 11 && (text[10] == ' ' || text[10] == 'T')) {
		m.parts, clock = [3]string{text[:4], text[5:7], text[8:10]}, text[min(11, len(text)):]
	} else if found := dateParts.FindStringSubmatch(text); found != nil {
		m.parts, clock = [3]string(found[1:4]), found[4]
	} else {
		return m, false
	}
	if clock == "" || len(clock) == len(time.TimeOnly) && clock[2] == ':' && clock[5] == ':' && allDigits(clock[:2]+clock[3:5]+clock[6:]) {
		m.clock = clock
		return m, clock < "24" && (clock == "" || clock[3] < '6' && clock[6] < '6')
	}
	return m, m.readClock(clock)
}

func (m *moment) readClock(text string) bool {
	found := clockParts.FindStringSubmatch(text)
	if found == nil {
		return false
	}
	hour, _ := strconv.Atoi(found[1])
	if half := strings.ToLower(found[5]); half != "" {
		if hour < 1 || hour > 12 {
			return false
		}
		if hour %= 12; half == "pm" {
			hour += 12
		}
	}
	m.clock, m.zone = fmt.Sprintf("%02d:%s:%s.%s", hour, found[2], cmp.Or(found[3], "00"), cmp.Or(found[4], "0")), found[6]
	return hour < 24 && found[2] < "60" && found[3] < "60"
}

func monthOf(text string) int {
	if number, err := strconv.Atoi(text); err == nil {
		return number
	}
	for month := time.January; month <= time.December; month++ {
		if strings.HasPrefix(strings.ToLower(month.String()), strings.ToLower(text)) {
			return int(month)
		}
	}
	return 0
}

// day reads the date in a style. A long year in front, or a month's name, overrules the order.
func (m moment) day(style DateStyle) (time.Time, bool) {
	yearText, monthText, dayText := m.parts[2], m.parts[1], m.parts[0]
	switch named := m.parts[0][0] > '9'; {
	case !named && (len(m.parts[0]) >= 4 || style.Order == YearFirst):
		yearText, dayText = m.parts[0], m.parts[2]
	case named, style.Order == MonthFirst && m.parts[1][0] <= '9':
		monthText, dayText = m.parts[0], m.parts[1]
	}
	year, yearErr := strconv.Atoi(yearText)
	day, dayErr := strconv.Atoi(dayText)
	if len(yearText) == 2 && style.ShortYears {
		year += 2000
	} else if len(yearText) < 4 || len(yearText) > 4 && yearText[0] >= '0' {
		return time.Time{}, false
	}
	const furthestYear = 5_000_000
	month := time.Month(monthOf(monthText))
	date := time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
	return date, yearErr == nil && dayErr == nil && max(year, -year) < furthestYear && date.Month() == month && date.Day() == day
}

// compact splits eight digits, which only a column's type shows to be a date.
func compact(text string, order Order) moment {
	if order == DayFirst || order == MonthFirst {
		return moment{parts: [3]string{text[:2], text[2:4], text[4:]}}
	}
	return moment{parts: [3]string{text[:4], text[4:6], text[6:]}}
}

func (c Convention) day(m moment, style DateStyle, kind table.Kind) (time.Time, error) {
	if c.orderDispute != "" {
		return time.Time{}, ambiguous(c.orderDispute, "write the column's dates in one way")
	}
	const settle = "give the option dateFormat = 'dd/MM/yyyy' or 'MM/dd/yyyy'"
	date, ok := m.day(style)
	if style.Order == "" {
		other, otherOK := m.day(DateStyle{Order: MonthFirst})
		if ok && otherOK && !date.Equal(other) {
			return date, ambiguous("may have the day or the month first, and nothing else in the file tells which", settle)
		}
		if !ok {
			date, ok = other, otherOK
		}
	}
	switch {
	case ok:
		return date, nil
	case len(m.parts[2]) == 2 && len(m.parts[0]) < 4 && !style.ShortYears:
		return date, ambiguous("has a year of two digits", "give an option such as dateFormat = 'dd/MM/yy', which reads years from 2000 to 2099")
	default:
		return date, malformed("is not a valid "+kind.String(), "correct the value, or "+settle)
	}
}

func (c Convention) datetime(text string, kind table.Kind) (table.Value, error) {
	style := cmp.Or(c.Timestamps, c.Dates)
	if kind == table.Date {
		style = cmp.Or(c.Dates, c.Timestamps)
	}
	m, ok := splitMoment(text)
	if len(text) == len("20060102") && allDigits(text) {
		m, ok = compact(text, style.Order), style.Order != "" || text >= "19" && text < "22"
	}
	if !ok {
		return table.Null, malformed("is not a "+kind.String(), "write it as 2024-01-31 or 2024-01-31 23:59:00; "+nullAdvice)
	}
	date, err := c.day(m, style, kind)
	days := table.IntValue(date.Unix() / 86_400)
	switch {
	case err != nil:
		return table.Null, err
	case kind == table.Date && strings.Trim(m.clock, "0:.") != "":
		return table.Null, malformed("has a time of day, which a date would lose", "load it into a TIMESTAMP column, or cast it in INSERT … SELECT")
	case kind == table.Date:
		return days, nil
	case kind == table.TimestampNTZ && m.zone != "":
		return table.Null, malformed("has a time zone, which a timestamp_ntz would lose", "load it into a TIMESTAMP column, or cast it in INSERT … SELECT")
	}
	micros, ok := expr.ParseTimestamp(c.Env, days.Text(table.Of(table.Date), nil)+" "+cmp.Or(m.clock, "00:00:00")+m.zone, kind)
	if !ok {
		return table.Null, malformed("is not a valid "+kind.String(), "correct the value")
	}
	return table.IntValue(micros), nil
}
