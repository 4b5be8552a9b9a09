package executor

import (
	"cmp"
	"runtime"
	"time"

	"github.com/lakesql/lakesql/internal/fault"
)

// DefaultMemoryLimit is the memory limit of a Config that sets none.
const DefaultMemoryLimit = 1 << 30

// Config describes a session. The zero value works on the current directory.
type Config struct {
	// Warehouse is the directory or URL in which table names are looked up.
	Warehouse string
	// Settings are applied as if by SET.
	Settings map[string]string
	// DryRun turns each changing statement into its plan.
	DryRun bool
	// ReadOnly refuses each changing statement.
	ReadOnly bool
	// Strict requires a retention of VACUUM and of expiry, and a WHERE of DELETE.
	Strict bool
	// AcknowledgeDestructive lets a Strict session delete rows, files and snapshots.
	AcknowledgeDestructive bool
	// MemoryLimit bounds, in bytes, the rows that a statement holds at once.
	// Zero means DefaultMemoryLimit.
	MemoryLimit int64
	// Threads bounds parallel work. Zero means one for each processor.
	Threads int
	// Now stands in for the system clock, in tests: retention is measured by it.
	Now func() time.Time
	// Notify receives notices and warnings. Calls to it and to Progress never overlap,
	// but come from any goroutine, and the statement waits for them.
	Notify func(Notice)
	// Progress receives the state of long work, often.
	Progress func(Progress)
}

// withDefaults checks the configuration and fills in what it leaves out.
func (c Config) withDefaults() (Config, error) {
	if c.MemoryLimit < 0 || c.Threads < 0 {
		return c, fault.New("INVALID_CONF_VALUE", "the memory limit and the number of threads cannot be negative").
			WithKind(fault.Usage).WithNext("leave them at zero for the defaults")
	}
	c.Warehouse = cmp.Or(c.Warehouse, ".")
	c.MemoryLimit = cmp.Or(c.MemoryLimit, DefaultMemoryLimit)
	c.Threads = cmp.Or(c.Threads, runtime.GOMAXPROCS(0))
	if c.Now == nil {
		c.Now = time.Now
	}
	if c.Notify == nil {
		c.Notify = func(Notice) {}
	}
	if c.Progress == nil {
		c.Progress = func(Progress) {}
	}
	return c, nil
}
