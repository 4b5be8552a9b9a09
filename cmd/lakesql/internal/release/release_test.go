package main

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestArchivesDependOnlyOnTheirFiles(t *testing.T) {
	a, b := file{name: "lakesql", content: []byte("a"), executable: true}, file{name: "docs/b.md", content: []byte("b")}
	for _, target := range supported {
		name, first, err := pack(target, []file{a, b})
		if _, second, _ := pack(target, []file{b, a}); err != nil || !bytes.Equal(first, second) {
			t.Fatalf("%s differs with the order of its files: %v", name, err)
		}
		if !target.isWindows() {
			continue
		}
		archive, err := zip.NewReader(bytes.NewReader(first), int64(len(first)))
		if err != nil {
			t.Fatal(err)
		}
		if content, err := fs.ReadFile(archive, strings.TrimSuffix(name, ".zip")+"/docs/b.md"); string(content) != "b" {
			t.Errorf("%s holds %q, %v", name, content, err)
		}
	}
}

func TestChoosingPlatforms(t *testing.T) {
	if got, err := choose("windows/arm64, linux/amd64 linux/amd64"); !slices.Equal(got, []platform{"linux/amd64", "windows/arm64"}) {
		t.Errorf("got %v, %v", got, err)
	}
	if got, err := choose(""); len(got) != 6 {
		t.Errorf("got %v, %v", got, err)
	}
	if _, err := choose("linux/amd46"); err == nil {
		t.Error("a misspelt platform passed")
	}
}

func TestAModuleWithoutALicenceStopsTheRelease(t *testing.T) {
	root := t.TempDir()
	module := component{"example.com/m v1.0.0", root, map[string]bool{root: true}}
	var text bytes.Buffer
	for _, name := range []string{"NOTICE", "license.go", "LICENSE.txt"} {
		if err := os.WriteFile(filepath.Join(root, name), []byte("text of "+name), 0o666); err != nil {
			t.Fatal(err)
		}
		if err := module.writeNotices(&text); (err == nil) != (name == "LICENSE.txt") {
			t.Errorf("after %s: %v", name, err)
		}
	}
	if got := text.String(); !strings.Contains(got, "text of NOTICE") || !strings.Contains(got, "text of LICENSE.txt") || strings.Contains(got, ".go") {
		t.Errorf("got %s", got)
	}
}
