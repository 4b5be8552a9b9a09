package storage

import (
	"errors"
	"io/fs"
	"testing"

	"github.com/lakesql/lakesql/internal/fault"
)

var windowsRules = pathRules{windows: true}

func TestWindowsPathsAndLocationsCorrespond(t *testing.T) {
	for path, location := range map[string]string{`C:\`: "/C:", `C:\lake\a b\x=%3A.parquet`: "/C:/lake/a b/x=%3A.parquet"} {
		if got, err := windowsRules.path(location); got != path {
			t.Errorf("the path of %s is %q, %v", location, got, err)
		}
		for _, spelling := range []string{path, `\\?\` + path, "c" + path[1:]} {
			if got, err := windowsRules.location(spelling); got != location {
				t.Errorf("the location of %s is %q, %v", spelling, got, err)
			}
		}
	}
	for given, want := range map[string]string{"/C:": "C:/", "/c:/lake": "c:/lake", `C:\lake`: `C:\lake`, "/lake": "/lake"} {
		if got := windowsRules.typed(given); got != want {
			t.Errorf("%s stands for %s, want %s", given, got, want)
		}
	}
	if !windowsRules.isRoot("/C:") || windowsRules.isRoot("/C:/lake") || (pathRules{}).isRoot("/C:") {
		t.Error("a drive is a root on Windows, and only there")
	}
	for _, share := range []string{`\\server\share\lake`, `\\?\UNC\server\share`, `\\.\nul`} {
		if _, err := windowsRules.location(share); fault.ClassOf(err) != "UNSUPPORTED_STORAGE" {
			t.Errorf("%s: %v", share, err)
		}
	}
}

func TestNoLocationReachesAnotherFileOnWindows(t *testing.T) {
	for _, name := range []string{`a\..\..\b`, "a.parquet:stream", "x=Inc./a", "a.parquet ", "nul", "*.csv", "D:/a", ".."} {
		if path, err := windowsRules.path("/C:/t/" + name); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s opens %q, %v", name, path, err)
		}
		if path, err := windowsRules.newPath("/C:/t/" + name); fault.ClassOf(err) != "INVALID_LOCATION" {
			t.Errorf("%s makes %q, %v", name, path, err)
		}
	}
	if got := windowsRules.fitName("x=a|b <c> Inc."); got != "x=a%7Cb %3Cc%3E Inc%2E" {
		t.Errorf("got %s", got)
	}
}

func TestFoldIgnoresCaseAndUnicodeForm(t *testing.T) {
	if Fold("Z\u00dcRICH/ΟΔΟΣ") != Fold("zu\u0308rich/οδος") || Fold("zurich") == Fold("z\u00fcrich") {
		t.Error("names fold otherwise than on macOS")
	}
}
