package manual

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/fault"
)

var (
	classRow = regexp.MustCompile("(?m)^\\| `([A-Z0-9_]+)` \\| [\\d, ]* \\| (.*) \\|$")
	// classLike is a name in code style that may be a class. Variables of the environment look the same.
	classLike = regexp.MustCompile("`([A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+)(?:\\.[A-Z_]+)?`")
	notAClass = regexp.MustCompile(`^(AWS|AZURE|LAKESQL|XDG|ZCUBE|SSL|TIMESTAMP|REWRITE|BENCH|CGO|SOURCE)_|^(NO_COLOR|STORAGE_EMULATOR_HOST|EXPIRE_SNAPSHOTS|TRY_CAST)$`)
)

func TestThePageOfErrorsHasEachClassWithItsExitCodes(t *testing.T) {
	classes, meanings := classesInCode(t), map[string]string{}
	for _, row := range classRow.FindAllStringSubmatch(readPage(t, "docs/errors.md").text, -1) {
		meanings[row[1]] = strings.ReplaceAll(row[2], `\|`, "|")
	}
	rows := [][]string{{"Class", "Exit", "Meaning"}}
	for _, class := range slices.Sorted(maps.Keys(classes)) {
		if meanings[class] == "" {
			t.Errorf("docs/errors.md does not say what %s means; -update-manual adds its row", class)
		}
		slices.Sort(classes[class])
		var codes []string
		for _, kind := range slices.Compact(classes[class]) {
			codes = append(codes, strconv.Itoa(int(kind)))
		}
		rows = append(rows, []string{"`" + class + "`", strings.Join(codes, ", "), meanings[class]})
	}
	CheckTable(t, "errors.md", "classes", rows)

	for _, p := range manualPages(t) {
		for _, name := range submatches(classLike, p.prose()) {
			if classes[name] == nil && !notAClass.MatchString(name) {
				t.Errorf("%s names %s, which is no class", p.name, name)
			}
		}
	}
}

func TestThePageOfErrorsHasTheExitCodes(t *testing.T) {
	meanings := map[fault.Kind]string{
		fault.Failed:      "A statement failed",
		fault.Usage:       "Bad flags or syntax; nothing ran",
		fault.Refused:     "A safety check refused a statement",
		fault.Conflict:    "A statement lost a commit conflict, and is safe to run again",
		fault.Interrupted: "Interrupted. A second signal ends the process at once, which is as safe as a crash",
	}
	rows := [][]string{{"Code", "Meaning"}, {"0", "Done"}}
	for _, kind := range slices.Sorted(maps.Values(kinds)) {
		rows = append(rows, []string{strconv.Itoa(int(kind)), meanings[kind]})
	}
	CheckTable(t, "errors.md", "exit codes", rows)
}
