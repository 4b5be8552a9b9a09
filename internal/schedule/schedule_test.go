package schedule

import (
	"slices"
	"testing"
	"time"
)

func TestParseInterval(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"1h": time.Hour, "1h30m": 90 * time.Minute, "1.5D": 36 * time.Hour, "2 hours": 2 * time.Hour, "15min": 15 * time.Minute, "hour": time.Hour,
		"": 0, "60": 0, "0s": 0, "-1h": 0, "5ms": 0, "h": 0, "hours": 0, "1 month": 0, "99999999999999d": 0,
	} {
		if got, err := ParseInterval(text); got != want || (err != nil) != (want == 0) {
			t.Errorf("%q: %v, %v", text, got, err)
		}
	}
}

// stoppedClock has the system's jitter.
type stoppedClock struct {
	System
	now time.Time
}

func (c stoppedClock) Now() time.Time { return c.now }

func TestNextLeavesOutMissedRunsAndScatters(t *testing.T) {
	first, seen := time.Unix(0, 0), map[time.Duration]bool{}
	for range 100 {
		after := Next(stoppedClock{now: first.Add(150 * time.Minute)}, first, time.Hour).Sub(first)
		if seen[after] = true; after < 180*time.Minute || after >= 186*time.Minute {
			t.Fatal(after)
		}
	}
	if len(seen) < 50 {
		t.Errorf("only %d different times", len(seen))
	}
}

func TestBackoffTriesAtLeastDaily(t *testing.T) {
	for interval, want := range map[time.Duration][]int{4 * time.Hour: {0, 1, 3, 7, 13, 19}, day: {0, 1, 2, 3, 4, 5}, 7 * day: {0, 1, 2, 3, 4, 5}} {
		backoff := NewBackoff[string](interval)
		var tried []int
		for run := 0; len(tried) < len(want); run++ {
			if backoff.Postponed("t") == "" {
				tried = append(tried, run)
				backoff.Fail("t", "damaged")
			}
			backoff.EndRun()
		}
		if !slices.Equal(tried, want) {
			t.Errorf("every %v: tried in runs %v, want %v", interval, tried, want)
		}
	}
}
