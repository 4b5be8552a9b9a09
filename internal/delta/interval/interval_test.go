package interval

import (
	"testing"
	"time"

	"github.com/lakesql/lakesql/internal/fault"
)

func TestEverySpellingIsReadAndStoredInOneForm(t *testing.T) {
	for _, test := range []struct {
		text   string
		length time.Duration
		stored string
	}{
		{"1 days", Day, "interval 1 days"},
		{"interval 1 day", Day, "interval 1 day"},
		{"interval 2 weeks", 14 * Day, "interval 2 weeks"},
		{"  INTERVAL\t168  Hours\n", 7 * Day, "interval 168 hours"},
		{"0 hours", 0, "interval 0 hours"},
		{"010 days", 10 * Day, "interval 10 days"},
		{"+ 1 week", 7 * Day, "interval 7 days"},
		{"1 day 12 hours", 36 * time.Hour, "interval 36 hours"},
		{"2 days -24 hours", Day, "interval 1 day"},
		{"0 months 90 minutes", 90 * time.Minute, "interval 90 minutes"},
		{"1.5 seconds", 1500 * time.Millisecond, "interval 1500 milliseconds"},
		{"010. seconds", 10 * time.Second, "interval 10 seconds"},
		{".0000019 second", time.Microsecond, "interval 1 microsecond"},
		{"1 millisecond 1 microsecond", 1001 * time.Microsecond, "interval 1001 microseconds"},
		{"interval 1000000 weeks", 106751 * Day, "interval 1000000 weeks"},
	} {
		length, err := Parse(test.text)
		if err != nil || length != test.length {
			t.Errorf("Parse(%q) = %v, %v; want %v", test.text, length, err, test.length)
		}
		if stored, err := Normalize(test.text); err != nil || stored != test.stored {
			t.Errorf("Normalize(%q) = %q, %v; want %q", test.text, stored, err, test.stored)
		}
	}
}

func TestUnreadableTextIsNeverADefault(t *testing.T) {
	for _, text := range []string{
		"interval", "30", "days", "30days", "1 month", "1 year", "-1 day", "1 hour -2 hours", "1.5 days",
		"1 fortnight", "1 day and", "interval interval 1 day", "1e3 seconds", "1 dayss", "1.0123456789 seconds",
	} {
		if _, err := Parse(text); fault.ClassOf(err) != "DELTA_INVALID_INTERVAL" {
			t.Errorf("Parse(%q) gave %v", text, err)
		}
	}
	if _, err := Normalize(" "); fault.ClassOf(err) != "DELTA_INVALID_CALENDAR_INTERVAL_EMPTY" {
		t.Errorf("a blank gave %v", err)
	}
}
