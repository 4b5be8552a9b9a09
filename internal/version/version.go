// Package version says which lakesql this is.
package version

import (
	"runtime"
	"runtime/debug"
	"strings"
)

// The release that this source is, or leads up to. Its tag is "v" + Number.
const (
	Number = "0.1.0"
	Date   = "2026-12-25"
)

// commit is set when linking a release, whose bytes must not depend on a clone's tags.
var commit string

// Full is Number with the commit, if it is known, and the compiler and platform.
func Full() string {
	var settings []debug.BuildSetting
	if info, ok := debug.ReadBuildInfo(); ok {
		settings = info.Settings
	}
	facts := []string{runtime.Version(), runtime.GOOS + "/" + runtime.GOARCH}
	if source := source(commit, settings); source != "" {
		facts = append([]string{"commit " + source}, facts...)
	}
	return Number + " (" + strings.Join(facts, ", ") + ")"
}

func source(linked string, settings []debug.BuildSetting) string {
	if linked != "" {
		return linked
	}
	var revision string
	var modified bool
	for _, setting := range settings {
		switch setting.Key {
		case "vcs.revision":
			revision = setting.Value
		case "vcs.modified":
			modified = setting.Value == "true"
		}
	}
	return Commit(revision, modified)
}

// Commit spells a revision as Full does.
func Commit(revision string, modified bool) string {
	short := revision[:min(len(revision), 12)]
	if modified && short != "" {
		return short + "-modified"
	}
	return short
}
