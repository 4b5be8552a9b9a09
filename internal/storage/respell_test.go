package storage

import (
	"testing"
)

func TestRespell(t *testing.T) {
	const azure = "abfss://c@a.dfs.core.windows.net/t/f"
	for _, c := range []struct{ location, model, want string }{
		{"s3://b/t/f", "s3a://b/t", "s3a://b/t/f"},
		{"s3://b", "s3n://b/", "s3n://b"},
		{"s3://b/t/f", "s3a://other/t", "s3://b/t/f"},
		{"s3://b/t/f", "/local", "s3://b/t/f"},
		{"/t/f", "s3a://b/t", "/t/f"},
		{azure, "wasbs://c@a.blob.core.windows.net/t", "wasbs://c@a.blob.core.windows.net/t/f"},
		{azure, "https://a.dfs.core.windows.net/c/t", azure},
	} {
		if got := Respell(c.location, c.model); got != c.want {
			t.Errorf("%s like %s is %s, want %s", c.location, c.model, got, c.want)
		}
	}
}
