package schema

import (
	"fmt"
	"strconv"

	"github.com/tidwall/gjson"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// The keys of field metadata that bind whoever makes new rows.
const (
	ruleInvariant     = "delta.invariants"
	ruleGeneration    = "delta.generationExpression"
	ruleDefault       = "CURRENT_DEFAULT"
	ruleIdentityStart = "delta.identity.start"
	ruleIdentityStep  = "delta.identity.step"
	ruleIdentityMark  = "delta.identity.highWaterMark"
	ruleIdentityGiven = "delta.identity.allowExplicitInsert"
)

// Rules returns what the schema asks of new rows, given its Columns. A rule
// that cannot be understood is an error.
func (d *Document) Rules(columns table.Schema) (rules table.Rules, err error) {
	rules.Columns = map[string]table.ColumnRule{}
	for path, field := range d.fields() {
		if field.hasAny(ruleInvariant) {
			condition := gjson.Get(field.get(ruleInvariant).Str, "expression.expression").Str
			if condition == "" {
				return rules, unreadableRule("invariant", path)
			}
			rules.Checks = append(rules.Checks, table.Check{Title: "invariant of column " + path.String(), Condition: condition})
		}
		rule, err := field.columnRule(path)
		switch {
		case err != nil:
			return rules, err
		case rule == table.ColumnRule{}:
		case len(path) == 1:
			rules.Columns[field.Name] = rule
		case rule.Default == "":
			// A struct is always given whole, so a default inside it has no use.
			return rules, unreadableRule("generation rule", path)
		}
	}
	rules.Schema, err = d.root.withLengths(nil, columns)
	return rules, err
}

func unreadableRule(rule string, path table.Path) error {
	return fault.New("DELTA_UNSUPPORTED_FEATURES_FOR_WRITE", "lakesql cannot understand the %s of column %s, so it adds no rows to the table", rule, path).
		WithKind(fault.Refused).WithNext("add the rows with the engine that wrote the table")
}

func (f *field) hasAny(keys ...string) bool {
	for _, key := range keys {
		if _, ok := f.Metadata[key]; ok {
			return true
		}
	}
	return false
}

func (f *field) columnRule(path table.Path) (table.ColumnRule, error) {
	rule := table.ColumnRule{Default: f.get(ruleDefault).Str, Generated: f.get(ruleGeneration).Str}
	switch {
	case f.hasAny(ruleDefault) && rule.Default == "":
		return rule, unreadableRule("default", path)
	case f.hasAny(ruleGeneration) && (rule.Generated == "" || rule.Default != ""):
		return rule, unreadableRule("generation expression", path)
	case !f.hasAny(ruleIdentityStart, ruleIdentityStep, ruleIdentityMark, ruleIdentityGiven):
		return rule, nil
	}
	identity, ok := f.identityRule()
	if !ok || rule != (table.ColumnRule{}) {
		return rule, unreadableRule("identity", path)
	}
	return table.ColumnRule{Identity: identity}, nil
}

func (f *field) identityRule() (*table.Identity, bool) {
	ok := f.Type.Type == primitiveNames[table.Long]
	number := func(key string) int64 {
		value, err := strconv.ParseInt(f.get(key).Raw, 10, 64)
		ok = ok && err == nil
		return value
	}
	identity := &table.Identity{Start: number(ruleIdentityStart), Step: number(ruleIdentityStep), AllowsGiven: f.get(ruleIdentityGiven).Type == gjson.True}
	if f.hasAny(ruleIdentityMark) {
		identity.Mark = new(number(ruleIdentityMark))
	}
	return identity, ok && identity.Step != 0
}

// DeclareRules records the rules of a new table's columns.
func (d *Document) DeclareRules(rules map[string]table.ColumnRule) {
	for i := range d.root.Fields {
		field := &d.root.Fields[i]
		switch rule := rules[field.Name]; {
		case rule.Default != "":
			field.setText(ruleDefault, rule.Default)
		case rule.Generated != "":
			field.setText(ruleGeneration, rule.Generated)
		case rule.Identity != nil:
			field.set(ruleIdentityStart, strconv.AppendInt(nil, rule.Identity.Start, 10))
			field.set(ruleIdentityStep, strconv.AppendInt(nil, rule.Identity.Step, 10))
			field.set(ruleIdentityGiven, strconv.AppendBool(nil, rule.Identity.AllowsGiven))
		}
	}
}

// AdvanceIdentity moves an identity column's high-water mark, which never goes back.
func (d *Document) AdvanceIdentity(column string, mark int64) error {
	for i := range d.root.Fields {
		field := &d.root.Fields[i]
		identity, ok := field.identityRule()
		if ok && field.Name == column && (identity.Mark == nil || (mark > *identity.Mark) == (identity.Step > 0)) {
			field.set(ruleIdentityMark, strconv.AppendInt(nil, mark, 10))
			return nil
		}
	}
	return fmt.Errorf("%s has no identity that could advance to %d", table.QuoteName(column), mark)
}
