// Package interval reads the durations in Delta's table properties in every
// spelling that Spark takes, and writes the one that all engines read.
package interval

import (
	"fmt"
	"math/big"
	"regexp"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/fault"
)

// Day is the length of a day in an interval.
const Day = 24 * time.Hour

var units = []struct {
	name   string
	length time.Duration
}{
	{"week", 7 * Day}, {"day", Day}, {"hour", time.Hour}, {"minute", time.Minute},
	{"second", time.Second}, {"millisecond", time.Millisecond}, {"microsecond", time.Microsecond},
}

var term = regexp.MustCompile(`^([+-]?) ?(\d+\.?\d{0,9}|\.\d{1,9}) ([a-z]+)(?: |$)`)

// Parse reads an interval such as "interval 2 weeks" or "1 day 12 hours". One
// beyond the range of a Duration, about 292 years, reads as the longest whole
// number of days.
func Parse(text string) (time.Duration, error) {
	rest := strings.Join(strings.Fields(strings.ToLower(text)), " ")
	if rest == "" {
		return 0, fault.New("DELTA_INVALID_CALENDAR_INTERVAL_EMPTY", "an interval cannot be blank").WithNext(advice)
	}
	total := new(big.Rat)
	for rest = strings.TrimPrefix(rest, "interval "); rest != ""; {
		match := term.FindStringSubmatch(rest)
		if match == nil {
			return 0, invalid(text, "expected a number, a space and a unit")
		}
		length, problem := termLength(match[1]+match[2], strings.TrimSuffix(match[3], "s"))
		if problem != "" {
			return 0, invalid(text, problem)
		}
		total.Add(total, length)
		rest = rest[len(match[0]):]
	}
	if total.Sign() < 0 {
		return 0, invalid(text, "it is negative")
	}
	nanoseconds := new(big.Int).Quo(total.Num(), total.Denom())
	if !nanoseconds.IsInt64() {
		return time.Duration(1<<63 - 1).Truncate(Day), nil
	}
	return time.Duration(nanoseconds.Int64()).Truncate(time.Microsecond), nil
}

func termLength(number, unitName string) (nanoseconds *big.Rat, problem string) {
	count, ok := new(big.Rat).SetString(number)
	switch {
	case !ok:
		return nil, number + " is not a number"
	case strings.Contains(number, ".") && unitName != "second":
		return nil, "only seconds take a fraction"
	case unitName == "month" || unitName == "year":
		if count.Sign() == 0 {
			return count, ""
		}
		return nil, "months and years have no fixed length"
	}
	for _, unit := range units {
		if unit.name == unitName {
			return count.Mul(count, big.NewRat(int64(unit.length), 1)), ""
		}
	}
	return nil, "the units are weeks, days, hours, minutes, seconds, milliseconds and microseconds"
}

const advice = "write it like 'interval 30 days'"

func invalid(text, problem string) error {
	return fault.New("DELTA_INVALID_INTERVAL", "%q is not a valid interval: %s", text, problem).WithNext(advice)
}

// format spells a duration as "interval N unit", in the largest unit up to
// days that holds it exactly.
func format(duration time.Duration) string {
	unit := units[len(units)-1]
	for _, candidate := range units[1:] {
		if duration%candidate.length == 0 {
			unit = candidate
			break
		}
	}
	if duration == unit.length {
		return "interval 1 " + unit.name
	}
	return fmt.Sprintf("interval %d %ss", duration/unit.length, unit.name)
}

var storedForm = regexp.MustCompile(`^interval (0|[1-9]\d{0,8}) (week|day|hour|minute|second|millisecond|microsecond)s?$`)

// Normalize returns the text to store for an interval: "interval N unit", the
// only form that delta-rs reads. A single term keeps its unit.
func Normalize(text string) (string, error) {
	duration, err := Parse(text)
	if err != nil {
		return "", err
	}
	tidy := "interval " + strings.TrimPrefix(strings.Join(strings.Fields(strings.ToLower(text)), " "), "interval ")
	if storedForm.MatchString(tidy) {
		return tidy, nil
	}
	return format(duration), nil
}
