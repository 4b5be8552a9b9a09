// Package executor runs lakesql statements in a Session.
package executor

import (
	"context"
	"time"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/settings"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

// DefaultMemoryLimit is the memory limit of a Config that sets none.
const DefaultMemoryLimit = 1 << 30

// Config describes a session. The zero value works on the current directory.
type Config struct {
	// Warehouse is the directory in which table names are looked up.
	Warehouse string
	// Settings are applied as if by SET.
	Settings map[string]string
	// DryRun turns each changing statement into its plan.
	DryRun bool
	// ReadOnly refuses each changing statement.
	ReadOnly bool
	// Strict requires an explicit retention of VACUUM, and AcknowledgeDestructive
	// of any statement that deletes rows or files.
	Strict                 bool
	AcknowledgeDestructive bool
	// MemoryLimit bounds, in bytes, the rows that a statement holds at once.
	MemoryLimit int64
	// Threads bounds parallel work. Zero means one for each processor.
	Threads int
	// Now stands in for the system clock.
	Now func() time.Time
	// Notify receives notices and warnings. Calls to it and to Progress never overlap.
	Notify func(Notice)
	// Progress receives the state of long work, often.
	Progress func(Progress)
}

// Notice is something the user should know that does not stop a statement.
type Notice = fault.Notice

// Error is the type of every error that a Session returns.
type Error = fault.Error

// Progress is the state of one long task.
type Progress struct {
	Task string
	// Done of Total units are finished. Total is zero while unknown.
	Done, Total int64
	// Bytes says that the units are bytes, not files.
	Bytes bool
	// Finished marks a task's last report.
	Finished bool
}

// Result is a statement's rows. They may be computed as they are read, so an
// error can come from Batches too. A statement without a result has no Schema.
type Result = table.Rows

// Session runs statements one at a time.
type Session struct {
	// config has every default filled in.
	config   Config
	store    storage.Store
	settings *settings.Values
}

// NewSession checks a configuration and starts a session. It writes nothing.
func NewSession(config Config) (*Session, error) { panic("unfinished") }

// Check refuses a script that ReadOnly or Strict forbids, before any of it runs.
func (s *Session) Check(script []ast.Statement) error { panic("unfinished") }

// Execute runs one statement. Read its result before running the next.
func (s *Session) Execute(ctx context.Context, statement ast.Statement) (Result, error) {
	panic("unfinished")
}

// TimeZone returns the zone in which timestamps should be shown.
func (s *Session) TimeZone() *time.Location { return settings.TimeZone.Get(s.settings) }

// notify passes notices to the user. It may be called concurrently.
func (s *Session) notify(notices ...fault.Notice) { panic("unfinished") }

// startTask begins reporting progress. advance may be called concurrently, and
// finish must be called.
func (s *Session) startTask(task Progress) (advance func(units int64), finish func()) {
	panic("unfinished")
}
