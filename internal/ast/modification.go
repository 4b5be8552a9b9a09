package ast

import "slices"

// Insert is INSERT INTO|OVERWRITE [TABLE] name [PARTITION (…)] [(columns) | BY NAME] [REPLACE WHERE …] query.
type Insert struct {
	Node
	Table        TableName
	Overwrite    bool
	Partition    []PartitionValue
	Columns      []Name
	ByName       bool
	ReplaceWhere Expr
	Query        *Query
}

// PartitionValue is column = value in PARTITION (…). Value is nil where the
// query supplies the column.
type PartitionValue struct {
	Column Name
	Value  Expr
}

// Effect implements Statement.
func (s *Insert) Effect() Effect {
	if s.Overwrite || s.ReplaceWhere != nil {
		return Deletes
	}
	return Changes
}

// Delete is DELETE FROM name [alias] [WHERE …].
type Delete struct {
	Node
	Table *TableRef
	Where Expr
}

// Truncate is TRUNCATE TABLE name.
type Truncate struct {
	Node
	Table TableName
}

// Update is UPDATE name [alias] SET … [WHERE …].
type Update struct {
	Node
	Table *TableRef
	Set   []Assignment
	Where Expr
}

// Assignment is column = value. The column may be qualified, or a struct field.
type Assignment struct {
	Column Name
	Value  Expr
}

// Merge is MERGE INTO name [alias] USING source ON condition, and its clauses in order.
type Merge struct {
	Node
	Table   *TableRef
	Source  Relation
	On      Expr
	Clauses []MergeClause
	// EvolvesSchema is WITH SCHEMA EVOLUTION.
	EvolvesSchema bool
}

// MergeMatch says which rows a MergeClause is for.
type MergeMatch uint8

// The kinds of row that a merge meets.
const (
	Matched MergeMatch = iota
	NotMatchedByTarget
	NotMatchedBySource
)

// MergeClause is WHEN … [AND condition] THEN action. It inserts if it is for rows
// NotMatchedByTarget; otherwise it deletes if Delete is set, and else updates.
type MergeClause struct {
	Node
	Match     MergeMatch
	Condition Expr
	Delete    bool
	// Star is SET * or INSERT *. Otherwise Set holds the columns and their values.
	Star bool
	Set  []Assignment
}

// Effect implements Statement.
func (*Delete) Effect() Effect { return Deletes }

// Effect implements Statement.
func (*Truncate) Effect() Effect { return Deletes }

// Effect implements Statement.
func (*Update) Effect() Effect { return Changes }

// Effect implements Statement.
func (s *Merge) Effect() Effect {
	if slices.ContainsFunc(s.Clauses, func(clause MergeClause) bool { return clause.Delete }) {
		return Deletes
	}
	return Changes
}
