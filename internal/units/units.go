// Package units reads and spells sizes, counts, periods and time zones.
package units

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
)

var sizePattern = regexp.MustCompile(`^(\d+(?:\.\d+)?)\s*(?:([kmgt])(?:i?b)?|b)?$`)

// ParseBytes reads a positive size such as 1048576, 100mb or 1.5GiB. As in
// Spark, every unit is a power of 1024.
func ParseBytes(text string) (int64, error) {
	if match := sizePattern.FindStringSubmatch(strings.ToLower(strings.TrimSpace(text))); match != nil {
		size, err := strconv.ParseFloat(match[1], 64)
		if match[2] != "" {
			size = math.Ldexp(size, 10*(1+strings.Index("kmgt", match[2])))
		}
		if err == nil && size >= 1 && size < math.MaxInt64/2 {
			return int64(size), nil
		}
	}
	return 0, errors.New("expected a positive size, such as 134217728 or 128MB")
}

// Bytes spells a size for people.
func Bytes(size int64) string { return humanize.IBytes(uint64(max(size, 0))) }

// Count spells a number of things, as in "1 file" or "2,000 files".
func Count[N int | int64](n N, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return humanize.Comma(int64(n)) + " " + thing
}

// Period spells a duration in the largest unit that divides it, as in "7 days".
// Interval properties accept the same words.
func Period(period time.Duration) string {
	for _, unit := range []struct {
		length time.Duration
		name   string
	}{{24 * time.Hour, "day"}, {time.Hour, "hour"}, {time.Minute, "minute"}, {time.Second, "second"}, {time.Millisecond, "millisecond"}} {
		if period%unit.length == 0 && (period != 0 || unit.length == time.Hour) {
			return strings.ReplaceAll(Count(int64(period/unit.length), unit.name), ",", "")
		}
	}
	return fmt.Sprintf("%d microseconds", period.Microseconds())
}

// Forever is the longest whole number of days in a Duration. A retention that is
// too long to hold, which is how writers spell "for ever", reads as this.
const Forever = math.MaxInt64 - math.MaxInt64%(24*time.Hour)

// For spells how long something is kept, as in "for 7 days" or "for ever".
func For(period time.Duration) string {
	if period >= Forever {
		return "for ever"
	}
	return "for " + Period(period)
}

// Length is Period for a retention, which may be "for ever".
func Length(period time.Duration) string {
	if period >= Forever {
		return For(period)
	}
	return Period(period)
}

// Instant spells a time to the second, with its zone.
func Instant(instant time.Time, zone *time.Location) string {
	return instant.In(zone).Format("2006-01-02 15:04:05 MST")
}
