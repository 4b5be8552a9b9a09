package executor

import "github.com/lakesql/lakesql/internal/fault"

// Notice is something the user should know that does not stop a statement.
type Notice struct {
	// Warning marks a risk, as opposed to plain information.
	Warning bool
	Message string
}

// String returns the message after "notice: " or "warning: ".
func (n Notice) String() string { return fault.Notice(n).String() }

// Progress is the state of one long task.
type Progress struct {
	// Task says what is being done, for a person to read.
	Task string
	// Done of Total units are finished. Total is zero while unknown.
	Done, Total int64
	// Bytes says that the units are bytes, not files.
	Bytes bool
	// Finished marks a task's last report.
	Finished bool
}

// notify passes notices to the user. It may be called concurrently.
func (s *Session) notify(notices ...fault.Notice) {
	s.reporting.Lock()
	defer s.reporting.Unlock()
	for _, notice := range notices {
		notice.Message = s.secrets.Redact(notice.Message)
		s.config.Notify(Notice(notice))
	}
}

// startTask begins reporting progress with the first advance, which may be
// called concurrently. finish must be called.
func (s *Session) startTask(task Progress) (advance func(units int64), finish func()) {
	started := false
	task.Task = s.secrets.Redact(task.Task)
	advance = func(units int64) {
		s.reporting.Lock()
		defer s.reporting.Unlock()
		started, task.Done = true, task.Done+units
		s.config.Progress(task)
	}
	finish = func() {
		s.reporting.Lock()
		defer s.reporting.Unlock()
		if started && !task.Finished {
			task.Finished = true
			s.config.Progress(task)
		}
	}
	return advance, finish
}
