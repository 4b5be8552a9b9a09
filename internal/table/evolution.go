package table

// Evolver changes a table's columns.
type Evolver interface{}
