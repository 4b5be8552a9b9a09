package ast

// CopyInto is COPY INTO name FROM 'path' and its clauses.
type CopyInto struct {
	Node
	Table TableName
	Path  string
	// Format and Pattern are "" if their clauses are left out.
	Format, Pattern            string
	FormatOptions, CopyOptions []Property
}

// CopyTo is COPY (query) TO 'file' and its options.
type CopyTo struct {
	Node
	Query *Query
	Path  string
	// Overwrite is the option of that name, which is not among Options.
	Overwrite bool
	Options   []Property
}

// Effect implements Statement.
func (*CopyInto) Effect() Effect { return Changes }

// Effect implements Statement.
func (c *CopyTo) Effect() Effect {
	if c.Overwrite {
		return Deletes
	}
	return Changes
}
