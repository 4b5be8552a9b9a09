package grammar_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/grammar"
	"github.com/lakesql/lakesql/internal/table"
)

// show spells a tree without positions or empty fields, with every operator in parentheses.
func show(value reflect.Value) string {
	of := func(e ast.Expr) string { return show(reflect.ValueOf(e)) }
	switch v := value.Interface().(type) {
	case ast.Literal:
		return fmt.Sprintf([]string{"null%s", "%s", "%s", "%q", "x%q", "date%q", "timestamp%q", "ntz%q"}[v.Kind], v.Text)
	case ast.Unary:
		return fmt.Sprintf("(%s %s)", v.Op, of(v.Operand))
	case ast.Binary:
		return fmt.Sprintf("(%s %s%s %s)", of(v.Left), v.Op, v.Escape, of(v.Right))
	case ast.Name, ast.ColumnRef, ast.TableName, table.Type, time.Duration:
		return fmt.Sprint(v)
	}
	var parts []string
	switch value.Kind() {
	case reflect.Pointer, reflect.Interface:
		return show(value.Elem())
	case reflect.Slice:
		for i := range value.Len() {
			parts = append(parts, show(value.Index(i)))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case reflect.Struct:
		for field, part := range value.Fields() {
			switch {
			case field.Anonymous || part.IsZero():
			case part.Kind() == reflect.Bool:
				parts = append(parts, field.Name)
			default:
				parts = append(parts, field.Name+":"+show(part))
			}
		}
		return value.Type().Name() + "{" + strings.Join(parts, " ") + "}"
	}
	return fmt.Sprint(value.Interface())
}

func showAll(statements []grammar.Statement) string {
	shown := make([]string, len(statements))
	for i, statement := range statements {
		shown[i] = show(reflect.ValueOf(statement))
	}
	return strings.Join(shown, "; ")
}

func parse(t *testing.T, script string, vars map[string]string) []grammar.Statement {
	t.Helper()
	statements, err := grammar.Parse([]byte(script), grammar.Options{File: "job.sql", Vars: vars})
	if err != nil {
		t.Errorf("%.200s\nfailed: %v", script, err)
	}
	return statements
}

func wantTree(t *testing.T, script string, vars map[string]string, want string) {
	t.Helper()
	if statements := parse(t, script, vars); statements != nil && showAll(statements) != want || statements == nil && want != "" {
		t.Errorf("%s\n got: %s\nwant: %s", script, showAll(statements), want)
	}
}

// wantError checks that the error is a usage error whose text has every fragment.
func wantError(t *testing.T, script string, vars map[string]string, fragments ...string) {
	t.Helper()
	statements, err := grammar.Parse([]byte(script), grammar.Options{Vars: vars})
	if err == nil {
		t.Errorf("%.200s\nparsed as %.200s", script, showAll(statements))
		return
	}
	if explained := fault.From(err); explained.Kind != fault.Usage || !explained.Position.Known() || statements != nil {
		t.Errorf("%.200s\nis not a usage error with a place and no statements: %v", script, err)
	}
	for _, fragment := range fragments {
		if !strings.Contains(err.Error(), fragment) {
			t.Errorf("%.200s\n  got: %v\nlacks: %s", script, err, fragment)
		}
	}
}
