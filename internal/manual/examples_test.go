package manual

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/executor"
	"github.com/lakesql/lakesql/internal/grammar"
	"github.com/lakesql/lakesql/internal/render"
	"github.com/lakesql/lakesql/internal/shell"
)

var (
	// needs is the first line of an example that cannot run here, and is only parsed.
	needs = regexp.MustCompile(`^-- needs: \S`)
	// address finds absolute paths, and URLs. Only those of S3 have a stand-in.
	address       = regexp.MustCompile("['`\"](/|\\w+://)")
	expectedError = regexp.MustCompile(`-- error: ([A-Z_.]+)`)
	commentLine   = regexp.MustCompile(`(?m)^--.*\n`)
	printedError  = regexp.MustCompile(`error: \[([A-Z_.]+)\]`)
)

// TestExamples runs each sql block of the manual; docs/contributing.md has the conventions.
func TestExamples(t *testing.T) {
	root, pages := moduleRoot(t), manualPages(t)
	s := newSample(t)
	for _, p := range pages {
		t.Run(filepath.Base(p.name), func(t *testing.T) {
			blocks, text := p.blocks(), p.text
			// Backwards, so that rewriting one output leaves the offsets of the rest true.
			for i, b := range slices.Backward(blocks) {
				place := fmt.Sprintf("%s:%d", p.name, b.line)
				var output string
				switch info := strings.Fields(b.info); {
				case len(info) == 4 && info[1] == "output":
					output = s.runParagraph(t, filepath.Join(root, info[2]), info[3])
				case b.info == "sql":
					output = s.runExample(t, place, b.body)
					if i+1 == len(blocks) || blocks[i+1].info != "text output" {
						continue
					}
					b = blocks[i+1]
				case b.info == "text output" && (i == 0 || blocks[i-1].info != "sql"):
					t.Errorf("%s: this output follows no sql block", place)
					continue
				default:
					continue
				}
				if *update && random.ReplaceAllString(b.body, "") != random.ReplaceAllString(output, "") {
					text = text[:b.offset] + output + text[b.offset+len(b.body):]
				} else if !sameOutput(b.body, output) {
					t.Errorf("%s: run this test with -update-manual; the output is now:\n%s", place, output)
				}
			}
			if text != p.text {
				must(t, os.WriteFile(filepath.Join(root, p.name), []byte(text), 0o666))
			}
		})
	}
}

func (s *sample) runExample(t *testing.T, place, sql string) string {
	if needs.MatchString(sql) {
		if _, err := grammar.Parse([]byte(sql), grammar.Options{File: place, Vars: variables}); err != nil {
			t.Error(err)
		}
		return ""
	}
	for _, start := range submatches(address, sql) {
		if start != "s3://" && start != "s3a://" {
			t.Errorf("%s: %s leads out of the sample; use a relative path, or start the block with -- needs: …", place, start)
			return ""
		}
	}
	defer s.reset(t)
	output, code := s.run(t, ".", shell.Script{Name: "example.sql", Text: []byte(sql)})
	if want := submatches(expectedError, sql); !slices.Equal(want, submatches(printedError, output)) || (code == 0) != (want == nil) {
		t.Errorf("%s: exit code %d, expecting the errors %v:\n%s", place, code, want, output)
	}
	return output
}

// runParagraph runs a script on a new warehouse, as far as the paragraph whose
// first statement starts with a word, and returns that paragraph's output.
func (s *sample) runParagraph(t *testing.T, path, word string) string {
	defer s.reset(t)
	text, err := os.ReadFile(path)
	must(t, err)
	for paragraph := range strings.SplitSeq(string(text), "\n\n") {
		output, code := s.run(t, "new", shell.Script{Name: filepath.Base(path), Text: []byte(paragraph)})
		if code != 0 {
			t.Fatal(output)
		}
		if strings.HasPrefix(commentLine.ReplaceAllString(paragraph, ""), word) {
			return output
		}
	}
	t.Fatalf("no paragraph of %s starts with %s", path, word)
	return ""
}

func TestTheExampleScriptsRunOverTheirOwnOutput(t *testing.T) {
	read := func(name string) shell.Script {
		return shell.Script{Name: name, Text: []byte(readPage(t, "examples/"+name).text)}
	}
	maintenance := shell.Job{Scripts: []shell.Script{read("maintenance.sql")}}
	fleet := shell.Job{Scripts: []shell.Script{read("fleet.sql")}, Fleet: new(read("fleet.csv"))}
	config := shell.Config{Session: executor.Config{Warehouse: t.TempDir()}, Format: render.CSV}
	for _, job := range []shell.Job{maintenance, fleet, maintenance} {
		if output, code := runJob(t, config, job); code != 0 || job.Fleet == nil && !strings.Contains(output, "orders,revenue\n40000,") {
			t.Fatalf("exit code %d:\n%s", code, output)
		}
	}
}

func submatches(pattern *regexp.Regexp, text string) (found []string) {
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

var (
	// measured is a size, rounded or exact, or a share of sizes.
	measured = regexp.MustCompile(`\b\d+(\.\d+)? (B|[KMG]iB)\b|\b\d{3,} \(|\b0\.\d{4}\b`)
	random   = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|\b\d{12,19}\b`)
	// layout is the padding, rules and bars that follow those.
	layout = regexp.MustCompile(`[ ─█-▏]+`)
)

// sameOutput lets random names and snapshot ids differ, and sizes by a tenth, since files hold such names compressed.
func sameOutput(shown, got string) bool {
	split := func(text string) (rest string, figures []float64) {
		rest = measured.ReplaceAllStringFunc(random.ReplaceAllString(text, "random"), func(match string) string {
			number, unit, _ := strings.Cut(match, " ")
			figure, _ := strconv.ParseFloat(number, 64) // the pattern admits only numbers
			figures = append(figures, figure)
			return "figure" + unit
		})
		return layout.ReplaceAllString(rest, " "), figures
	}
	shownRest, shownFigures := split(shown)
	gotRest, gotFigures := split(got)
	return shownRest == gotRest && slices.EqualFunc(shownFigures, gotFigures, func(a, b float64) bool { return math.Abs(a-b) <= max(a, b)/10 })
}

func TestOutputsMayDifferOnlyInWhatIsNotRepeatable(t *testing.T) {
	const shown = "│ 12 │ 9.9 KiB │ part-51fae1b5-51e6-4e68-96b3-299dee4d8393 │"
	for got, same := range map[string]bool{
		"│ 12 │  10 KiB │ part-0b7d4c55-51e6-4e68-96b3-299dee4d8393 │": true,
		"│ 13 │ 9.9 KiB │ part-51fae1b5-51e6-4e68-96b3-299dee4d8393 │": false,
		"│ 12 │  12 KiB │ part-51fae1b5-51e6-4e68-96b3-299dee4d8393 │": false,
		"│ 12 │ 9.9 MiB │ part-51fae1b5-51e6-4e68-96b3-299dee4d8393 │": false,
	} {
		if sameOutput(shown, got) != same {
			t.Errorf("%s: want %t", got, same)
		}
	}
}
