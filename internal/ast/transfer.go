package ast

// CopyInto is COPY INTO name FROM 'path' | (query) and its clauses.
type CopyInto struct {
	Node
	Table TableName
}

// CopyTo is COPY (query) TO 'file' and its options.
type CopyTo struct {
	Node
	Query *Query
}

// Effect implements Statement.
func (*CopyInto) Effect() Effect { return Changes }

// Effect implements Statement.
func (*CopyTo) Effect() Effect { return Changes }
