package units

import (
	"testing"
	"time"
)

func TestParseBytes(t *testing.T) {
	for text, want := range map[string]int64{"1": 1, "100mb": 100 << 20, "1.5 GiB": 3 << 29, "512MB": 512 << 20, "2k": 2048, "7B": 7} {
		if got, err := ParseBytes(text); err != nil || got != want {
			t.Errorf("ParseBytes(%q) = %d, %v; want %d", text, got, err, want)
		}
	}
	for _, text := range []string{"", "0", "-1", "1,5GB", "mb", "1e9", "99999999999tb"} {
		if got, err := ParseBytes(text); err == nil {
			t.Errorf("ParseBytes(%q) = %d", text, got)
		}
	}
}

func TestPeriod(t *testing.T) {
	for period, want := range map[time.Duration]string{
		0: "0 hours", time.Hour: "1 hour", 168 * time.Hour: "7 days", 90 * time.Minute: "90 minutes", 24000 * time.Hour: "1000 days",
	} {
		if got := Period(period); got != want {
			t.Errorf("Period(%v) = %q, want %q", period, got, want)
		}
	}
}

func TestParseZone(t *testing.T) {
	winter := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	for text, want := range map[string]int{"utc": 0, "+02:00": 7200, "-8": -28800, "GMT+0530": 19800, "Europe/Paris": 3600, "PST": -28800} {
		zone, err := ParseZone(text)
		if err != nil {
			t.Fatalf("ParseZone(%q): %v", text, err)
		}
		if _, got := winter.In(zone).Zone(); got != want {
			t.Errorf("ParseZone(%q) is %d seconds east, want %d", text, got, want)
		}
	}
	for _, text := range []string{"", "+19:00", "Mars/Olympus"} {
		if _, err := ParseZone(text); err == nil {
			t.Errorf("ParseZone(%q) succeeded", text)
		}
	}
}
