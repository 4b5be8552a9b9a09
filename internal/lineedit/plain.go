package lineedit

import (
	"context"
	"io"
	"os"
	"os/signal"
	"strings"
)

// readPlain reads the lines that the terminal itself has let the user edit.
func (n *entry) readPlain(ctx context.Context) (string, error) {
	keys, screen := &n.editor.keys, display{out: n.editor.config.Screen}
	interrupted, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	if n.asking && keys.discard() {
		screen.write(typedTooSoon + "\n")
	} else if n.editor.holding && keys.discard() {
		screen.write("What was typed ahead was not run, because of the failure above.\n")
	}
	screen.write(n.prompt.First)
	for interrupted.Err() == nil && keys.err == nil {
		if !keys.fill(idleWait) {
			continue
		}
		keys.settle(burstGap)
		lines, cut := string(keys.pending), keys.hasCutLine()
		keys.pending = nil
		switch {
		case cut:
			screen.write("Not run: the terminal may have cut a long line. Run it from a file.\n")
			return "", ErrDropped
		case n.asking && strings.Count(lines, "\n") > 1:
			screen.write(typeTheAnswer + "\n" + n.prompt.First)
			continue
		}
		n.text += lines
		if text, ended := strings.CutSuffix(n.text, "\n"); ended && n.prompt.IsWhole(text) {
			return text, nil
		} else if ended {
			screen.write(n.prompt.Next)
		}
	}
	screen.write("\n")
	if ctx.Err() == nil && keys.err == nil {
		return "", ErrDropped
	}
	keys.err = nil // Ctrl-D ends one read, not the terminal
	return n.text, io.EOF
}
