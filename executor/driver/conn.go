package driver

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"sync/atomic"

	"github.com/lakesql/lakesql/executor"
	"github.com/lakesql/lakesql/internal/engine"
)

// conn never returns driver.ErrBadConn: a session cannot break, and database/sql
// would run again a statement that may have been committed.
type conn struct {
	session *executor.Session
	// choiceLost is shared by a pool, since the next call may get any connection.
	choiceLost *atomic.Bool
	// reading is set while rows are open. The session is busy only until they have been read ahead.
	reading bool
}

var _ interface {
	driver.ExecerContext
	driver.QueryerContext
	driver.ConnBeginTx
	driver.NamedValueChecker
	driver.SessionResetter
	driver.Validator
} = (*conn)(nil)

func (c *conn) ExecContext(ctx context.Context, query string, values []driver.NamedValue) (driver.Result, error) {
	if err := c.checkReady(); err != nil {
		return nil, err
	}
	affected, err := c.session.Exec(ctx, query, argsOf(values)...)
	if err != nil {
		return nil, err
	}
	return driver.RowsAffected(affected), nil
}

func (c *conn) QueryContext(ctx context.Context, query string, values []driver.NamedValue) (driver.Rows, error) {
	if err := c.checkReady(); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	result, err := c.session.Query(ctx, query, argsOf(values)...)
	if result == nil {
		cancel()
		return nil, err
	}
	c.reading = true
	return newRows(c, result, err, cancel), nil
}

func argsOf(values []driver.NamedValue) []any {
	args := make([]any, len(values))
	for i, value := range values {
		args[i] = sql.NamedArg{Name: value.Name, Value: value.Value}
	}
	return args
}

// CheckNamedValue leaves every argument for the session to convert.
func (*conn) CheckNamedValue(*driver.NamedValue) error { return nil }

// ResetSession keeps one user's SET, such as the one that lifts the retention check, from the next.
func (c *conn) ResetSession(context.Context) error {
	engine.Of(c.session).Reset()
	return nil
}

// IsValid is the pool's only call as a connection comes back to it.
func (c *conn) IsValid() bool {
	if engine.Of(c.session).HasUnusedChoice() {
		c.choiceLost.Store(true)
	}
	return true
}

// checkReady also stops the call after a db.Exec("USE test"), which would else run in the wrong schema.
func (c *conn) checkReady() error {
	if c.reading {
		return &executor.Error{
			Kind: executor.Usage, Class: "SESSION_BUSY", Message: "the connection has rows that are still open",
			Next: "read them to the end or close them first, or use a second connection",
		}
	}
	if !c.choiceLost.Swap(false) {
		return nil
	}
	return &executor.Error{
		Kind: executor.Usage, Class: "SESSION_STATE_LOST", State: "this statement was not run",
		Message: "an earlier SET or USE was undone when its connection went back to the pool, before any statement had used it",
		Next:    "run it on a sql.Conn, or in one Exec with the statements that it is for; or put the setting in the data source name",
	}
}

func (c *conn) Begin() (driver.Tx, error) { return c.BeginTx(context.Background(), driver.TxOptions{}) }

func (*conn) BeginTx(context.Context, driver.TxOptions) (driver.Tx, error) {
	return nil, &executor.Error{
		Kind: executor.Usage, Class: "UNSUPPORTED_FEATURE", Message: "lakesql does not support transactions",
		Next: "each statement commits on its own; MERGE makes several changes in one commit, and RESTORE undoes one",
	}
}

func (c *conn) Prepare(query string) (driver.Stmt, error) { return statement{c, query}, nil }

func (c *conn) Close() error {
	c.session.Close()
	return nil
}

// statement is only text, since what it means depends on its arguments and on
// the tables as they are when it runs.
type statement struct {
	conn  *conn
	query string
}

func (s statement) ExecContext(ctx context.Context, values []driver.NamedValue) (driver.Result, error) {
	return s.conn.ExecContext(ctx, s.query, values)
}

func (s statement) QueryContext(ctx context.Context, values []driver.NamedValue) (driver.Rows, error) {
	return s.conn.QueryContext(ctx, s.query, values)
}

func (s statement) Exec(values []driver.Value) (driver.Result, error) {
	return s.ExecContext(context.Background(), unnamed(values))
}

func (s statement) Query(values []driver.Value) (driver.Rows, error) {
	return s.QueryContext(context.Background(), unnamed(values))
}

// NumInput leaves the counting to the session, whose error has a place.
func (statement) NumInput() int { return -1 }

func (statement) Close() error { return nil }

func unnamed(values []driver.Value) []driver.NamedValue {
	named := make([]driver.NamedValue, len(values))
	for i, value := range values {
		named[i] = driver.NamedValue{Ordinal: i + 1, Value: value}
	}
	return named
}
