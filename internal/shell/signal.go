package shell

import (
	"context"
	"os"
	"os/signal"
	"time"
)

// untilSignal returns a context that one of the signals ends. A later one ends the process without
// waiting for clean-up, which leaves tables whole. The pause is for timeout(1), which signals twice at once.
func untilSignal(ctx context.Context, signals ...os.Signal) (context.Context, context.CancelFunc) {
	ctx, release := signal.NotifyContext(ctx, signals...)
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(time.Second, release) })
	return ctx, func() {
		stop()
		release()
	}
}
