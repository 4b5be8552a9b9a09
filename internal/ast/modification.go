package ast

// Insert is INSERT INTO|OVERWRITE [TABLE] name [PARTITION (…)] [(columns) | BY NAME] query.
type Insert struct {
	Node
	Table     TableName
	Overwrite bool
	Partition []PartitionValue
	Columns   []Name
	ByName    bool
	Query     *Query
}

// PartitionValue is column = value in PARTITION (…). Value is nil where the
// query supplies the column.
type PartitionValue struct {
	Column Name
	Value  Expr
}

// Effect implements Statement.
func (s *Insert) Effect() Effect {
	if s.Overwrite {
		return Deletes
	}
	return Changes
}
