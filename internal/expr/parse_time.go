package expr

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // zone names must work on a machine without a zone database

	"github.com/lakesql/lakesql/internal/table"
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

// parseTimestamp reads a TIMESTAMP, or a TIMESTAMP_NTZ, which ignores any zone.
func parseTimestamp(text string, kind table.Kind, env Env) (int64, bool) {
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
		if env.Zone = parseZone(strings.TrimSpace(s.rest)); env.Zone == nil {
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

// zoneAliases are Java's three-letter zone names.
var zoneAliases = map[string]string{
	"ACT": "Australia/Darwin", "AET": "Australia/Sydney", "AGT": "America/Argentina/Buenos_Aires", "ART": "Africa/Cairo",
	"AST": "America/Anchorage", "BET": "America/Sao_Paulo", "BST": "Asia/Dhaka", "CAT": "Africa/Harare",
	"CNT": "America/St_Johns", "CST": "America/Chicago", "CTT": "Asia/Shanghai", "EAT": "Africa/Addis_Ababa",
	"ECT": "Europe/Paris", "IET": "America/Indiana/Indianapolis", "IST": "Asia/Kolkata", "JST": "Asia/Tokyo", //nolint:misspell // a zone's name
	"MIT": "Pacific/Apia", "NET": "Asia/Yerevan", "NST": "Pacific/Auckland", "PLT": "Asia/Karachi",
	"PNT": "America/Phoenix", "PRT": "America/Puerto_Rico", "PST": "America/Los_Angeles", "SST": "Pacific/Guadalcanal",
	"VST": "Asia/Ho_Chi_Minh", "EST": "-05:00", "MST": "-07:00", "HST": "-10:00", "Z": "UTC", "UT": "UTC",
}

var (
	zoneOffset = regexp.MustCompile(`^(?:UTC|GMT|UT)?([+-])(?:(\d\d?)(?::(\d\d?)(?::(\d\d))?)?|(\d\d)(\d\d)(\d\d)?)$`)
	// knownZones spares each row the loading of its zone.
	knownZones sync.Map
)

// parseZone returns the zone with that name or offset, or nil.
func parseZone(name string) *time.Location {
	cached, _ := knownZones.Load(name)
	if zone, ok := cached.(*time.Location); ok {
		return zone
	}
	zone := loadZone(cmp.Or(zoneAliases[name], name))
	if zone != nil {
		knownZones.Store(strings.Clone(name), zone)
	}
	return zone
}

func loadZone(name string) *time.Location {
	parts := zoneOffset.FindStringSubmatch(name)
	if parts == nil {
		zone, err := time.LoadLocation(name)
		if err != nil || name == "Local" {
			return nil
		}
		return zone
	}
	hours, _ := strconv.Atoi(parts[2] + parts[5])
	minutes, _ := strconv.Atoi(parts[3] + parts[6])
	seconds, _ := strconv.Atoi(parts[4] + parts[7])
	offset := (hours*60+minutes)*60 + seconds
	if minutes > 59 || seconds > 59 || offset > 18*3600 {
		return nil
	}
	if parts[1] == "-" {
		offset = -offset
	}
	return time.FixedZone("", offset)
}

// ParseTimestamp reads a TIMESTAMP or TIMESTAMP_NTZ as CAST does, without the cost of a batch.
func ParseTimestamp(env Env, text string, kind table.Kind) (micros int64, ok bool) {
	return parseTimestamp(text, kind, env)
}
