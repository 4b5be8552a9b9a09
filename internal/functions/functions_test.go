package functions_test

import (
	"testing"

	"github.com/lakesql/lakesql/internal/functions"
	"github.com/lakesql/lakesql/internal/manual"
)

func TestTheManualListsEveryFunction(t *testing.T) {
	for _, kind := range []string{"scalar", "aggregate", "window", "generator"} {
		rows := [][]string{{"Function", "Description"}}
		for _, f := range functions.All() {
			if f.Kind == kind {
				rows = append(rows, []string{"`" + f.Signature + "`", f.Description})
			}
		}
		manual.CheckTable(t, "functions.md", kind+" functions", rows)
	}
}

func TestNoNameMeansTwoFunctions(t *testing.T) {
	seen := map[string]bool{}
	for _, name := range functions.Names() {
		if seen[name] {
			t.Errorf("%s is registered twice", name)
		}
		seen[name] = true
	}
}
