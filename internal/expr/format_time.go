package expr

import (
	"fmt"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/fault"
)

// timePiece spells one part of a pattern for a time in its zone.
type timePiece func(wall time.Time) string

func buildDateFormat(s site, args []Expr) (Expr, error) {
	pattern, err := s.constantArg(args[1], stringType)
	if err != nil {
		return nil, err
	}
	pieces, ok := parseTimePattern(pattern.Str())
	if !ok {
		return nil, fault.New("INVALID_DATETIME_PATTERN", "lakesql cannot follow the pattern %s", ast.QuoteString(pattern.Str())).At(s.pos).
			WithNext("use the letters y, M, d, D, E, Q, H, h, a, m, s, S, X and Z, and put other text in single quotes")
	}
	return typed(stringType, binary(ints, texts, texts, func(instant int64, _ string) (string, error) {
		wall := time.UnixMicro(instant).In(s.Zone)
		var text strings.Builder
		for _, piece := range pieces {
			text.WriteString(piece(wall))
		}
		return text.String(), nil
	}), timestampType, stringType)(s, args)
}

// parseTimePattern reads the common part of Java's DateTimeFormatter patterns.
func parseTimePattern(pattern string) (pieces []timePiece, ok bool) {
	quoted := false
	for pattern != "" {
		first, length := pattern[:1], 1
		piece := timePiece(func(time.Time) string { return first })
		switch letter := pattern[0] | 0x20; {
		case strings.HasPrefix(pattern, "''"):
			length = 2
		case first == "'":
			quoted, first = !quoted, ""
		case quoted:
		case letter >= 'a' && letter <= 'z':
			length = len(pattern) - len(strings.TrimLeft(pattern, first))
			piece = letterPiece(pattern[:length])
		case strings.ContainsAny(first, "[]{}#"):
			piece = nil
		}
		if piece == nil {
			return nil, false
		}
		pieces, pattern = append(pieces, piece), pattern[length:]
	}
	return pieces, !quoted
}

// goLayouts are the runs of letters that Go's time package spells as Java does.
var goLayouts = map[string]string{
	"M": "1", "MM": "01", "MMM": "Jan", "MMMM": "January", "d": "2", "dd": "02", "E": "Mon", "EE": "Mon", "EEE": "Mon", "EEEE": "Monday",
	"HH": "15", "h": "3", "hh": "03", "a": "PM", "m": "4", "mm": "04", "s": "5", "ss": "05",
	"XX": "Z0700", "XXX": "Z07:00", "xx": "-0700", "xxx": "-07:00", "Z": "-0700",
}

// letterPiece returns the piece for a run of one letter, or nil.
func letterPiece(run string) timePiece {
	width := len(run)
	number := func(of func(time.Time) int) timePiece {
		return func(t time.Time) string { return fmt.Sprintf("%0*d", width, of(t)) }
	}
	switch layout, ok := goLayouts[run]; {
	case ok:
		return func(t time.Time) string { return t.Format(layout) }
	case run == "X":
		return func(t time.Time) string { return strings.TrimSuffix(t.Format("Z0700"), "00") }
	case run == "H":
		return number(time.Time.Hour)
	case run == "Q" || run == "QQ":
		return number(func(t time.Time) int { return (int(t.Month()) + 2) / 3 })
	case run[0] == 'D' && width <= 3:
		return number(time.Time.YearDay)
	case run[0] == 'S' && width <= 9:
		return func(t time.Time) string { return fmt.Sprintf("%09d", t.Nanosecond())[:width] }
	case run == "yy":
		return number(func(t time.Time) int { return max(t.Year(), -t.Year()) % 100 })
	case run[0] == 'y' && width <= 6:
		return func(t time.Time) string { return spellYear(t.Year(), width) }
	default:
		return nil
	}
}

// spellYear gives a sign to a year that outgrows four or more letters, as Java does.
func spellYear(year, width int) string {
	digits := fmt.Sprintf("%0*d", width, max(year, -year))
	switch {
	case year < 0:
		return "-" + digits
	case width >= 4 && len(digits) > width:
		return "+" + digits
	default:
		return digits
	}
}
