package main

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/shell"
)

// input is the value of one -c or -f.
type input struct {
	isFile bool
	value  string
}

var standardInput = input{isFile: true, value: "-"}

// readScripts reads every input, or standard input if there is none.
func readScripts(inputs []input, stdin io.Reader) ([]shell.Script, error) {
	if len(inputs) == 0 {
		inputs = []input{standardInput}
	}
	scripts, commands := make([]shell.Script, len(inputs)), 0
	for i, in := range inputs {
		var err error
		switch {
		case in == standardInput:
			scripts[i], err = shell.ReadScript("<stdin>", stdin)
		case in.isFile:
			scripts[i], err = readFile(in.value)
		default:
			scripts[i] = shell.Script{Name: "<command>", Text: []byte(in.value)}
			if commands++; commands > 1 {
				scripts[i].Name = fmt.Sprintf("<command %d>", commands)
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return scripts, nil
}

func readFile(path string) (shell.Script, error) {
	file, err := os.Open(path)
	if err != nil && looksLikeSQL(path) {
		return shell.Script{}, usageError("-f takes the name of a file, and this looks like SQL").WithNext("pass SQL with -c")
	} else if err != nil {
		return shell.Script{}, shell.Unreadable(path, err)
	}
	defer func() { _ = file.Close() }() // only read
	return shell.ReadScript(path, file)
}

// readFleet reads the file of --vars, which may be a pipe.
func readFleet(path string, stdin io.Reader) (*shell.Script, error) {
	failure := fault.New("INVALID_VARS_FILE", "%s cannot be read", path).WithKind(fault.Usage).WithState("nothing ran").
		WithNext("give --vars a CSV file; one variable is set with --var name=value")
	from, name := stdin, "<stdin>"
	if path != "-" {
		file, err := os.Open(path)
		if err != nil && strings.Contains(path, "=") {
			return nil, usageError("--vars takes a CSV file").WithNext("did you mean --var name=value?") // which may be a secret
		} else if err != nil {
			return nil, failure.WithCause(err)
		}
		defer func() { _ = file.Close() }() // only read
		from, name = file, path
	}
	content, err := shell.ReadScript(name, from)
	if err != nil {
		return nil, failure.WithCause(fault.From(err).Cause)
	}
	return &content, nil
}

// looksLikeSQL reports whether text has several words and opens with a keyword.
func looksLikeSQL(text string) bool {
	words := strings.Fields(text)
	return len(words) > 1 && isKeyword(words[0]) && !strings.HasSuffix(text, ".sql")
}
