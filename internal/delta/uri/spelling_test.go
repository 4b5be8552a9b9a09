package uri

import (
	"testing"
)

func TestOtherSpellingsOfABucket(t *testing.T) {
	for reference, want := range map[string]string{
		"s3a://b/t/p=a%20b/f":                     "s3://b/t/p=a b/f",
		"S3N://b/t/f":                             "s3://b/t/f",
		"wasbs://c@a.blob.core.windows.net/t/f":   "abfss://c@a.dfs.core.windows.net/t/f",
		"abfs://c@a.dfs.core.windows.net/t/%253A": "abfss://c@a.dfs.core.windows.net/t/%3A",
		"p=%3A/f": "s3://b/p=:/f",
	} {
		if got, err := Resolve("s3://b", reference); got != want || err != nil {
			t.Errorf("%s is %s, %v; want %s", reference, got, err, want)
		}
	}
}
