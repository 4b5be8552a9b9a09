package shell

import (
	"regexp"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/fault"
)

// secretName is the part of a key that marks its value as a secret.
const secretName = `(?:secret|passw|passphrase|pwd|token|credential|authorization|connection.?string|\bsas\b|` +
	`(?:[._-]|\b|api|access|account|private)key(?:\b|_))`

var secretPattern = regexp.MustCompile(`(?is)` +
	// A setting, option or property with such a name.
	`(?:\bSET|PROPERTIES|\bOPTIONS|%configure)\b.*` + secretName +
	// A quoted or dotted key that is given a value, even in a mistyped statement.
	`|['"][\w.-]*` + secretName + `[\w.-]*['"]\s*[=:]` +
	`|\w\.[\w-]+\.[\w.-]*` + secretName + `[\w.-]*\s*=|\bfs\.[\w.-]*` + secretName +
	// A password or a signature in a URL.
	`|://[^\s/:@]*:[^\s@]+@|[?&;](?:sig|[\w-]*(?:signature|` + secretName + `))=`)

// mayHoldSecret errs towards yes, which costs only an echo or a history entry.
func mayHoldSecret(text string) bool { return secretPattern.MatchString(text) }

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
