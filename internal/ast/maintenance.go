package ast

import "time"

// Optimize is OPTIMIZE name [FULL] [WHERE …] [ZORDER BY …] [VORDER] [DRY RUN].
type Optimize struct {
	Node
	Table    TableName
	Full     bool
	Where    Expr
	ZOrderBy []Name
	VOrder   bool
	DryRun   bool
}

// Reorg is REORG TABLE name [WHERE …] APPLY (PURGE) [DRY RUN].
type Reorg struct {
	Node
	Table  TableName
	Where  Expr
	DryRun bool
}

// Checkpoint is CHECKPOINT [TABLE] name [DRY RUN].
type Checkpoint struct {
	Node
	Table  TableName
	DryRun bool
}

// Analyze is ANALYZE TABLE name COMPUTE DELTA STATISTICS [DRY RUN].
type Analyze struct {
	Node
	Table  TableName
	DryRun bool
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

// Maintain is MAINTAIN [TABLE name | SCHEMA name | CATALOG name] [DRY RUN].
type Maintain struct {
	Node
	Scope  Scope
	DryRun bool
}

// Effect implements Statement.
func (s *Maintain) Effect() Effect { return unlessDryRun(s.DryRun, Deletes) }

// Effect implements Statement.
func (s *Optimize) Effect() Effect { return unlessDryRun(s.DryRun, Changes) }

// Effect implements Statement.
func (s *Vacuum) Effect() Effect { return unlessDryRun(s.DryRun, Deletes) }

// Effect implements Statement.
func (s *Reorg) Effect() Effect { return unlessDryRun(s.DryRun, Changes) }

// Effect implements Statement. Log clean-up follows the table's own retention.
func (s *Checkpoint) Effect() Effect { return unlessDryRun(s.DryRun, Changes) }

// Effect implements Statement.
func (s *Analyze) Effect() Effect { return unlessDryRun(s.DryRun, Changes) }

func unlessDryRun(dryRun bool, effect Effect) Effect {
	if dryRun {
		return Reads
	}
	return effect
}
