package shell

import (
	"cmp"
	"context"
	"errors"
	"os"
	"runtime"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/fault"
)

// buffer returns the unfinished statement, or else the last that was entered.
func (r *repl) buffer() string { return cmp.Or(strings.TrimSuffix(r.pending, "\n"), r.last) }

func (r *repl) printBuffer(context.Context) error {
	r.echo(cmp.Or(r.buffer(), "There is no statement yet."))
	return nil
}

func (r *repl) echo(text string) {
	r.screen.print(printableLines(r.console.secrets.Redact(text)) + "\n")
}

func (r *repl) resetBuffer(context.Context) error {
	r.pending = ""
	r.acknowledge("The statement was dropped.")
	return nil
}

// editBuffer takes what the user saves as if it had been pasted. Leaving the editor
// without saving runs nothing, so that a look at the last statement does not repeat it.
func (r *repl) editBuffer(ctx context.Context) error {
	edited, saved, err := editText(r.console.life, r.buffer()+"\n", r.input, r.screen)
	switch {
	case err != nil:
		return usageError("the statement could not be edited").WithCause(err).WithState("nothing ran").WithNext("check $VISUAL or $EDITOR")
	case !saved:
		r.console.notify(fault.Noticef("nothing was saved, so nothing ran"))
	default:
		edited, r.pending = strings.TrimSpace(edited), ""
		r.echo(edited)
		r.accept(ctx, edited)
	}
	return nil
}

// editText runs the user's editor on a file that only they can read.
func editText(ctx context.Context, text string, keyboard *os.File, screen Stream) (edited string, saved bool, err error) {
	file, err := os.CreateTemp("", "lakesql-*.sql")
	if err != nil {
		return "", false, err
	}
	path := file.Name()
	defer func() { err = errors.Join(err, os.Remove(path)) }()
	_, err = file.WriteString(text)
	// A time in the past shows any save, however coarse the file system's clock.
	if err = errors.Join(err, file.Close(), os.Chtimes(path, longAgo, longAgo)); err != nil {
		return "", false, err
	}
	// The path reaches the command line through the environment, so it needs no quoting.
	program, argument := "vi", `"$LAKESQL_EDITED"`
	if runtime.GOOS == "windows" {
		program, argument = "notepad", `"%LAKESQL_EDITED%"`
	}
	editor := systemCommand(ctx, cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"), program)+" "+argument)
	editor.Env = append(os.Environ(), "LAKESQL_EDITED="+path)
	editor.Stdin, editor.Stdout, editor.Stderr = keyboard, screen.Writer, screen.Writer
	defer saveTerminal(keyboard)()
	if err := editor.Run(); err != nil {
		return "", false, err
	}
	info, statErr := os.Stat(path)
	content, err := os.ReadFile(path)
	if err = cmp.Or(statErr, err); err != nil {
		return "", false, err
	}
	return string(content), !info.ModTime().Equal(longAgo), nil
}

var longAgo = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)
