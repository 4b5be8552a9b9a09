// Package scalar reads the dates, timestamps and decimals that partition values
// and statistics hold as text. Nothing passes through a float.
package scalar

import (
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/table"
)

var (
	timestampPattern = regexp.MustCompile(`^([+-]?\d{4,7})-(\d\d?)-(\d\d?)` +
		`(?:[T ](\d\d?):(\d\d)(?::(\d\d)(?:\.(\d{1,9}))?)?(?:Z|([+-])(\d\d)(?::?(\d\d))?(?::?(\d\d))?)?)?$`)
	decimalPattern = regexp.MustCompile(`^[+-]?(?:\d{1,100}(?:\.\d{0,100})?|\.\d{1,100})(?:[eE][+-]?\d{1,3})?$`)
)

// maxSeconds is the furthest from the epoch that 64 bits of microseconds reach.
const maxSeconds = (1<<63 - 1) / 1_000_000

// Date returns the days since 1970 of text such as 2020-01-31.
func Date(text string) (int64, bool) {
	instant, ok := parseTime(text)
	days := instant.Unix() / 86_400
	return days, ok && !strings.Contains(text, ":") && days == int64(int32(days))
}

// Timestamp returns the microseconds since the epoch of a date with an optional
// time and offset. Without an offset it is read as UTC.
func Timestamp(text string) (int64, bool) {
	instant, ok := parseTime(text)
	return instant.UnixMicro(), ok && -maxSeconds <= instant.Unix() && instant.Unix() < maxSeconds
}

func parseTime(text string) (time.Time, bool) {
	// The usual spellings are read without the pattern, which is far slower.
	for _, layout := range [...]string{time.DateOnly, "2006-01-02T15:04:05.000Z"} {
		if len(text) == len(layout) {
			if instant, err := time.Parse(layout, text); err == nil {
				return instant, true
			}
		}
	}
	match := timestampPattern.FindStringSubmatch(text)
	if match == nil {
		return time.Time{}, false
	}
	match[7] = (match[7] + "000000000")[:9]
	part := func(index int) int {
		n, _ := strconv.Atoi(match[index]) // an absent part is zero
		return n
	}
	wall := time.Date(part(1), time.Month(part(2)), part(3), part(4), part(5), part(6), part(7), time.UTC)
	offset := time.Duration(part(9)*3600+part(10)*60+part(11)) * time.Second
	if match[8] == "-" {
		offset = -offset
	}
	exists := int(wall.Month()) == part(2) && wall.Day() == part(3) && wall.Hour() == part(4) && wall.Minute() == part(5)
	return wall.Add(-offset), exists && offset.Abs() <= 18*time.Hour
}

// Unscaled returns a number such as 12.5 or 0E-16 times ten to the power of
// scale. The result has a fraction if the text has more decimals than scale.
func Unscaled(text string, scale int32) (*big.Rat, bool) {
	if !decimalPattern.MatchString(text) {
		return nil, false
	}
	number, ok := new(big.Rat).SetString(text)
	if !ok {
		return nil, false
	}
	return number.Mul(number, new(big.Rat).SetInt(powerOfTen(scale))), true
}

// Fits reports whether an unscaled number has at most precision digits.
func Fits(unscaled *big.Int, precision int32) bool {
	return unscaled.CmpAbs(powerOfTen(precision)) < 0
}

func powerOfTen(exponent int32) *big.Int {
	return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(exponent)), nil)
}

// Integer reads a whole number that fits an integer kind.
func Integer(text string, kind table.Kind) (int64, bool) {
	n, err := strconv.ParseInt(text, 10, 8<<(kind-table.Byte))
	return n, err == nil
}

// Float reads a Float or Double, NaN and the infinities included.
func Float(text string, kind table.Kind) (float64, bool) {
	f, err := strconv.ParseFloat(text, 32<<(kind-table.Float))
	return f, err == nil
}
