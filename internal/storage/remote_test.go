package storage

import (
	"strings"
	"testing"
)

func TestEverySpellingOfAnObjectResolvesToOne(t *testing.T) {
	t.Setenv("AZURE_STORAGE_ACCOUNT", "acct")
	for want, spellings := range map[string][]string{
		"s3://b/a%20b/c?#": {"s3a://b/a%20b//c?#/", "S3N://b/x/../a%20b/c?#"},
		"gs://b":           {"gs://b/", "gcs://b/.."},
		"abfss://c@acct.dfs.core.windows.net/a b": {
			"az://c/a b", "abfs://c@ACCT.dfs.core.windows.net/a b", "wasbs://c@acct.blob.core.windows.net/a b", "https://acct.blob.core.windows.net/c/a%20b",
		},
		"abfss://Sales@onelake.dfs.fabric.microsoft.com/l.Lakehouse/Tables/t": {"https://onelake.dfs.fabric.microsoft.com/Sales/l.Lakehouse/Tables/t"},
	} {
		for _, given := range append(spellings, want) {
			if got, err := Resolve(given); got != want || err != nil {
				t.Errorf("Resolve(%q) = %q, %v; want %q", given, got, err, want)
			}
		}
	}
}

func TestALocationHoldsNoSecret(t *testing.T) {
	for _, given := range []string{
		"s3://id:SECRET@b/t", "s3://b/t?X-Amz-Signature=SECRET", "s3:///SECRET", "https://a.blob.core.windows.net/c/t?sig=SECRET",
		"abfss://c@a.dfs.core.windows.net/t?sv=1&sig=SECRET", "https://host/SECRET",
	} {
		if got, err := Resolve(given); err == nil || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("Resolve(%q) = %q, %v", given, got, err)
		}
	}
}

func TestParentStopsAtTheBucket(t *testing.T) {
	for location, want := range map[string]string{"s3://b/t/f": "s3://b/t", "s3://b/t": "s3://b", "s3://b": "s3://b", "/t/a://b": "/t/a:"} {
		if got := Parent(location); got != want {
			t.Errorf("Parent(%q) = %q, want %q", location, got, want)
		}
	}
}
