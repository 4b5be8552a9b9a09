package executor

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/grammar"
	"github.com/lakesql/lakesql/internal/units"
	"github.com/lakesql/lakesql/internal/version"
)

var update = flag.Bool("update", false, "rewrite the expected output in testdata/sql")

const outputPrefix = "-- >"

// TestGolden plays each story in testdata/sql; the README there has the format.
func TestGolden(t *testing.T) {
	stories, err := filepath.Glob("../testdata/sql/*.sql")
	if err != nil || len(stories) == 0 {
		t.Fatalf("no stories: %v", err)
	}
	for _, story := range stories {
		t.Run(strings.TrimSuffix(filepath.Base(story), ".sql"), func(t *testing.T) {
			l := newLake(t)
			path, err := filepath.Abs(story)
			l.must(err)
			want, err := os.ReadFile(path)
			l.must(err)
			t.Chdir(l.dir)
			got := play(l, string(want))
			if *update {
				l.must(os.WriteFile(path, []byte(got), 0o666))
			} else if diff := cmp.Diff(string(want), got); diff != "" {
				t.Errorf("story differs (-want +got):\n%s", diff)
			}
		})
	}
}

// play returns a story with each statement followed by its actual output.
func play(l *lake, story string) string {
	var played, pending strings.Builder
	for line := range strings.Lines(story) {
		if strings.HasPrefix(line, outputPrefix) {
			continue
		}
		played.WriteString(line)
		if argument, ok := strings.CutPrefix(line, "-- clock:"); ok {
			moveClock(l, strings.TrimSpace(argument))
		} else if argument, ok := strings.CutPrefix(line, "-- session:"); ok {
			l = l.reopen(sessionConfig(l, strings.Fields(argument)), nil)
		} else if argument, ok := strings.CutPrefix(line, "-- remove:"); ok {
			if l.bucket != nil {
				l.bucket.Remove("w/" + strings.TrimSpace(argument))
			}
			l.must(os.RemoveAll(l.path(strings.TrimSpace(argument))))
		} else if pending.Len() > 0 || (strings.TrimSpace(line) != "" && !strings.HasPrefix(line, "--")) {
			pending.WriteString(line)
		}
		if pending.Len() > 0 && grammar.LastStatement(pending.String()) == pending.Len() {
			for _, output := range outputOf(l, pending.String()) {
				played.WriteString(strings.TrimRight(outputPrefix+" "+output, " ") + "\n")
			}
			pending.Reset()
		}
	}
	if pending.Len() > 0 {
		l.t.Fatalf("the story ends inside a statement: %s", pending.String())
	}
	return played.String()
}

func moveClock(l *lake, argument string) {
	if strings.HasPrefix(argument, "+") {
		by, err := time.ParseDuration(argument)
		l.must(err)
		l.clock.advance(by)
		return
	}
	instant, err := time.Parse(time.RFC3339, argument)
	l.must(err)
	l.clock.set(instant)
}

func sessionConfig(l *lake, options []string) (config Config) {
	switches := map[string]*bool{
		"dry-run": &config.DryRun, "read-only": &config.ReadOnly, "strict": &config.Strict,
		"acknowledge-destructive": &config.AcknowledgeDestructive,
	}
	for _, option := range options {
		if size, ok := strings.CutPrefix(option, "memory-limit="); ok {
			var err error
			config.MemoryLimit, err = units.ParseBytes(size)
			l.must(err)
		} else if switches[option] != nil {
			*switches[option] = true
		} else {
			l.t.Fatalf("unknown session option %q", option)
		}
	}
	return config
}

func outputOf(l *lake, script string) []string {
	got, err := l.try(l.t.Context(), script)
	output := slices.Clone(l.notices)
	if err != nil {
		failure := fault.From(err)
		output = append(output, "error "+failure.Class+": "+failure.Message)
		for _, detail := range failure.Details() {
			output = append(output, "  "+detail)
		}
	} else if len(got.columns) > 0 {
		output = slices.Insert(output, len(output)-len(got.summary), maskedTable(got)...)
	}
	var lines []string
	for _, text := range output {
		lines = append(lines, strings.Split(mask(l, text), "\n")...)
	}
	return lines
}

var (
	uuidPattern       = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)
	sizePattern       = regexp.MustCompile(`\b[1-9][\d.]* (B|[KMG]iB)\b`)
	sizeMetricPattern = regexp.MustCompile(`((?:Bytes|Size|sizeOfDataToDelete)\w* -> )[1-9]\d*`)
	sizeColumnPattern = regexp.MustCompile(`(?i)^bytes_|bytes$|_files_size$|^table_size`)
)

// maskedTable hides byte counts, which change with the encoder.
func maskedTable(got answer) []string {
	random := false
	for _, row := range got.rows {
		for i, name := range got.columns {
			if sizeColumnPattern.MatchString(name) && row[i] != "0" && row[i] != "NULL" {
				row[i] = "<bytes>"
			}
		}
		random = random || uuidPattern.MatchString(row[0])
		row[0] = uuidPattern.ReplaceAllString(row[0], "<uuid>")
	}
	lines := got.lines()
	if random {
		slices.Sort(lines) // rows in order of a random name have no order to keep
	}
	return append([]string{strings.Join(got.columns, " | ")}, lines...)
}

func mask(l *lake, text string) string {
	text = strings.NewReplacer(l.dir, "<warehouse>", bucketWarehouse, "<warehouse>", "lakesql/"+version.Number, "lakesql/<version>").Replace(text)
	text = uuidPattern.ReplaceAllString(text, "<uuid>")
	text = sizeMetricPattern.ReplaceAllString(text, "${1}<bytes>")
	return sizePattern.ReplaceAllString(text, "<size>")
}
