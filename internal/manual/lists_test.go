package manual

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/lakesql/lakesql/internal/delta/protocol"
	"github.com/lakesql/lakesql/internal/help"
	"github.com/lakesql/lakesql/internal/procedure"
	"github.com/lakesql/lakesql/internal/settings"
)

var (
	codeSpan  = regexp.MustCompile("`([^`\n]+)`")
	firstCell = regexp.MustCompile(`(?m)^\| ([^|]*)\|`)
	// settingOrProperty leaves out names with a placeholder, such as delta.feature.<name>.
	settingOrProperty = regexp.MustCompile(`[ '` + "`" + `]((?:lakesql|delta|spark)\.[\w.]*\w)[ '` + "`]")
)

// section returns the text under a heading, up to the next one.
func (p page) section(title string) string {
	_, rest, _ := strings.Cut(p.text, "# "+title+"\n")
	text, _, _ := strings.Cut(rest, "\n#")
	return text
}

// namesInFirstColumn returns what stands in code style at the start of a table's rows.
func namesInFirstColumn(text string) []string {
	return submatches(codeSpan, strings.Join(submatches(firstCell, text), "\n"))
}

func TestTheListOfTableProperties(t *testing.T) {
	rows := [][]string{{"Property", "Format", "Default", "Meaning"}}
	var forOthers []string
	for _, property := range help.Properties() {
		if key := "`" + property.Key + "`"; property.Doc == help.ForOthers {
			forOthers = append(forOthers, key)
		} else {
			rows = append(rows, []string{key, property.Format, property.Default, property.Doc})
		}
	}
	CheckText(t, "settings.md", "table properties",
		markdownTable(rows)+"\nThese are checked and stored, but only other engines act on them: "+strings.Join(forOthers, ", ")+".\n")
}

func TestTheDeltaPageListsTheSupportedFeatures(t *testing.T) {
	listed := namesInFirstColumn(readPage(t, "docs/delta.md").section("What is supported"))
	slices.Sort(listed)
	if diff := cmp.Diff(protocol.Supported(), listed); diff != "" {
		t.Errorf("-code +page:\n%s", diff)
	}
}

func TestThePageOfProceduresGivesTheirParametersInOrder(t *testing.T) {
	p := readPage(t, "docs/procedures.md")
	for _, name := range procedure.Names() {
		section := p.section(name)
		sentence, _, _ := strings.Cut(section, ".")
		listed := submatches(codeSpan, sentence)
		if _, rest, found := strings.Cut(section, "| Parameter, in order |"); found {
			table, _, _ := strings.Cut(rest, "\n\n")
			listed = namesInFirstColumn(table)
		}
		if diff := cmp.Diff(procedure.Find(name).ParameterNames(), listed); diff != "" {
			t.Errorf("%s (-code +page):\n%s", name, diff)
		}
	}
}

func TestPagesNameOnlyRealSettingsAndProperties(t *testing.T) {
	// These are stored by lakesql or refused by it, and so are in neither list.
	known := append(settings.Keys(), "delta.columnMapping.maxColumnId", "delta.feature.allowColumnDefaults", "delta.feature.NAME",
		"delta.predictiveOptimization.enabled", "delta.rowTracking.preserved", "delta.tar.gz", "lakesql.orphans.cutoff", "spark.sql.ansi.enabled")
	for _, property := range help.Properties() {
		known = append(known, property.Key)
	}
	for _, p := range manualPages(t) {
		for _, name := range submatches(settingOrProperty, strings.Join(code.FindAllString(p.prose(), -1), " ")) {
			if p.name != "docs/state.md" && !slices.Contains(known, name) {
				t.Errorf("%s names %s, which is no setting or property", p.name, name)
			}
		}
	}
}
