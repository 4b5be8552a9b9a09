package plan

import (
	"slices"

	"github.com/lakesql/lakesql/internal/ast"
)

// Merge is edits whose source is the join of a table with other rows.
type Merge struct {
	Edits
	// On spells the join's condition.
	On string
	// Actions describe the first of Clauses: those that the user wrote.
	Actions []MergeAction
}

// MergeAction describes one WHEN clause.
type MergeAction struct {
	Match ast.MergeMatch
	// Condition is spelled out, or "".
	Condition string
	// Verb is "update", "delete" or "insert".
	Verb string
}

func (a MergeAction) String() string {
	text := [...]string{ast.Matched: "when matched", ast.NotMatchedByTarget: "when not matched", ast.NotMatchedBySource: "when not matched by source"}[a.Match]
	if a.Condition != "" {
		text += " and " + a.Condition
	}
	return text + ": " + a.Verb
}

// Explain implements Plan.
func (p *Merge) Explain() Step {
	step := p.step("Merge into " + p.Target.String())
	if !slices.ContainsFunc(p.Actions, func(a MergeAction) bool { return a.Match != ast.NotMatchedByTarget }) {
		step.Details = []string{"only adds files"}
	}
	var actions []string
	for _, action := range p.Actions {
		actions = append(actions, action.String())
	}
	step.Details = slices.Concat(p.Evolution, actions, step.Details)
	return step
}
