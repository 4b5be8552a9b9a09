package bind_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/bind"
	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

var (
	long   = table.Of(table.Long)
	text   = table.Of(table.String)
	orders = table.Schema{
		table.Column("id", long), table.Column("region", text), table.Column("day", table.Of(table.Date)),
		table.Column("buyer", table.StructOf(table.Column("age", long))),
	}
	binder = bind.Binder{Env: env, Scope: bind.ScopeOf(orders, "sales", "orders")}
)

func bound(t *testing.T, text string) expr.Expr {
	t.Helper()
	e, err := binder.Bind(parse(t, text))
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return e
}

func TestNamesResolveInAnyCaseAndQualification(t *testing.T) {
	for _, spelling := range []string{"Buyer.AGE", "orders.buyer.age", "SALES.orders.buyer['age']"} {
		if !expr.Equal(bound(t, spelling), bound(t, "buyer.age")) {
			t.Errorf("%s is not buyer.age", spelling)
		}
	}
	for _, other := range []string{"id + 2", "id - 1", "buyer.age + 1"} {
		if expr.Equal(bound(t, other), bound(t, "id + 1")) {
			t.Errorf("%s equals id + 1", other)
		}
	}
}

func TestErrorsGiveThePlaceAndANextStep(t *testing.T) {
	for _, c := range []struct {
		text, class, next string
		column            int
	}{
		{"id = 1 AND regoin = 'x'", "UNRESOLVED_COLUMN", "did you mean region?", 12},
		{"other.id = 1", "UNRESOLVED_COLUMN", "id", 1},
		{"buyer.agee = 1", "FIELD_NOT_FOUND", "did you mean age?", 1},
		{"1 = lengh(nothing)", "UNRESOLVED_ROUTINE", "did you mean length?", 5},
		{"id > 0 AND day >= 'soon'", "CAST_INVALID_INPUT", "correct the value", 16},
		{"id", "DATATYPE_MISMATCH", "compare", 1},
	} {
		_, err := bind.Predicate(env, parse(t, c.text), orders)
		if err == nil {
			t.Fatalf("%s was accepted", c.text)
		}
		if got := fault.From(err); mainClass(err) != c.class || got.Position.Column != c.column || !strings.Contains(got.Next, c.next) {
			t.Errorf("%s: %v", c.text, err)
		}
	}
}

func TestANameInTwoTablesIsAmbiguous(t *testing.T) {
	joined := bind.Binder{Scope: slices.Concat(bind.ScopeOf(orders, "a"), bind.ScopeOf(orders, "b"))}
	if _, err := joined.Bind(parse(t, "id")); fault.ClassOf(err) != "AMBIGUOUS_REFERENCE" {
		t.Errorf("id: %v", err)
	}
	e, err := joined.Bind(parse(t, "b.id"))
	if err != nil || !slices.Equal(expr.Columns(e), []int{4}) {
		t.Errorf("b.id reads %v: %v", expr.Columns(e), err)
	}
}

func TestInterceptReplacesAPart(t *testing.T) {
	grouped := binder
	grouped.Intercept = func(e ast.Expr) (expr.Expr, error) {
		if call, ok := e.(*ast.Call); ok && call.Name == "count" {
			return expr.Column(0, long), nil
		}
		return nil, nil
	}
	if e, err := grouped.Bind(parse(t, "count(*) + 1")); err != nil || !expr.Equal(e, bound(t, "id + 1")) {
		t.Errorf("the call was not replaced: %v", err)
	}
}

func TestColumnsAreNamedAsInSpark(t *testing.T) {
	for text, want := range map[string]string{
		"count(*)": "count(1)", "orders.id + 1": "(id + 1)", "SUM(DISTINCT id)": "sum(DISTINCT id)",
		"buyer.age": "age", "max(buyer.age)": "max(buyer.age)", "CAST(id AS string)": "id",
	} {
		if got := binder.Scope.Name(parse(t, text)); got != want {
			t.Errorf("%s is named %s, want %s", text, got, want)
		}
	}
}

func TestRowsRaiseNoErrorInBranchesTheyDoNotReach(t *testing.T) {
	row := func(id table.Value, region string) []table.Value {
		return []table.Value{id, table.StringValue(region), table.Null, table.Null}
	}
	batch := table.NewBatch(orders, row(table.IntValue(0), "x"), row(table.IntValue(2), "7"), row(table.Null, "8"))
	for text, want := range map[string]string{
		"id != 0 AND 4 / id > 1":                      "false true NULL",
		"nullif(id, 2)":                               "0 NULL NULL",
		"rand() BETWEEN 0 AND 1 + id":                 "true true NULL",
		"id = 0 OR region = 7":                        "true true NULL",
		"if(id = 0, -1, 4 div id)":                    "-1 2 NULL",
		"coalesce(id, cast(region AS int))":           "0 2 8",
		"CASE WHEN id > 5 THEN 1 div 0 ELSE id END":   "0 2 NULL",
		"CASE id WHEN 2 THEN array(region + 1) END":   "NULL [8] NULL",
		"try_cast(region AS int) IN (id, 8, id + 10)": "NULL false true",
	} {
		e := bound(t, text)
		result, err := expr.Eval(e, batch)
		if err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		var got []string
		for i := range result.Len() {
			got = append(got, show(table.ValueAt(result, i), e.Type(), env.Zone))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s = %v, want %s", text, got, want)
		}
	}
	if _, err := expr.Eval(bound(t, "if(id = 2, 1 div 0, 1)"), batch); fault.ClassOf(err) != "DIVIDE_BY_ZERO" {
		t.Errorf("a branch that a row reaches gave %v", err)
	}
}

func TestTimesFollowTheSessionZone(t *testing.T) {
	berlin, err := time.LoadLocation("Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]string{
		"current_date": "2026-06-02",
		"cast(DATE '1970-01-02' AS timestamp)::bigint":        "82800",
		"TIMESTAMP '2026-03-29 02:30:00'":                     "2026-03-29 03:30:00",
		"date(TIMESTAMP '2026-01-01 23:30:00Z')":              "2026-01-02",
		"TIMESTAMP '2026-03-28 12:00:00' + INTERVAL 1 DAY":    "2026-03-29 12:00:00",
		"TIMESTAMP '2026-03-28 12:00:00' + INTERVAL 23 HOURS": "2026-03-29 12:00:00",
		"hour(TIMESTAMP_NTZ '2026-03-29 02:30:00')":           "2",
	} {
		value, valueType, err := bind.Constant(bind.Env{Zone: berlin, Now: env.Now}, parse(t, text))
		if got := show(value, valueType, berlin); err != nil || got != want {
			t.Errorf("%s = %s (%v), want %s", text, got, err, want)
		}
	}
}

func TestAssignmentFitsValuesToTheirColumn(t *testing.T) {
	char, varchar := table.Field{Name: "c", Type: text, MaxLength: 3, Padded: true}, table.Field{Name: "v", Type: text, MaxLength: 3}
	tiny := table.Column("n", table.Of(table.Byte))
	for _, c := range []struct {
		text  string
		field table.Field
		want  string
	}{
		{"'é'", char, "é  "},
		{"'abc   '", char, "abc"},
		{"'abc   '", varchar, "DELTA_EXCEED_CHAR_VARCHAR_LIMIT"},
		{"'abcd'", varchar, "DELTA_EXCEED_CHAR_VARCHAR_LIMIT"},
		{"struct(1234)", table.Column("s", table.StructOf(varchar)), "DELTA_EXCEED_CHAR_VARCHAR_LIMIT"},
		{"struct(1L, 'a')", table.Column("s", table.StructOf(tiny, char)), "{1, a  }"},
		{"NULL", char, "NULL"},
		{"1.9", tiny, "1"},
		{"128", tiny, "CAST_OVERFLOW_IN_TABLE_INSERT"},
		{"DATE '2026-01-01'", tiny, "INCOMPATIBLE_DATA_FOR_TABLE"},
	} {
		var value table.Value
		e, err := expr.Assign(env, fault.Position{}, bound(t, c.text), c.field)
		if err == nil {
			value, err = expr.EvalRow(e, nil)
		}
		got := show(value, c.field.Type, env.Zone)
		if err != nil {
			got = mainClass(err)
		}
		if got != c.want {
			t.Errorf("%s stored as %s is %q, want %q", c.text, c.field.Type, got, c.want)
		}
	}
}

// Spark fails too, though with no class. NaN has no decimal, and a key cannot be NULL.
func TestAMapIsNotLostWithOneOfItsKeys(t *testing.T) {
	const cast = "CAST(map(double('nan'), 1, 2, 2) AS MAP<DECIMAL(5,0), INT>)"
	if value, _, err := bind.Constant(env, parse(t, cast)); mainClass(err) != "NULL_MAP_KEY" {
		t.Errorf("got %v and %v", value, err)
	}
	if value, _, err := bind.Constant(env, parse(t, "TRY_"+cast)); err != nil || !value.IsNull() {
		t.Errorf("TRY_CAST gave %v and %v", value, err)
	}
}
