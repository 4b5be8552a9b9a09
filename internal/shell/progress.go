package shell

import (
	"io"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/schollz/progressbar/v3"

	"github.com/lakesql/lakesql/executor"
	"github.com/lakesql/lakesql/internal/render"
	"github.com/lakesql/lakesql/internal/units"
)

const (
	// progressDelay keeps quick work from flashing a bar.
	progressDelay    = 500 * time.Millisecond
	progressInterval = 100 * time.Millisecond
	eraseLine        = "\r\x1b[K"
)

// showProgress draws one task at a time: of overlapping tasks, the first.
func (c *Console) showProgress(progress executor.Progress) {
	if c.Quiet || c.JSON || !c.messages.Live {
		return
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	now := c.now()
	if c.meter == nil {
		c.meter = &meter{stream: c.messages, task: progress.Task, label: c.secrets.Redact(progress.Task), started: now, due: now.Add(progressDelay)}
	}
	switch {
	case c.meter.task != progress.Task:
	case progress.Finished:
		c.meter.erase()
		c.meter = nil
	case !c.printingRows && !now.Before(c.meter.due):
		c.meter.draw(progress, now)
	}
}

// meter is the line that shows one task.
type meter struct {
	stream       Stream
	task, label  string
	started, due time.Time
	drawn        bool
}

func (m *meter) draw(progress executor.Progress, now time.Time) {
	amount := humanize.Comma
	if progress.Bytes {
		amount = units.Bytes
	}
	line := amount(progress.Done)
	if progress.Total > 0 {
		line = bar(progress) + " " + line + " of " + amount(progress.Total)
	}
	line = render.Printable(m.label) + " " + line + ", " + now.Sub(m.started).Round(time.Second).String()
	// A line that wrapped could not be erased. The numbers matter most.
	runes := []rune(line)
	for len(runes) > 1 && render.Width(string(runes)) >= m.stream.width() {
		runes = append([]rune{'…'}, runes[2:]...)
	}
	m.stream.print(eraseLine + string(runes))
	m.drawn, m.due = true, now.Add(progressInterval)
}

// bar returns a percentage and its picture.
func bar(progress executor.Progress) string {
	picture := progressbar.NewOptions64(progress.Total, progressbar.OptionSetWriter(io.Discard), progressbar.OptionSetWidth(20),
		progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false), progressbar.OptionSetRenderBlankState(true))
	_ = picture.Set64(min(max(progress.Done, 0), progress.Total)) // fails only out of range
	return strings.TrimSpace(picture.String())
}

// erase clears the line, if there is one. The next report draws it again.
func (m *meter) erase() {
	if m != nil && m.drawn {
		m.stream.print(eraseLine)
		m.drawn = false
	}
}
