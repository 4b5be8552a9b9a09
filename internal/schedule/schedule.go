// Package schedule decides when repeated work runs, and what sits a run out.
package schedule

import (
	"context"
	"errors"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Clock is time and chance, which tests replace.
type Clock interface {
	Now() time.Time
	// Sleep returns early when its context ends.
	Sleep(ctx context.Context, period time.Duration)
	// Jitter returns a random period below most.
	Jitter(most time.Duration) time.Duration
}

// System is the real Clock.
type System struct{}

// Now implements Clock.
func (System) Now() time.Time { return time.Now() }

// Sleep implements Clock.
func (System) Sleep(ctx context.Context, period time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(period):
	}
}

// Jitter implements Clock.
func (System) Jitter(most time.Duration) time.Duration { return rand.N(most) }

// Next returns when to run again, for work that began at first: up to a tenth of
// an interval after the next whole one. Runs thus neither drift nor pile up
// behind a slow one, and processes that started together part ways.
func Next(clock Clock, first time.Time, interval time.Duration) time.Time {
	passed := int64(max(clock.Now().Sub(first), 0) / interval)
	return first.Add(time.Duration(passed+1)*interval + clock.Jitter(interval/10))
}

const day = 24 * time.Hour

var (
	wordedInterval = regexp.MustCompile(`^(\d+(?:\.\d+)?|) ?(w|weeks?|d|days?|h|hours?|m|mins?|minutes?|s|secs?|seconds?)$`)
	intervalUnits  = map[byte]time.Duration{'w': 7 * day, 'd': day, 'h': time.Hour, 'm': time.Minute, 's': time.Second}
)

// ParseInterval reads a period from a second to a year, such as 1h30m, 1d or "2 hours".
func ParseInterval(text string) (time.Duration, error) {
	text = strings.ToLower(strings.TrimSpace(text))
	interval, _ := time.ParseDuration(text) // zero is refused below
	if match := wordedInterval.FindStringSubmatch(text); match != nil {
		count, err := strconv.ParseFloat(match[1], 64)
		if err != nil && len(match[2]) > 1 && !strings.HasSuffix(match[2], "s") {
			count = 1 // as in --every hour
		}
		interval = time.Duration(min(count*float64(intervalUnits[match[2][0]]), float64(400*day)))
	}
	if interval < time.Second || interval > 366*day {
		return 0, errors.New("give a period with its unit, from a second to a year: 15m, 1h30m or 1d")
	}
	return interval, nil
}
