// Package api holds the test that keeps the module's exported names as they were released.
package api

import (
	"errors"
	"flag"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const (
	module   = "github.com/lakesql/lakesql"
	root     = "../.."
	recorded = root + "/testdata/api.txt"
)

var update = flag.Bool("update-api", false, "add new exported names to testdata/api.txt")

func TestTheExportedAPIIsTheRecordedOne(t *testing.T) {
	var surface surface
	for _, pkg := range publicPackages(t) {
		surface.addPackage(pkg)
	}
	for _, leak := range surface.leaks {
		t.Errorf("%s: an internal type needs an exported alias, or must stay out of the API", leak)
	}
	text, err := os.ReadFile(recorded)
	if err != nil {
		t.Fatal(err)
	}
	promised := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	for _, line := range without(promised, surface.lines) {
		t.Errorf("released programs may rely on this, which is gone or changed:\n\t%s", line)
	}
	added := without(surface.lines, promised)
	if *update {
		// Updating only adds, so that it cannot hide a break.
		lines := slices.Sorted(slices.Values(append(promised, added...)))
		if err := os.WriteFile(recorded, []byte(strings.Join(lines, "\n")+"\n"), 0o666); err != nil {
			t.Fatal(err)
		}
		return
	}
	for _, line := range added {
		t.Errorf("this would be a permanent promise; unexport it, or record it with -update-api:\n\t%s", line)
	}
}

func without(lines, others []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return slices.Contains(others, line) })
}

// publicPackages loads every package that another module can import.
func publicPackages(t *testing.T) []*types.Package {
	t.Helper()
	arguments := append([]string{"list", "-export", "-f", `{{if ne .Name "main"}}{{.ImportPath}} {{.Export}}{{end}}`}, publicDirectories(t)...)
	list := exec.CommandContext(t.Context(), "go", arguments...)
	list.Dir, list.Stderr = root, t.Output()
	listed, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	exports := map[string]string{}
	for line := range strings.Lines(string(listed)) {
		if path, file, ok := strings.Cut(strings.TrimSpace(line), " "); ok {
			exports[path] = file
		}
	}
	compiled := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
	var packages []*types.Package
	for path := range exports {
		pkg, err := compiled.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		packages = append(packages, pkg)
	}
	return packages
}

// publicDirectories walks the tree itself, so that go test sees which files its cached result depends on.
func publicDirectories(t *testing.T) []string {
	t.Helper()
	var directories []string
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
			return err
		case entry.IsDir():
			_, missing := os.Stat(filepath.Join(root, name, "go.mod"))
			ignored := entry.Name() == "internal" || entry.Name() == "testdata" || strings.ContainsAny(entry.Name()[:1], "._")
			if ignored || !errors.Is(missing, fs.ErrNotExist) {
				return fs.SkipDir
			}
		case strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go"):
			directories = append(directories, "./"+filepath.Dir(name))
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return slices.Compact(slices.Sorted(slices.Values(directories)))
}
