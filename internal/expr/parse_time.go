package expr

import (
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

// trimSpace drops spaces and control characters, as Spark does before it parses.
func trimSpace(text string) string {
	return strings.TrimFunc(text, func(r rune) bool { return r <= ' ' || r == 0x7f })
}

// scanner reads text from the left, and remembers any failure.
type scanner struct {
	rest   string
	failed bool
}

func (s *scanner) take(prefix string) (found bool) {
	s.rest, found = strings.CutPrefix(s.rest, prefix)
	return found
}

func (s *scanner) digits() string {
	end := 0
	for end < len(s.rest) && s.rest[end] >= '0' && s.rest[end] <= '9' {
		end++
	}
	digits := s.rest[:end]
	s.rest = s.rest[end:]
	return digits
}

// number reads from fewest to most digits.
func (s *scanner) number(fewest, most int) int64 {
	digits := s.digits()
	n, _ := strconv.ParseInt(digits, 10, 64)
	s.failed = s.failed || len(digits) < fewest || len(digits) > most
	return n
}

// fraction reads the digits after a point as microseconds, dropping finer ones.
func (s *scanner) fraction() int64 {
	micros, _ := strconv.ParseInt((s.digits() + "000000")[:6], 10, 64)
	return micros
}

func (s *scanner) sign() int64 {
	if s.take("-") {
		return -1
	}
	s.take("+")
	return 1
}

// date reads [+-]yyyy[-m[-d]], and says whether the day was given.
func (s *scanner) date(yearDigits int) (days int64, whole bool) {
	sign := s.sign()
	year, month, day := sign*s.number(4, yearDigits), int64(1), int64(1)
	if s.take("-") {
		month = s.number(1, 2)
		if whole = s.take("-"); whole {
			day = s.number(1, 2)
		}
	}
	days, ok := validDate(year, month, day)
	s.failed = s.failed || !ok
	return days, whole
}

// clock reads h[:m[:s[.f]]]. Only seconds may have anything after them.
func (s *scanner) clock() int64 {
	var minute, second, micros int64
	hour, whole := s.number(1, 2), false
	if s.take(":") {
		minute = s.number(1, 2)
		if whole = s.take(":"); whole {
			if second = s.number(1, 2); s.take(".") {
				micros = s.fraction()
			}
		}
	}
	s.failed = s.failed || hour > 23 || minute > 59 || second > 59 || !whole && s.rest != ""
	return ((hour*60+minute)*60+second)*microsPerSecond + micros
}

func parseDate(text string) (int64, bool) {
	s := scanner{rest: trimSpace(text)}
	days, whole := s.date(7)
	return days, !s.failed && (s.rest == "" || whole && (s.take(" ") || s.take("T")))
}

// ParseTimestamp reads a TIMESTAMP as CAST does, or a TIMESTAMP_NTZ, which ignores any zone.
func ParseTimestamp(env Env, text string, kind table.Kind) (micros int64, ok bool) {
	s := scanner{rest: trimSpace(text)}
	var days, clock int64
	colon := strings.IndexByte(s.rest, ':')
	timeOnly := s.take("T") || colon == 1 || colon == 2
	if timeOnly {
		clock = s.clock()
	} else {
		var whole bool
		if days, whole = s.date(6); s.rest != "" {
			s.failed = s.failed || !whole || !s.take(" ") && !s.take("T")
			clock = s.clock()
		}
	}
	if s.failed || timeOnly && kind == table.TimestampNTZ {
		return 0, false
	}
	if s.rest != "" {
		if env.Zone = units.Zone(strings.TrimSpace(s.rest)); env.Zone == nil {
			return 0, false
		}
	}
	if timeOnly {
		days = env.today()
	}
	wall, err := midnightOf(days)
	if err == nil {
		wall, err = addMicros(wall, clock)
	}
	if err != nil {
		return 0, false
	}
	instant, err := instantOf(wall, env.zoneFor(kind))
	return instant, err == nil
}

// specialTime reads the words that stand for a date or timestamp in a constant.
func specialTime(text string, kind table.Kind, env Env) (int64, bool) {
	word := strings.ToLower(trimSpace(text))
	offset, relative := map[string]int64{"yesterday": -1, "today": 0, "now": 0, "tomorrow": 1}[word]
	var micros int64
	var err error
	switch {
	case !relative:
		return 0, word == "epoch"
	case kind == table.Date:
		return env.today() + offset, true
	case word != "now":
		micros, err = instantOf((env.today()+offset)*table.MicrosPerDay, env.zoneFor(kind))
	case kind == table.TimestampNTZ:
		micros, err = wallOf(env.Now.UnixMicro(), env.Zone)
	default:
		micros = env.Now.UnixMicro()
	}
	return micros, err == nil
}
