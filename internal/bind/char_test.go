package bind_test

import (
	"testing"

	"github.com/lakesql/lakesql/internal/bind"
	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/table"
)

// The answers are Spark 4.2's, for a row with 'ab' in each column. Spark
// stores it short, and lakesql padded.
func TestCharColumnsArePaddedInComparisonsAsInSpark(t *testing.T) {
	schema := table.Schema{
		{Name: "c", Type: text, Nullable: true, MaxLength: 5, Padded: true},
		{Name: "d", Type: text, Nullable: true, MaxLength: 3, Padded: true},
	}
	row := []table.Value{table.StringValue("ab"), table.StringValue("ab ")}
	for condition, want := range map[string]string{
		"c = 'ab'": "true", "c = 'ab       '": "true", "c <=> 'ab'": "true", "c > 'ab'": "false", "c = d": "true",
		"c = concat('a', 'b')": "true", "c IN ('ab', 'x')": "true", "CASE c WHEN 'ab' THEN true ELSE false END": "true",
		"c IN ('ab', NULL)": "NULL", "c IN (d, 'x')": "false", "c = substr(d, 1, 2)": "false",
		"length(c) = 5": "true", "c LIKE 'ab'": "false", "c BETWEEN 'ab' AND 'ab'": "false",
	} {
		predicate, err := bind.Predicate(env, parse(t, condition), schema)
		if err != nil {
			t.Fatalf("%s: %v", condition, err)
		}
		value, err := expr.EvalRow(predicate, row)
		if got := show(value, predicate.Type(), env.Zone); err != nil || got != want {
			t.Errorf("%s = %s, %v; want %s", condition, got, err, want)
		}
	}
}
