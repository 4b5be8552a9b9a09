package grammar

import (
	"testing"

	"github.com/lakesql/lakesql/internal/ast"
)

func TestColumnRulesKeepTheMeaningOfTheirText(t *testing.T) {
	for typed, want := range map[string]string{
		"f( a,b ) -- note\n>>1": "f( a,b) >>1",
		`"it's" || X'0A'`:       `'it\'s' || X '0A'`,
		"`a``b`.c":              "`a``b` .c",
		"1-${negative}":         "1- - 1",
		"${sum}*2":              "( 1 + 2 ) *2",
	} {
		statements, err := Parse([]byte("CREATE TABLE t (c INT DEFAULT "+typed+" NOT NULL)"), Options{Vars: map[string]string{"negative": "-1", "sum": "1 + 2"}})
		if err != nil {
			t.Fatal(err)
		}
		column := statements[0].(*ast.CreateTable).Columns[0]
		if _, err := ParseExpression(column.Rule.Default); err != nil || column.Rule.Default != want || column.Field.Nullable {
			t.Errorf("%s: got %q (%v), want %q", typed, column.Rule.Default, err, want)
		}
	}
}
