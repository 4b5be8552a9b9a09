package ast

import (
	"time"

	"github.com/lakesql/lakesql/internal/procedure"
)

// CallProcedure is CALL [[catalog.]system.]name(…).
type CallProcedure struct {
	Node
	// Catalog is "" for the current one.
	Catalog   string
	Procedure *procedure.Procedure
	// Arguments are keyed by parameter. A plain NULL counts as not given.
	Arguments map[string]Expr
}

// Expire is EXPIRE[_SNAPSHOTS] name RETAIN n HOURS|DAYS [RETAIN LAST k] [DRY RUN].
type Expire struct {
	Node
	Table  TableName
	Retain time.Duration
	// RetainLast is 0 if it was not given.
	RetainLast int64
	DryRun     bool
}

// RewriteManifests is REWRITE_MANIFESTS name [DRY RUN].
type RewriteManifests struct {
	Node
	Table  TableName
	DryRun bool
}

// Effect implements Statement. It is told before any expression is evaluated, so
// only a plain true makes a dry run harmless.
func (s *CallProcedure) Effect() Effect {
	literal, ok := s.Arguments[procedure.DryRun].(*Literal)
	dryRun := ok && literal.Kind == BooleanLiteral && literal.Text == "true"
	if s.Procedure.Deletes {
		return unlessDryRun(dryRun, Deletes)
	}
	return unlessDryRun(dryRun, Changes)
}

// Effect implements Statement.
func (s *Expire) Effect() Effect { return unlessDryRun(s.DryRun, Deletes) }

// Effect implements Statement.
func (s *RewriteManifests) Effect() Effect { return unlessDryRun(s.DryRun, Changes) }
