package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/cmd/lakesql/internal/describe"
	"github.com/lakesql/lakesql/internal/manual"
)

func TestFlagTable(t *testing.T) { manual.CheckTable(t, "shell.md", "flags", guide().FlagTable()) }

func TestEveryNoteHasAFlagAndEveryPathCompletes(t *testing.T) {
	flags := describeFlags()
	for name := range flagNotes() {
		if !slices.ContainsFunc(flags, func(flag describe.Flag) bool { return flag.Name == name }) {
			t.Errorf("there is a note on --%s, but no such flag", name)
		}
	}
	for _, flag := range flags {
		if want := map[string]describe.Path{"FILE": describe.File, "DIR": describe.Directory}[flag.Placeholder]; flag.Path != want {
			t.Errorf("--%s takes a %s, and its notes say otherwise", flag.Name, flag.Placeholder)
		}
	}
}

func TestHelpFitsATerminal(t *testing.T) {
	for line := range strings.SplitSeq(guide().Help(), "\n") {
		if len(line) > 80 {
			t.Errorf("%d columns: %s", len(line), line)
		}
	}
}
