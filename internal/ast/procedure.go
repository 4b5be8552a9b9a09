package ast

import (
	"time"
)

// CallProcedure is CALL [catalog.]system.name(…).
type CallProcedure struct {
	Node
	Name      Name
	Arguments []Argument
}

// Argument is one argument of a procedure. A positional one has no Name.
type Argument struct {
	Node
	Name  string
	Value Expr
}

// Expire is EXPIRE[_SNAPSHOTS] name RETAIN n HOURS|DAYS [RETAIN LAST k] [DRY RUN].
type Expire struct {
	Node
	Table      TableName
	Retain     time.Duration
	RetainLast int64
	DryRun     bool
}

// RewriteManifests is REWRITE_MANIFESTS name [DRY RUN].
type RewriteManifests struct {
	Node
	Table  TableName
	DryRun bool
}

// Effect implements Statement.
func (*CallProcedure) Effect() Effect { return Deletes }

// Effect implements Statement.
func (s *Expire) Effect() Effect { return unlessDryRun(s.DryRun, Deletes) }

// Effect implements Statement.
func (s *RewriteManifests) Effect() Effect { return unlessDryRun(s.DryRun, Changes) }
