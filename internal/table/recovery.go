package table

// Recoverer puts a table back to an earlier or a sound state.
type Recoverer interface{}
