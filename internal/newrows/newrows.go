// Package newrows completes and checks rows that are to be added to a table.
//
// It converts given values to the columns' types, fills in defaults, generated
// and identity columns, and lets no batch through that breaks NOT NULL, a
// length or a constraint. A rule that it cannot evaluate is refused when
// planning, before any row is read.
package newrows

import (
	"slices"

	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// Given is what a statement supplies for one column, over its own batches.
type Given struct {
	// Value is nil if the column is left out.
	Value expr.Expr
	// Except, if set, is true for the rows that leave the column out all the same.
	Except expr.Expr
	// Kept says, in an update, that Value is what the row had before.
	Kept bool
}

// Recipe turns a statement's batches into a table's. It may be shared.
type Recipe struct {
	tableName string
	schema    table.Schema
	// draft computes draftSchema: the table's columns, then each Except that a
	// later step needs.
	draft       []expr.Expr
	draftSchema table.Schema
	identities  []identityColumn
	generated   []generatedColumn
	checks      []check
	// within, if set, is the condition of a REPLACE WHERE.
	within *check
}

type identityColumn struct {
	table.Identity
	column int
	// wanted is true for the rows of the draft that need a number.
	wanted expr.Expr
}

type generatedColumn struct {
	storedRule
	column int
	value  expr.Expr
}

type check struct {
	storedRule
	holds expr.Expr
}

// planner holds what the steps of Plan share.
type planner struct {
	*Recipe
	env        expr.Env
	pos        fault.Position
	rules      table.Rules
	partitions table.Schema
}

// Plan makes the recipe for a table, with one Given for each of its columns.
// Errors in what is given are reported at pos.
func Plan(env expr.Env, pos fault.Position, tableName string, snapshot *table.Snapshot, given []Given) (*Recipe, error) {
	rules, err := snapshot.Source.Rules()
	if err != nil {
		return nil, err
	}
	p := planner{env: env, pos: pos, rules: rules, partitions: snapshot.PartitionColumns, Recipe: &Recipe{
		tableName: tableName, schema: snapshot.Schema, draft: make([]expr.Expr, len(given)), draftSchema: slices.Clone(snapshot.Schema),
	}}
	for c := range given {
		if err := p.planColumn(c, given[c]); err != nil {
			return nil, err
		}
	}
	for _, stored := range rules.Checks {
		rule := storedRule{title: stored.Title, text: stored.Condition}
		holds, err := rule.bindCondition(env, rules.Schema)
		if err != nil {
			return nil, p.unusable(rule, err)
		}
		p.checks = append(p.checks, check{rule, holds})
	}
	return p.Recipe, nil
}

// PlanUpdate is Plan for rows that take the place of others: generated columns
// are computed again, and identity columns keep their values.
func PlanUpdate(env expr.Env, pos fault.Position, tableName string, snapshot *table.Snapshot, given []Given) (*Recipe, error) {
	rules, err := snapshot.Source.Rules()
	if err != nil {
		return nil, err
	}
	given = slices.Clone(given)
	for c, field := range snapshot.Schema {
		switch rule := rules.Columns[field.Name]; {
		case rule.Identity != nil && !given[c].Kept:
			return nil, fault.New("DELTA_IDENTITY_COLUMNS_UPDATE_NOT_SUPPORTED", "the identity column %s of %s cannot be updated", table.QuoteName(field.Name), tableName).
				At(pos).WithNext("leave it out of SET")
		case rule.Generated != "" && given[c].Kept:
			given[c] = Given{}
		}
	}
	return Plan(env, pos, tableName, snapshot, given)
}

// Within returns a recipe that also refuses rows outside the condition of a
// REPLACE WHERE, which is over the table's columns and is spelled as text.
func (r *Recipe) Within(condition expr.Expr, text string) *Recipe {
	confined := *r
	confined.within = &check{storedRule{title: "REPLACE WHERE condition", text: text}, condition}
	return &confined
}

func (p planner) planColumn(c int, given Given) (err error) {
	field := p.rules.Schema[c]
	p.draft[c] = expr.Literal(table.Null, field.Type)
	if given.Value != nil {
		if p.draft[c], err = p.store(given.Value, field); err != nil {
			return err
		}
	}
	switch rule := p.rules.Columns[field.Name]; {
	case rule.Identity != nil:
		return p.planIdentity(c, given, *rule.Identity)
	case rule.Generated != "":
		return p.planGenerated(c, given, generationOf(field, rule.Generated))
	case rule.Default != "" && (given.Value == nil || given.Except != nil):
		return p.planDefault(c, given, defaultOf(field, rule.Default))
	case given.Value == nil && !field.Nullable:
		return fault.New("DELTA_INSERT_COLUMN_MISMATCH", "the column %s of %s is NOT NULL, but gets no value", field.Name, p.tableName).
			At(p.pos).WithNext("add it to the inserted columns")
	case given.Except != nil:
		p.draft[c], err = p.choose(given.Except, expr.Literal(table.Null, field.Type), p.draft[c])
	}
	return err
}

// store converts a value to what a reader of the column will find.
func (p planner) store(value expr.Expr, field table.Field) (expr.Expr, error) {
	value, err := expr.Assign(p.env, p.pos, value, field)
	if err != nil || p.partitions.Index(field.Name) < 0 || !p.rules.NullsEmpty(field) {
		return value, err
	}
	return expr.Call(p.env, p.pos, "nullif", value, expr.Literal(table.StringValue(""), field.Type))
}

func (p planner) choose(condition, then, otherwise expr.Expr) (expr.Expr, error) {
	return expr.Call(p.env, p.pos, "if", condition, then, otherwise)
}

// omitted returns a test, over the draft, for the rows that have no value given.
func (p planner) omitted(given Given) expr.Expr {
	boolean := table.Of(table.Boolean)
	if given.Value == nil || given.Except == nil {
		return expr.Literal(table.BoolValue(given.Value == nil), boolean)
	}
	p.draft, p.draftSchema = append(p.draft, given.Except), append(p.draftSchema, table.Column("omitted", boolean))
	return expr.Column(len(p.draft)-1, boolean)
}

func (p planner) planDefault(c int, given Given, rule storedRule) error {
	value, err := rule.bind(p.env, nil)
	if err == nil {
		value, err = p.store(value, p.rules.Schema[c])
	}
	if err == nil && given.Value != nil {
		value, err = p.choose(given.Except, value, p.draft[c])
	}
	if err != nil {
		return p.unusable(rule, err)
	}
	p.draft[c] = value
	return nil
}

func (p planner) planIdentity(c int, given Given, identity table.Identity) error {
	if given.Value != nil && !given.Kept && !identity.AllowsGiven {
		return fault.New("DELTA_IDENTITY_COLUMNS_EXPLICIT_INSERT_NOT_SUPPORTED", "the column %s of %s is GENERATED ALWAYS AS IDENTITY, so it takes no given values",
			table.QuoteName(p.schema[c].Name), p.tableName).At(p.pos).WithNext("list the other columns after the table's name, or write DEFAULT in VALUES")
	}
	if given.Value == nil || given.Except != nil {
		p.identities = append(p.identities, identityColumn{Identity: identity, column: c, wanted: p.omitted(given)})
	}
	return nil
}

func (p planner) planGenerated(c int, given Given, rule storedRule) error {
	field := p.rules.Schema[c]
	column := expr.Column(c, field.Type)
	computed, err := rule.bindGeneration(p.env, p.rules)
	if err == nil {
		computed, err = p.store(computed, field)
	}
	value := computed
	if err == nil && given.Value != nil {
		var holds expr.Expr
		if holds, err = sameValue(p.env, column, computed); err == nil {
			p.checks = append(p.checks, check{rule, holds})
			value, err = p.choose(p.omitted(given), computed, column)
		}
	}
	if err != nil {
		return p.unusable(rule, err)
	}
	p.generated = append(p.generated, generatedColumn{rule, c, value})
	return nil
}

func (p planner) unusable(rule storedRule, cause error) error {
	return fault.New("DELTA_UNSUPPORTED_FEATURES_FOR_WRITE", "lakesql cannot evaluate the %s in %s: %s", rule, p.tableName, fault.From(cause).Message).
		WithKind(fault.Refused).WithState("nothing was written").WithNext("add the rows with the engine that wrote the table")
}
