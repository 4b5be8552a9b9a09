package uri

import (
	"testing"

	"github.com/lakesql/lakesql/internal/fault"
)

func TestResolveDecodesExactlyOnce(t *testing.T) {
	for reference, want := range map[string]string{
		"part-0.parquet":                    "/w/100%/part-0.parquet",
		"h=2024-01-01%2000%253A00%253A00/f": "/w/100%/h=2024-01-01 00%3A00%3A00/f",
		"s=bar+%252521/f":                   "/w/100%/s=bar+%2521/f",
		"s=caf%C3%A9/f":                     "/w/100%/s=café/f",
		"s=café/f":                          "/w/100%/s=café/f",
		"t=11:11/f":                         "/w/100%/t=11:11/f",
		"./a//b/../f":                       "/w/100%/a/f",
		"../other/f":                        "/w/other/f",
		"/data/a%20b/f":                     "/data/a b/f",
		"file:/data/f":                      "/data/f",
		"FILE:///data/f":                    "/data/f",
		"file://localhost/f":                "/f",
		"s3://bucket/t/a%20b":               "s3://bucket/t/a b",
	} {
		if got, err := Resolve("/w/100%", reference); got != want || err != nil {
			t.Errorf("Resolve(%q) = %q, %v; want %q", reference, got, err, want)
		}
	}
}

func TestResolveRefusesWhatIsNoURI(t *testing.T) {
	for _, reference := range []string{"", "100%/f", "a%zzb", "a%00b"} {
		if _, err := Resolve("/t", reference); fault.ClassOf(err) != "DELTA_INVALID_FILE_PATH" {
			t.Errorf("Resolve(%q): %v", reference, err)
		}
	}
}

func TestOfSpellsPathsAsSparkDoes(t *testing.T) {
	for location, want := range map[string]string{
		"/t/t=2021-09-08 11%3A11%3A11/f": "t=2021-09-08%2011%253A11%253A11/f",
		"/t/s=bar+%2521/f":               "s=bar+%252521/f",
		"/t/s=a}b|c/f":                   "s=a%7Db%7Cc/f",
		"/elsewhere/a b":                 "file:///elsewhere/a%20b",
	} {
		got := Of("/t", location)
		if back, err := Resolve("/t", got); got != want || back != location || err != nil {
			t.Errorf("Of(%q) = %q, which resolves to %q, %v; want %q", location, got, back, err, want)
		}
	}
}
