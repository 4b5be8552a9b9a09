// Package executor runs lakesql statements inside a Go program, and gives their
// results as Arrow batches. Package driver offers the same through database/sql.
//
// A statement is planned from metadata and the plan is then carried out; a dry
// run shows that same plan. A statement that changes a table either commits one
// whole new version or leaves the table as it was, however it ends.
//
// # Arguments
//
// A ? takes the next argument, and a :name takes the [database/sql.Named] argument
// of that name. Either may stand wherever a literal may, and IDENTIFIER(?) takes the
// name of a table or a column. An argument is never read as SQL. It may be nil, a
// bool, an integer, a float, a string, a []byte, a [time.Time], a [time.Duration],
// a [database/sql/driver.Valuer], or a pointer to one of those.
//
// # Concurrency
//
// A [Session] does one thing at a time, and refuses a call that overlaps another.
// Any number of sessions, in any number of processes, may work on the same tables.
// A session prints nothing, handles no signal and leaves the Go runtime as it is.
package executor
