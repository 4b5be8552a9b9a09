package version

import (
	"runtime/debug"
	"testing"
)

func TestTheCommitComesFromTheLinkerOrTheClone(t *testing.T) {
	clone := func(modified string) []debug.BuildSetting {
		return []debug.BuildSetting{{Key: "vcs.revision", Value: "0123456789abcdef0123"}, {Key: "vcs.modified", Value: modified}}
	}
	for want, got := range map[string]string{
		"fedcba987654":          source("fedcba987654", clone("true")),
		"0123456789ab":          source("", clone("false")),
		"0123456789ab-modified": source("", clone("true")),
		"":                      source("", nil),
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
