package shell

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/journal"
	"github.com/lakesql/lakesql/internal/render"
)

// event is a line of the JSON log. Its field names are a contract: see docs/unattended.md.
type event struct {
	Time    string `json:"time"`
	Level   string `json:"level"`
	Event   string `json:"event"`
	Message string `json:"message"`
	Run     int    `json:"run,omitzero"`
	Row     string `json:"row,omitzero"`
	File    string `json:"file,omitzero"`
	Line    int    `json:"line,omitzero"`
	Column  int    `json:"column,omitzero"`

	Class string `json:"class,omitzero"`
	Cause string `json:"cause,omitzero"`
	State string `json:"state,omitzero"`
	Next  string `json:"next,omitzero"`
	Stack string `json:"stack,omitzero"`

	Statement string          `json:"statement,omitzero"`
	Table     string          `json:"table,omitzero"`
	Action    string          `json:"action,omitzero"`
	Outcome   journal.Outcome `json:"outcome,omitzero"`
	Reason    string          `json:"reason,omitzero"`
	Detail    string          `json:"detail,omitzero"`
	Files     *int64          `json:"files,omitzero"`
	Bytes     *int64          `json:"bytes,omitzero"`
	Seconds   *float64        `json:"duration_seconds,omitzero"`
	ExitCode  *int            `json:"exit_code,omitzero"`

	Statements map[journal.Outcome]int `json:"statements,omitempty"`
	Rows       map[journal.Outcome]int `json:"rows,omitempty"`
	NextRun    string                  `json:"next_run,omitzero"`
}

const (
	infoLevel    = "info"
	warningLevel = "warning"
	errorLevel   = "error"
)

func levelOf(outcome journal.Outcome) string {
	switch outcome {
	case journal.Failed:
		return errorLevel
	case journal.Postponed, journal.Interrupted:
		return warningLevel
	default:
		return infoLevel
	}
}

func (e event) at(position fault.Position) event {
	e.File, e.Line, e.Column = position.File, position.Line, position.Column
	return e
}

func timestamp(instant time.Time) string { return instant.UTC().Format("2006-01-02T15:04:05.000Z") }

// log writes an event if the log is JSON. Without a level it gets its outcome's.
func (c *Console) log(e event) {
	if e.Level == "" {
		e.Level = levelOf(e.Outcome)
	}
	if !c.JSON || c.Quiet && e.Level == infoLevel {
		return
	}
	e.Time, e.Run, e.Row = timestamp(c.now()), c.run, c.row
	for _, text := range []*string{&e.Message, &e.Row, &e.File, &e.Cause, &e.Table} {
		*text = c.secrets.Redact(*text)
	}
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(e) // every field has a JSON form
	// JSON lets through some characters that steer a terminal.
	var line strings.Builder
	for _, r := range strings.TrimSpace(encoded.String()) {
		if r > '~' && render.Printable(string(r)) != string(r) {
			fmt.Fprintf(&line, `\u%04x`, r)
		} else {
			line.WriteRune(r)
		}
	}
	c.say(line.String())
}

// announce is log for an event that a text log also has, as its message.
func (c *Console) announce(e event) {
	if c.JSON {
		c.log(e)
	} else {
		c.notify(fault.Notice{Warning: levelOf(e.Outcome) != infoLevel, Message: e.Message})
	}
}

func (c *Console) logNotice(notice fault.Notice) {
	e := event{Event: "notice", Message: notice.Message}
	if notice.Warning {
		e.Level = warningLevel
	}
	c.log(e)
}

func (c *Console) logError(failure *fault.Error) {
	e := event{
		Level: errorLevel, Event: "error", Message: failure.Message, Class: failure.Class,
		State: failure.State, Next: failure.Next, ExitCode: new(int(failure.Kind)),
	}
	if failure.Cause != nil {
		e.Cause = strings.TrimPrefix(failure.Details()[0], "cause: ")
	}
	if crash, ok := errors.AsType[*fault.Panic](failure); ok {
		e.Stack = crash.Stack
	}
	c.log(e.at(failure.Position))
}

func (c *Console) logAction(action journal.Action) {
	c.log(event{
		Event: "action", Message: fmt.Sprintf("%s: %s %s", action.Table, action.Kind, action.Outcome), Table: action.Table, Action: action.Kind,
		Outcome: action.Outcome, Reason: action.Reason, Detail: action.Detail, Files: &action.Files, Bytes: &action.Bytes,
	})
}
