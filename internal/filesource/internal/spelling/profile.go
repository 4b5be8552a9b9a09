package spelling

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/internal/table"
)

var (
	marks  = [2]byte{'.', ','}
	orders = [2]Order{DayFirst, MonthFirst}
)

// evidence holds, for each of two readings, the first value that allows no other.
type evidence [2]string

func (e *evidence) note(fits [2]bool, text string, line int64) {
	for i := range e {
		if fits[i] && !fits[1-i] && e[i] == "" {
			e[i] = fmt.Sprintf("%q on line %d", text, line)
		}
	}
}

// verdict returns the one reading that there is evidence for.
func (e evidence) verdict() (int, bool) {
	if e[0] != "" {
		return 0, e[1] == ""
	}
	return 1, e[1] != ""
}

func (e evidence) dispute(subject string) string {
	if e[0] == "" || e[1] == "" {
		return ""
	}
	return fmt.Sprintf("is in a column that mixes two %s: %s and %s", subject, e[0], e[1])
}

// extent is the most digits on each side of the decimal separator.
type extent struct {
	whole, scale int
	pastLong     bool
}

// Profile is what a column's values have in common. The zero value has seen none.
type Profile struct {
	seen                           bool
	notBoolean, notNumber, notDate bool
	// coded marks digits that may be a telephone number or an IP address.
	coded, padded   bool
	floating, timed bool
	mark, order     evidence
	// lead is by how many the numbers outnumber the other values, of which stray is the first.
	lead  int64
	stray string
	// extents are under each of the marks.
	extents [2]extent
}

// Observe takes in a value. Given holds what the user has said of the file.
func (p *Profile) Observe(text string, line int64, given *Convention) {
	if text = strings.TrimSpace(text); text == "" {
		return
	}
	p.seen = true
	p.notBoolean = p.notBoolean || !strings.EqualFold(text, "true") && !strings.EqualFold(text, "false")
	// One stray value makes a column text, and fails any other type where it stands.
	// What follows it still counts as evidence, so that it is the first to fail.
	isNumber := p.observeNumber(text, line)
	if isNumber {
		p.lead++
	} else if p.lead--; !p.notNumber {
		p.notNumber, p.stray = true, fmt.Sprintf("%.40q on line %d", text, line)
	}
	p.notDate = isNumber || !p.observeDate(text, line, cmp.Or(given.Dates, given.Timestamps)) || p.notDate
}

// Stray describes the value that keeps a column of mostly numbers from being numeric.
func (p *Profile) Stray() (string, bool) { return p.stray, p.notNumber && p.lead > 0 }

// ObserveNumber takes in a number that is spelled as in JSON.
func (p *Profile) ObserveNumber(text string) {
	n, ok := readNumeral(text, '.')
	p.seen, p.notBoolean, p.notDate, p.floating = true, true, true, p.floating || !ok
	p.measure(0, n)
}

func (p *Profile) observeNumber(text string, line int64) bool {
	if _, ok := nonFinite(text); ok {
		p.floating = true
		return true
	}
	var fits [2]bool
	for i, mark := range marks {
		var n numeral
		if n, fits[i] = readNumeral(text, mark); fits[i] {
			p.measure(i, n)
			p.coded = p.coded || text[0] == '+' || n.spaced || strings.Count(text, ".") == 3
			p.padded = p.padded || n.zeroPadded()
		}
	}
	p.mark.note(fits, text, line)
	return fits[0] || fits[1]
}

func (p *Profile) measure(reading int, n numeral) {
	e := &p.extents[reading]
	e.whole, e.scale = max(e.whole, len(n.whole)), max(e.scale, len(n.fraction))
	if len(n.whole) > 18 {
		_, err := strconv.ParseInt(n.signed(n.whole), 10, 64)
		e.pastLong = e.pastLong || err != nil
	}
	p.floating = p.floating || n.scientific
}

func (p *Profile) observeDate(text string, line int64, given DateStyle) bool {
	if len(text) < len("1/1/11") || !strings.ContainsAny(text, "0123456789") {
		return false
	}
	m, ok := splitMoment(text)
	if !ok {
		return false
	}
	p.timed = p.timed || m.clock != ""
	var fits [2]bool
	for i, order := range orders {
		_, fits[i] = m.day(DateStyle{order, given.ShortYears})
	}
	p.order.note(fits, text, line)
	_, fitsGiven := m.day(given)
	return fits[0] || fits[1] || fitsGiven
}

// settle adds to a convention what the column shows, where that is not known yet.
func (p *Profile) settle(c Convention) Convention {
	if c.Mark == 0 {
		if reading, ok := p.mark.verdict(); ok {
			c.Mark = marks[reading]
		}
		c.markDispute = p.mark.dispute("decimal separators")
	}
	if c.Dates.Order == "" && c.Timestamps.Order == "" {
		if reading, ok := p.order.verdict(); ok {
			c.Dates.Order = orders[reading]
		}
		c.orderDispute = p.order.dispute("orders of day and month")
	}
	return c
}

// Conventions settles each of a file's columns. One whose own values leave a
// question open follows the others, if they agree. If they are silent, its
// decimal separator is usualMark, which may be 0.
func Conventions(columns []*Profile, given Convention, usualMark byte) []Convention {
	var file Profile
	for _, column := range columns {
		for i := range 2 {
			// Only a fraction is firm enough evidence for other columns: 1.200.300 may be a code.
			if !column.notNumber && column.extents[i].scale > 0 {
				file.mark[i] = cmp.Or(file.mark[i], column.mark[i])
			}
			if !column.notDate {
				file.order[i] = cmp.Or(file.order[i], column.order[i])
			}
		}
	}
	common, settled := file.settle(given), make([]Convention, len(columns))
	for i, column := range columns {
		c := column.settle(given)
		c.Mark = cmp.Or(c.Mark, common.Mark)
		// With the usual mark a point is decimal, but a comma could still be either.
		if c.Mark == 0 && common.markDispute == "" && column.extents[1].scale == 0 {
			c.Mark = usualMark
		}
		c.Dates = cmp.Or(c.Dates, common.Dates)
		settled[i] = c
	}
	return settled
}

// Type returns the type that holds all of the values exactly; Void if there were none.
func (p *Profile) Type(c Convention) table.Type {
	e := p.extents[0]
	if c.Mark == ',' {
		e = p.extents[1]
	}
	switch {
	case !p.seen:
		return table.Of(table.Void)
	case !p.notBoolean:
		return table.Of(table.Boolean)
	case !p.notDate && p.timed:
		return table.Of(table.Timestamp)
	case !p.notDate:
		return table.Of(table.Date)
	case p.notNumber, p.padded && !c.DropZeros, p.coded && e.scale == 0:
		return table.Of(table.String)
	case p.floating:
		return table.Of(table.Double)
	case e.scale == 0 && !e.pastLong:
		return table.Of(table.Long)
	case e.whole+e.scale > table.MaxPrecision:
		return table.Of(table.String)
	default:
		return table.DecimalOf(int32(e.whole+e.scale), int32(e.scale))
	}
}
