package shell

import (
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/fault"
)

// statementUpTo returns the line at a position, after the earlier lines of its
// statement: a secret's name may stand on one line and its value on the next.
func statementUpTo(position fault.Position, scripts []Script) string {
	index := slices.IndexFunc(scripts, func(script Script) bool { return script.Name == position.File })
	if index < 0 {
		return position.LineText
	}
	// Without its zero bytes, UTF-16 shows its ASCII, which is all that is sought.
	text := strings.ReplaceAll(string(scripts[index].Text), "\x00", "")
	lines := strings.SplitN(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n", position.Line)
	end := len(lines) - 1
	start := end
	for start > 0 && !strings.HasSuffix(strings.TrimSpace(lines[start-1]), ";") {
		start--
	}
	return strings.Join(append(lines[start:end], position.LineText), "\n")
}
