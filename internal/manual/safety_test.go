package manual

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"
)

var (
	testFile    = regexp.MustCompile(`_test\.go$|/test_\w+\.py$`)
	namedTest   = regexp.MustCompile("`((?:Test|Fuzz|test_)\\w+)`")
	definedTest = regexp.MustCompile(`(?m)^(?:func|def) ((?:Test|Fuzz|test_)\w+)\(`)
)

func TestTheSafetyPageNamesRealTestsAndEveryFuzzTarget(t *testing.T) {
	project, defined := os.DirFS("../.."), map[string]bool{}
	err := fs.WalkDir(project, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !testFile.MatchString(name) {
			return err
		}
		source, err := fs.ReadFile(project, name)
		for _, match := range definedTest.FindAllSubmatch(source, -1) {
			defined[string(match[1])] = true
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	page, err := fs.ReadFile(project, "docs/safety.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, match := range namedTest.FindAllSubmatch(page, -1) {
		if !defined[string(match[1])] {
			t.Errorf("there is no test %s", match[1])
		}
	}
	for name := range defined {
		if strings.HasPrefix(name, "Fuzz") && !strings.Contains(string(page), "`"+name+"`") {
			t.Errorf("the page does not list %s", name)
		}
	}
}
