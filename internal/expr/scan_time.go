package expr

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

// timeReader reads text by one of Java's DateTimeFormatter patterns.
type timeReader struct {
	shape *regexp.Regexp
	// runs holds the letters of each group of the shape.
	runs []string
}

var timePatternToken = regexp.MustCompile(`(?s)'(?:[^']|'')*'|y+|M+|d+|H+|h+|m+|s+|S+|a+|X+|Z+|.`)

// runShapes gives the text that each run of letters reads.
var runShapes = map[string]string{
	"yy": `\d\d`, "yyyy": `\d{4}|[+-]\d{4,}`, "M": `\d+`, "MM": `\d\d`, "MMM": `[a-z]{3}`, "MMMM": `[a-z]+`, "d": `\d+`, "dd": `\d\d`,
	"H": `\d+`, "HH": `\d\d`, "h": `\d+`, "hh": `\d\d`, "m": `\d+`, "mm": `\d\d`, "s": `\d+`, "ss": `\d\d`, "a": `[ap]m`,
	"X": `Z|[+-]\d\d(?:\d\d)?`, "XX": `Z|[+-]\d{4}`, "XXX": `Z|[+-]\d\d:\d\d`, "Z": `[+-]\d{4}`,
}

func newTimeReader(pattern string) (*timeReader, bool) {
	r, source, seen := &timeReader{}, `(?i)\A`, ""
	afterNumber, afterLoose := false, false
	for _, token := range timePatternToken.FindAllString(pattern, -1) {
		shape := runShapes[token]
		if token[0] == 'S' && len(token) <= 9 {
			shape = fmt.Sprintf(`\d{1,%d}`, len(token))
		}
		number, loose := strings.HasPrefix(shape, `\d`), shape == `\d+`
		switch letter := token[0] | 0x20; {
		case shape != "" && !strings.Contains(seen, token[:1]) && (!afterNumber || !loose) && (!afterLoose || !number):
			source, seen, r.runs = source+"("+shape+")", seen+token[:1], append(r.runs, token)
		case letter >= 'a' && letter <= 'z' || len(token) == 1 && strings.ContainsAny(token, "[]{}#'"):
			return nil, false
		case token[0] == '\'':
			source += regexp.QuoteMeta(cmp.Or(strings.ReplaceAll(token[1:len(token)-1], "''", "'"), "'"))
		default:
			source += regexp.QuoteMeta(token)
		}
		afterNumber, afterLoose = number, loose || token[0] == 'S'
	}
	has := func(letters string) bool { return strings.ContainsAny(seen, letters) }
	var err error
	r.shape, err = regexp.Compile(source + `\z`)
	// Java checks fields that overlap against each other.
	return r, err == nil && (!has("H") || !has("ha")) && (!has("a") || has("h")) && (!has("X") || !has("Z"))
}

// read returns the wall clock that the text spells, and its zone if it has one.
func (r *timeReader) read(text string) (wall int64, zone *time.Location, ok bool) {
	groups := r.shape.FindStringSubmatch(text)
	if groups == nil {
		return 0, nil, false
	}
	field := ['z']int64{'y': 1970, 'M': 1, 'd': 1, 'h': 12}
	for i, run := range r.runs {
		if given := groups[i+1]; run[0] != 'X' && run[0] != 'Z' {
			field[run[0]] = fieldValue(run, given)
		} else if zone = units.Zone(strings.ToUpper(given)); zone == nil {
			return 0, nil, false
		}
	}
	days, ok := validDate(field['y'], field['M'], field['d'])
	wall, err := wallAt(days, field['H']+field['h']%12+field['a'], field['m'], field['s']*microsPerSecond+field['S'])
	return wall, zone, ok && err == nil && field['H'] < 24 && field['h'] >= 1 && field['h'] <= 12 && field['m'] < 60 && field['s'] < 60
}

// fieldValue gives a value that is out of range for text that is.
func fieldValue(run, text string) int64 {
	n, _ := strconv.ParseInt(text, 10, 32)
	switch {
	case run == "yy":
		return 2000 + n
	case run == "yyyy" && (text[0] == '+' && len(text) == 5 || text[0] == '-' && n == 0):
		return 1 << 31
	case run == "a" && strings.EqualFold(text, "pm"):
		return 12
	case run[0] == 'S':
		return (&scanner{rest: text}).fraction()
	case strings.HasPrefix(run, "MMM"):
		if named, err := time.Parse(goLayouts[run], text); err == nil {
			return int64(named.Month())
		}
	}
	return n
}

// toMoment builds a cast that may be given a pattern for strings.
func toMoment(to table.Type, try bool) builder {
	return func(s site, args []Expr) (Expr, error) {
		if len(args) == 2 && kindOf(args[0]) == table.TimestampNTZ && to.Kind != table.TimestampNTZ {
			return Cast(s.Env, s.pos, s.asUTC(args[0]), to)
		}
		if len(args) == 2 && to.Kind == table.TimestampNTZ && (kindOf(args[0]) == table.Date || kindOf(args[0]) == table.Timestamp) {
			// With a pattern, Spark gives the wall clock in UTC.
			return typed(to, unary(ints, ints, total(same[int64])), timestampType)(s, args[:1])
		}
		if len(args) == 1 || isDatetime(kindOf(args[0])) {
			return caster{site: s.named("cast"), try: try}.cast(args[0], to)
		}
		moment := to
		if to.Kind == table.Date {
			moment = timestampType
		}
		build := readingTime(moment)
		if try {
			build = trying(build)
		}
		parsed, err := build(s, args)
		if err != nil {
			return nil, err
		}
		return Cast(s.Env, s.pos, parsed, to)
	}
}

// asUTC reads a wall clock as UTC, as Spark's functions with a pattern do in any zone.
func (s site) asUTC(wall Expr) Expr {
	return fold(s.named("as UTC").node(timestampType, unary(ints, ints, total(same[int64])), wall))
}

func readingTime(result table.Type) builder {
	return func(s site, args []Expr) (Expr, error) {
		pattern, err := s.constantArg(args[1], stringType)
		if err != nil {
			return nil, err
		}
		reader, ok := newTimeReader(pattern.Str())
		if !ok {
			return nil, fault.New("INVALID_DATETIME_PATTERN", "lakesql cannot read by the pattern %s", ast.QuoteString(pattern.Str())).At(s.pos).
				WithNext("use each of yyyy, yy, M, d, H, h, a, m, s, S, X and Z at most once, and put other text in single quotes")
		}
		return typed(result, binary(texts, texts, ints, func(text, pattern string) (int64, error) {
			wall, zone, ok := reader.read(text)
			if !ok {
				return 0, fault.New("CANNOT_PARSE_TIMESTAMP", "%s is not a valid time of the form %s", ast.QuoteString(firstRunes(text, 100)), ast.QuoteString(pattern)).
					WithNext("correct the value or the pattern, or use try_to_timestamp to get NULL instead")
			}
			if result.Kind == table.TimestampNTZ {
				return wall, nil
			}
			return instantOf(wall, cmp.Or(zone, s.Zone))
		}), stringType)(s, args)
	}
}
