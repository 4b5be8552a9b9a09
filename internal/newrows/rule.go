package newrows

import (
	"slices"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/bind"
	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/grammar"
	"github.com/lakesql/lakesql/internal/table"
)

// storedRule is an expression that a table keeps as text.
type storedRule struct{ title, text string }

func defaultOf(field table.Field, text string) storedRule {
	return storedRule{"default of column " + table.QuoteName(field.Name), text}
}

func generationOf(field table.Field, text string) storedRule {
	return storedRule{"generation expression of column " + table.QuoteName(field.Name), text}
}

func (r storedRule) String() string { return r.title + " (" + r.text + ")" }

// explain names the rule in an error, and drops a position that lies in its text.
func (r storedRule) explain(err error) *fault.Error {
	explained := fault.From(err)
	explained.Position = fault.Position{}
	explained.Message += ", in the " + r.String()
	return explained
}

func (r storedRule) bind(env expr.Env, columns table.Schema) (expr.Expr, error) {
	parsed, err := grammar.ParseExpression(r.text)
	if err != nil {
		return nil, err
	}
	return bind.Binder{Env: env, Scope: bind.ScopeOf(columns)}.Bind(parsed)
}

func (r storedRule) bindCondition(env expr.Env, columns table.Schema) (expr.Expr, error) {
	parsed, err := grammar.ParseExpression(r.text)
	if err != nil {
		return nil, err
	}
	return bind.Predicate(env, parsed, columns)
}

func (r storedRule) bindGeneration(env expr.Env, rules table.Rules) (expr.Expr, error) {
	value, err := r.bind(env, rules.Schema)
	if err != nil {
		return nil, err
	}
	if !expr.Deterministic(value) {
		return nil, errNotDetermined()
	}
	for _, c := range expr.Columns(value) {
		name := rules.Schema[c].Name
		if rule := rules.Columns[name]; rule.Generated != "" || rule.Identity != nil {
			return nil, fault.New("DELTA_INVALID_GENERATED_COLUMN_REFERENCES", "%s is itself generated", table.QuoteName(name)).
				WithNext("refer only to columns that are neither generated nor an identity")
		}
	}
	return value, nil
}

func errNotDetermined() error {
	return fault.New("DELTA_NON_DETERMINISTIC_EXPRESSION_IN_GENERATED_COLUMN", "the value does not follow from the row alone").
		WithNext("leave out random numbers and the current time; a DEFAULT may use the time")
}

func sameValue(env expr.Env, a, b expr.Expr) (expr.Expr, error) {
	return expr.Binary(env, fault.Position{}, ast.NullSafeEqual, a, b)
}

// CheckDeclared refuses a rule for a column of a new table that Spark or
// lakesql could not then follow.
func CheckDeclared(env expr.Env, definition table.Definition, field table.Field) error {
	switch rule := definition.Rules[field.Name]; {
	case rule.Identity != nil:
		return checkIdentity(definition, field, *rule.Identity)
	case rule.Generated != "":
		stored := generationOf(field, rule.Generated)
		if err := stored.checkGeneration(env, table.Rules{Schema: definition.Schema, Columns: definition.Rules}, field); err != nil {
			return stored.explain(err)
		}
	case rule.Default != "":
		stored := defaultOf(field, rule.Default)
		if err := stored.checkDefault(env, field); err != nil {
			return stored.explain(err)
		}
	}
	return nil
}

func checkIdentity(definition table.Definition, field table.Field, identity table.Identity) error {
	name := table.QuoteName(field.Name)
	switch {
	case field.Type.Kind != table.Long:
		return fault.New("DELTA_IDENTITY_COLUMNS_UNSUPPORTED_DATA_TYPE", "the identity column %s is of type %s", name, field.Type).WithNext("make it a BIGINT")
	case identity.Step == 0:
		return fault.New("IDENTITY_COLUMNS_ILLEGAL_STEP", "the identity column %s has an increment of 0", name).WithNext("give a positive or negative increment")
	case slices.ContainsFunc(definition.Partitioning, func(term table.PartitionTerm) bool { return table.Schema{field}.Index(term.Column[0]) == 0 }):
		return fault.New("DELTA_IDENTITY_COLUMNS_PARTITION_NOT_SUPPORTED", "the identity column %s cannot be a partition column", name).
			WithNext("partition by a column whose values repeat")
	}
	return nil
}

func (r storedRule) checkGeneration(env expr.Env, rules table.Rules, field table.Field) error {
	value, err := r.bindGeneration(env, rules)
	if err != nil {
		return err
	}
	if parsed, err := grammar.ParseExpression(r.text); err == nil && readsClock(parsed) {
		return errNotDetermined()
	}
	if !value.Type().Equal(field.Type) {
		return fault.New("DELTA_GENERATED_COLUMNS_EXPR_TYPE_MISMATCH", "the column is of type %s, but the value is of type %s", field.Type, value.Type()).
			WithNext("change the column's type, or write CAST(… AS %s)", field.Type)
	}
	return nil
}

// readsClock looks at syntax, since binding turns the time into a constant.
func readsClock(e ast.Expr) bool {
	return bind.Contains(e, func(part ast.Expr) bool {
		call, ok := part.(*ast.Call)
		return ok && len(call.Args) == 0 && slices.Contains([]string{"now", "current_timestamp", "current_date", "unix_timestamp"}, call.Name)
	})
}

func (r storedRule) checkDefault(env expr.Env, field table.Field) error {
	value, err := r.bind(env, nil)
	if err != nil {
		return err
	}
	if !expr.Deterministic(value) {
		return fault.New("INVALID_DEFAULT_VALUE.NOT_CONSTANT", "the value is not a constant").WithNext("use a constant, or the current date or time")
	}
	if value, err = expr.Assign(env, fault.Position{}, value, field); err == nil {
		_, err = expr.EvalRow(value, nil)
	}
	return err
}
