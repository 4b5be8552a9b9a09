package ast

import "time"

// Optimize is OPTIMIZE name [WHERE …] [ZORDER BY …] [VORDER] [DRY RUN].
type Optimize struct {
	Node
	Table    TableName
	Where    Expr
	ZOrderBy []Name
	VOrder   bool
	DryRun   bool
}

// Vacuum is VACUUM name [LITE|FULL] [RETAIN n HOURS|DAYS] [DRY RUN].
type Vacuum struct {
	Node
	Table      TableName
	Lite, Full bool
	// Retain is exactly what was typed, fractions and a minus sign included.
	Retain *time.Duration
	DryRun bool
}

// Effect implements Statement.
func (s *Optimize) Effect() Effect { return unlessDryRun(s.DryRun, Changes) }

// Effect implements Statement.
func (s *Vacuum) Effect() Effect { return unlessDryRun(s.DryRun, Deletes) }

func unlessDryRun(dryRun bool, effect Effect) Effect {
	if dryRun {
		return Reads
	}
	return effect
}
