package shell

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// unquote drops the quotes around all of an argument, and reports whether it had them.
func unquote(argument string) (string, bool) {
	for _, quote := range []string{`'`, `"`} {
		inside, opens := strings.CutPrefix(argument, quote)
		if inside, closes := strings.CutSuffix(inside, quote); opens && closes && !strings.Contains(strings.ReplaceAll(inside, quote+quote, ""), quote) {
			return strings.ReplaceAll(inside, quote+quote, quote), true
		}
	}
	return argument, false
}

// text reads an argument as plain text: without quotes around all of it, and with its variables' values.
func (p *preparation) text(argument string) (string, error) {
	argument, _ = unquote(argument)
	return p.section.Expand(argument, p.vars)
}

// runsOn matches where a statement, a comment or another command seems to follow an argument.
var runsOn = regexp.MustCompile(`;\s|\s--(\s|$)|\s\\`)

// value is text for an argument that is acted on, and so must not swallow what else stands on its line.
func (p *preparation) value(argument string) (string, error) {
	if _, quoted := unquote(argument); !quoted && runsOn.MatchString(argument) {
		return "", usageError("the argument is the whole rest of the line, which seems to hold a statement, a comment or another command").
			WithNext("move that to a line of its own, or put the whole argument in quotes")
	}
	return p.text(argument)
}

// path reads an argument as the name of a local file, in which ~ is the home directory.
func (p *preparation) path(argument string) (string, error) {
	path, err := p.value(argument)
	switch {
	case err != nil:
		return "", err
	case path == "" || strings.HasPrefix(path, "|") || strings.Contains(path, "://"):
		return "", usageError("expected the name of a local file").WithNext("commands take no pipe or URL; COPY … TO can write to an object store")
	case path == "~" || strings.HasPrefix(filepath.ToSlash(path), "~/"):
		home, err := os.UserHomeDir()
		if err != nil {
			return "", usageError("~ has no meaning here").WithCause(err).WithNext("write the whole path")
		}
		return filepath.Join(home, path[1:]), nil
	}
	return path, nil
}
