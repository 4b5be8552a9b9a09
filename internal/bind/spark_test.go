package bind_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/bind"
	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/grammar"
	"github.com/lakesql/lakesql/internal/table"
)

var env = bind.Env{Zone: time.UTC, Now: time.Date(2026, 6, 1, 23, 30, 0, 0, time.UTC)}

func parse(t *testing.T, text string) ast.Expr {
	t.Helper()
	parsed, err := grammar.ParseExpression(text)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return parsed
}

func show(value table.Value, valueType table.Type, zone *time.Location) string {
	if value.IsNull() {
		return "NULL"
	}
	return value.Text(valueType, zone)
}

func mainClass(err error) string {
	class, _, _ := strings.Cut(fault.ClassOf(err), ".")
	return class
}

// sparkAnswers reads what Spark 4.2 gave for each expression: its type, its
// value cast to a string and its column name, or "error" and the class. The
// name is left out where Spark respells the expression, which Scope.Name does
// not copy.
func sparkAnswers(t *testing.T, directory string) [][]string {
	t.Helper()
	files, err := filepath.Glob(directory + "/*.tsv")
	if err != nil || len(files) == 0 {
		t.Fatalf("no answers found: %v", err)
	}
	var answers [][]string
	for _, file := range files {
		content, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(content)) {
			answers = append(answers, strings.Split(strings.TrimRight(line, "\r\n"), "\t"))
		}
	}
	return answers
}

func TestConstantsAgreeWithSpark(t *testing.T) {
	checkAnswers(t, env, "testdata")
}

func TestConstantsAgreeWithSparkWhereClocksChange(t *testing.T) {
	zone, err := time.LoadLocation("America/New_York")
	if err != nil {
		t.Fatal(err)
	}
	checkAnswers(t, bind.Env{Zone: zone, Now: env.Now}, "testdata/new_york")
}

func checkAnswers(t *testing.T, env bind.Env, directory string) {
	t.Helper()
	for _, answer := range sparkAnswers(t, directory) {
		parsed := parse(t, answer[0])
		value, valueType, err := bind.Constant(env, parsed)
		got := []string{"error", mainClass(err)}
		if err == nil {
			got = []string{valueType.String(), show(value, valueType, env.Zone), bind.Scope{}.Name(parsed)}
			got = got[:len(answer)-1]
		} else if !fault.From(err).Position.Known() {
			t.Errorf("%s: the error has no position: %v", answer[0], err)
		}
		if got, want := strings.Join(got, " | "), strings.Join(answer[1:], " | "); got != want {
			t.Errorf("%s\n   got %s\n  want %s", answer[0], got, want)
		}
	}
}

func TestEveryFunctionIsCheckedAgainstSpark(t *testing.T) {
	called := map[string]bool{}
	var visit func(ast.Expr)
	visit = func(e ast.Expr) {
		if call, ok := e.(*ast.Call); ok {
			called[call.Name] = true
		}
		for _, child := range bind.Children(e) {
			visit(child)
		}
	}
	for _, answer := range append(sparkAnswers(t, "testdata"), sparkAnswers(t, "testdata/new_york")...) {
		visit(parse(t, answer[0]))
	}
	for _, function := range expr.Functions() {
		if !called[function.Name] {
			t.Errorf("testdata has no call of %s", function.Signature)
		}
	}
}
