package table

// Lineage is the two hidden long columns by which a table tracks its rows. They
// are outside the schema. Where a file has no value, the file's Origin gives it:
// so a copied row stores both, an updated row its ID alone, and a new row neither.
type Lineage struct {
	// ID is a row's stable id, and Version the commit that last changed the row.
	ID, Version Field
}

// Columns returns both columns, or none if l is nil.
func (l *Lineage) Columns() Schema {
	if l == nil {
		return nil
	}
	return Schema{l.ID, l.Version}
}

// Origin is the lineage of those rows of a file that store none.
type Origin struct {
	// FirstID is the id of the first stored row. The others count on from it.
	FirstID int64
	Version int64
}

// InvalidRowTracking is the class of the error for a table whose rows cannot be tracked.
const InvalidRowTracking = "DELTA_INVALID_ROW_TRACKING"
