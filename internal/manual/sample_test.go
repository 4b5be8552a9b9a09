package manual

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/lakesql/lakesql/executor"
	"github.com/lakesql/lakesql/internal/shell"
	"github.com/lakesql/lakesql/internal/storage/s3test"
)

// variables are the values of ${name} in examples.
var variables = map[string]string{"table": "orders", "predicate": "day >= '2026-01-02'", "zorder": "customer_id, region", "retention": "168"}

// sample is the warehouse of testdata/lake.sql, and a stand-in for S3. It is put
// back in the same place for each example, since Iceberg's metadata holds full paths.
type sample struct {
	root   string
	now    time.Time
	files  map[string]savedFile
	bucket *s3test.Server
}

type savedFile struct {
	content []byte
	// modified is, for a Delta commit, the version's time.
	modified time.Time
}

// newSample builds the warehouse and makes it the working directory.
func newSample(t *testing.T) *sample {
	script, err := os.ReadFile("testdata/lake.sql")
	must(t, err)
	root, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	s := &sample{root: root, now: time.Date(2026, 1, 3, 23, 0, 0, 0, time.UTC), files: map[string]savedFile{}}
	s.bucket = s3test.Start(t, s.clock)
	must(t, os.Mkdir(s.warehouse(), 0o777))
	t.Chdir(s.warehouse())
	for paragraph := range strings.SplitSeq(string(script), "\n\n") {
		s.now = s.now.Add(time.Hour)
		if output, code := s.run(t, ".", shell.Script{Name: "lake.sql", Text: []byte(paragraph)}); code != 0 {
			t.Fatal(output)
		}
	}
	s.now = time.Date(2026, 2, 1, 0, 0, 0, 0, time.UTC)
	s.walk(t, func(name string, info fs.FileInfo) {
		var content []byte
		if !info.IsDir() {
			content, err = os.ReadFile(name)
			must(t, err)
		}
		s.files[name] = savedFile{content, info.ModTime()}
	})
	return s
}

func (s *sample) clock() time.Time { return s.now }

func (s *sample) warehouse() string { return filepath.Join(s.root, "lake") }

func (s *sample) walk(t *testing.T, visit func(name string, info fs.FileInfo)) {
	must(t, filepath.Walk(s.root, func(name string, info fs.FileInfo, err error) error {
		if err == nil {
			visit(name, info)
		}
		return err
	}))
}

// reset undoes whatever an example did.
func (s *sample) reset(t *testing.T) {
	s.bucket.Remove("")
	var added []string
	untouched := map[string]bool{}
	s.walk(t, func(name string, info fs.FileInfo) {
		if saved, known := s.files[name]; known {
			untouched[name] = saved.modified.Equal(info.ModTime())
		} else {
			added = append(added, name)
		}
	})
	for _, name := range added {
		must(t, os.RemoveAll(name))
	}
	for name, saved := range s.files {
		if saved.content != nil && !untouched[name] {
			must(t, os.MkdirAll(filepath.Dir(name), 0o777))
			must(t, os.WriteFile(name, saved.content, 0o666))
			must(t, os.Chtimes(name, saved.modified, saved.modified))
		}
	}
}

var trailingSpaces = regexp.MustCompile(`(?m) +$`)

// run returns the exit code of a script, and what a terminal shows of it, with the sample at /data.
func (s *sample) run(t *testing.T, warehouse string, script shell.Script) (output string, code int) {
	session := executor.Config{Warehouse: warehouse, Now: s.clock, Threads: 2}
	output, code = runJob(t, shell.Config{Session: session, Vars: variables, ContinueOnError: true}, shell.Job{Scripts: []shell.Script{script}})
	return trailingSpaces.ReplaceAllString(strings.ReplaceAll(output, s.root, "/data"), ""), code
}

func runJob(t *testing.T, config shell.Config, job shell.Job) (output string, code int) {
	var screen strings.Builder
	terminal := shell.Stream{Writer: &screen, Terminal: true, Measure: func() int { return 104 }}
	sh, err := shell.New(config, shell.NewConsole(terminal, terminal))
	must(t, err)
	defer sh.Close()
	code = sh.Run(t.Context(), job)
	return screen.String(), code
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
