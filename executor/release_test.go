package executor

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage/s3test"
)

var newRelease = flag.String("new-release", "", "write the bucket of this release in testdata/releases, from its make.sql")

const releases = "../testdata/releases"

// TestReleasedWarehouses opens what each release wrote; the README there has the rules.
func TestReleasedWarehouses(t *testing.T) {
	if *newRelease != "" {
		writeRelease(t, filepath.Join(releases, *newRelease))
	}
	scripts, err := filepath.Glob(releases + "/*/make.sql")
	if err != nil || len(scripts) == 0 {
		t.Fatalf("no releases: %v", err)
	}
	for _, script := range scripts {
		folder := filepath.Dir(script)
		t.Run(filepath.Base(folder), func(t *testing.T) {
			l := newBucketLake(t)
			loadRelease(l, folder, l.bucket.Put)
			follow(l, filepath.Join(folder, "check.sql"))
		})
		t.Run(filepath.Base(folder)+" on a disk", func(t *testing.T) {
			l := newLake(t)
			s3test.Start(t, l.clock.now) // the state still names the bucket, which is now empty
			loadRelease(l, folder, func(key string, data []byte) {
				if name, ok := strings.CutPrefix(key, "w/"); ok {
					l.write(name, string(data))
				}
			})
			follow(l, filepath.Join(folder, "moved.sql"))
		})
	}
}

func writeRelease(t *testing.T, folder string) {
	if _, err := os.Stat(filepath.Join(folder, "bucket")); err == nil {
		t.Fatalf("%s is written already, and a release is never written again", folder)
	}
	l := newBucketLake(t)
	follow(l, filepath.Join(folder, "make.sql"))
	if t.Failed() {
		t.FailNow()
	}
	var list strings.Builder
	for _, key := range l.bucket.Keys("") {
		entry, err := l.session.store.Stat(t.Context(), "s3://"+s3test.Bucket+"/"+key)
		l.must(err)
		path, data := filepath.Join(folder, "bucket", key), l.bucket.Get(key)
		l.must(os.MkdirAll(filepath.Dir(path), 0o777))
		l.must(os.WriteFile(path, data, 0o666))
		fmt.Fprintf(&list, "%s %s %s\n", entry.Modified.UTC().Format(time.RFC3339), fingerprint(data), key)
	}
	l.must(os.WriteFile(filepath.Join(folder, "objects.txt"), []byte(list.String()), 0o666))
}

func fingerprint(data []byte) string { return fmt.Sprintf("%.8x", sha256.Sum256(data)) }

// loadRelease puts each object at the time when it was written, which git does not keep.
func loadRelease(l *lake, folder string, put func(key string, data []byte)) {
	list, err := os.ReadFile(filepath.Join(folder, "objects.txt"))
	l.must(err)
	for line := range strings.Lines(string(list)) {
		fields := strings.SplitN(strings.TrimSpace(line), " ", 3)
		modified, written, key := fields[0], fields[1], fields[2]
		data, err := os.ReadFile(filepath.Join(folder, "bucket", key))
		l.must(err)
		if fingerprint(data) != written {
			l.t.Fatalf("%s has changed since its release", key)
		}
		moveClock(l, modified)
		put(key, data)
	}
}

// step is a statement of a release's script, with the directives before it and the rows after it.
type step struct {
	sql        string
	directives map[string]string
	want       []string
}

var directive = regexp.MustCompile(`^-- (clock|dies at|columns|rows): (.*)`)

func follow(l *lake, path string) {
	script, err := os.ReadFile(path)
	l.must(err)
	var steps []step
	next := step{directives: map[string]string{}}
	for line := range strings.SplitSeq(string(script), "\n") {
		if match := directive.FindStringSubmatch(line); match != nil {
			next.directives[match[1]] = match[2]
		} else if row, ok := strings.CutPrefix(line, outputPrefix+" "); ok {
			steps[len(steps)-1].want = append(steps[len(steps)-1].want, row)
		} else if line != "" && !strings.HasPrefix(line, "--") {
			if next.sql += line + "\n"; strings.HasSuffix(line, ";") {
				steps, next = append(steps, next), step{directives: map[string]string{}}
			}
		}
	}
	if next.sql != "" {
		l.t.Fatalf("%s ends inside a statement", path)
	}
	for _, s := range steps {
		s.take(l)
	}
}

func (s step) take(l *lake) {
	if instant, ok := s.directives["clock"]; ok {
		moveClock(l, instant)
	}
	if pattern, ok := s.directives["dies at"]; ok {
		dieAt(l, regexp.MustCompile(pattern), s.sql)
		return
	}
	got, err := l.try(l.t.Context(), s.sql)
	var rows []string
	switch {
	case err != nil:
		rows = []string{"error " + fault.ClassOf(err)}
	case s.want == nil:
		return
	default:
		rows = s.shown(got)
	}
	if diff := cmp.Diff(s.want, rows); diff != "" {
		l.t.Errorf("%serror: %v\nrows (-want +got):\n%s", s.sql, err, diff)
	}
}

func (s step) shown(got answer) []string {
	if names, ok := s.directives["columns"]; ok {
		chosen := make([][]string, len(got.rows))
		for name := range strings.SplitSeq(names, ", ") {
			for i, cell := range got.column(name) {
				chosen[i] = append(chosen[i], cell)
			}
		}
		got.rows = chosen
	}
	wanted := regexp.MustCompile(s.directives["rows"])
	rows := slices.DeleteFunc(got.lines(), func(row string) bool { return !wanted.MatchString(row) })
	if len(rows) == 0 {
		return []string{"no rows"}
	}
	return rows
}

// dieAt leaves in the bucket what a process would that is killed just before a request.
func dieAt(l *lake, request *regexp.Regexp, script string) {
	var dead atomic.Bool
	l.bucket.Intercept(func(w http.ResponseWriter, r *http.Request, serve http.HandlerFunc) {
		if dead.Load() || request.MatchString(s3test.Describe(r)) {
			dead.Store(true)
			s3test.Refuse(w, http.StatusBadRequest, "ExpiredToken")
		} else {
			serve(w, r)
		}
	})
	defer l.bucket.Intercept(nil)
	if _, err := l.try(l.t.Context(), script); err == nil || !dead.Load() {
		l.t.Fatalf("%sdid not die at %s: %v", script, request, err)
	}
}
