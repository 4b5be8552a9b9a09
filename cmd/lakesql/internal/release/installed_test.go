//go:build installed

// These tests get lakesql in each way that docs/install.md gives, and use it. They
// need git and tar, and no network once the modules are downloaded.

package main

import (
	"crypto/sha256"
	"debug/elf"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/version"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var checkout = must(filepath.Abs("../../../.."))

// run runs a program in a directory, with more variables, and returns its standard output.
func run(t *testing.T, directory string, variables []string, program string, args ...string) string {
	t.Helper()
	var problems strings.Builder
	command := exec.Command(program, args...)
	command.Dir, command.Stderr = directory, &problems
	command.Env = append(command.Environ(), variables...)
	printed, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, &problems)
	}
	return string(printed)
}

func offline(more ...string) []string { return append(more, "GOPROXY=off", "CGO_ENABLED=0") }

// tryOut runs the example twice in a new directory with an empty home, and then an Iceberg table's upkeep.
func tryOut(t *testing.T, lakesql, examples string) {
	t.Helper()
	work, home := t.TempDir(), t.TempDir()
	stranger := []string{"HOME=" + home, "USERPROFILE=" + home, "PATH=", "LAKESQL_WAREHOUSE="}
	commit := run(t, checkout, nil, "git", "rev-parse", "HEAD")[:12]
	if got := run(t, work, stranger, lakesql, "--version"); !strings.HasPrefix(got, "lakesql "+version.Number+" (commit "+commit) || !strings.Contains(got, string(host)) {
		t.Errorf("--version at the commit %s: %s", commit, got)
	}
	for range 2 {
		if got := run(t, work, stranger, lakesql, "--warehouse", "lake", "--csv", "-f", filepath.Join(examples, "maintenance.sql")); !strings.Contains(got, "\n40000,") {
			t.Errorf("the example does not count its 40000 rows:\n%s", got)
		}
	}
	got := run(t, work, stranger, lakesql, "--warehouse", "lake", "--csv", "-f", filepath.Join(checkout, "cmd/lakesql/internal/release/testdata/portable.sql"))
	if want := "delta,iceberg,tokyo\n255,255,2026-01-01 09:00:00\n"; !strings.HasSuffix(got, want) {
		t.Errorf("got\n%s\nwant it to end with\n%s", got, want)
	}
	if left := must(os.ReadDir(home)); len(left) > 0 {
		t.Errorf("scripts wrote %v in the home directory", left)
	}
}

func TestInstalledFromTheArchive(t *testing.T) {
	out := t.TempDir()
	t.Chdir(checkout)
	t.Setenv("GOPROXY", "off")
	if err := release(out, []platform{host}); err != nil {
		t.Fatal(err)
	}
	sum, name, _ := strings.Cut(strings.TrimSuffix(string(must(os.ReadFile(filepath.Join(out, checksumFile)))), "\n"), "  ")
	if got := fmt.Sprintf("%x", sha256.Sum256(must(os.ReadFile(filepath.Join(out, name))))); got != sum {
		t.Fatalf("%s has the checksum %s, not %s", name, got, sum)
	}
	tar := "tar"
	if host.isWindows() { // Git's tar, which may come first in the path, reads no zip file
		tar = filepath.Join(os.Getenv("SystemRoot"), "System32", "tar.exe")
	}
	run(t, out, nil, tar, "-xf", name)
	top := filepath.Join(out, host.folder())
	for name, want := range map[string]string{
		"LICENSE": "Apache License", "README.md": "# lakesql", "docs/install.md": checksumFile, "man/man1/lakesql.1": ".TH LAKESQL 1",
		"THIRD-PARTY-NOTICES": "\ngithub.com/apache/iceberg-go v", "completions/lakesql.bash": "--warehouse", "completions/_lakesql": "--warehouse",
		"completions/lakesql.fish": "-l warehouse", "completions/lakesql.ps1": "--warehouse",
	} {
		if content, err := os.ReadFile(filepath.Join(top, name)); !strings.Contains(string(content), want) {
			t.Errorf("%s lacks %q: %v", name, want, err)
		}
	}
	lakesql := filepath.Join(top, host.binaryName())
	if runtime.GOOS == "linux" {
		binary := must(elf.Open(lakesql))
		if binary.Section(".interp") != nil || binary.Section(".symtab") != nil {
			t.Error("the binary is not both static and stripped")
		}
		_ = binary.Close() // only read
	}
	tryOut(t, lakesql, filepath.Join(top, "examples"))
}

func TestInstalledFromAClone(t *testing.T) {
	clone, bin := t.TempDir(), t.TempDir()
	origin := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(checkout), "/")}
	run(t, clone, nil, "git", "clone", "--quiet", "--depth=1", origin.String(), ".")
	// -trimpath lets the clone share what the checkout compiled. -buildvcs undoes a GOFLAGS that turns it off.
	run(t, clone, offline("GOBIN="+bin), "go", "install", "-trimpath", "-buildvcs=true", "./cmd/lakesql")
	tryOut(t, filepath.Join(bin, host.binaryName()), filepath.Join(clone, "examples"))
}

func TestInstalledInAnotherModule(t *testing.T) {
	module := t.TempDir()
	if err := os.CopyFS(module, os.DirFS("testdata/embedder")); err != nil {
		t.Fatal(err)
	}
	// A workspace shares what the checkout compiled; a replace directive would compile it anew.
	run(t, module, offline(), "go", "mod", "init", "example.com/embedder")
	run(t, module, offline(), "go", "work", "init", ".", checkout)
	got := run(t, module, offline(), "go", "run", "-trimpath", ".", t.TempDir())
	if want := "2 rows, 1 file, it's\nTABLE_OR_VIEW_NOT_FOUND\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
