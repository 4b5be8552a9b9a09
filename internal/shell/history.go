package shell

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

const historyLimit = 1000

// HistoryPath returns where the REPL keeps its history, or "" if the user has no home.
func HistoryPath() string {
	state := os.Getenv("XDG_STATE_HOME")
	if !filepath.IsAbs(state) && runtime.GOOS == "windows" {
		state = os.Getenv("LocalAppData")
	}
	if !filepath.IsAbs(state) {
		home, err := os.UserHomeDir()
		if err != nil {
			return ""
		}
		state = filepath.Join(home, ".local", "state")
	}
	return filepath.Join(state, "lakesql", "history")
}

// history is a file of one entry a line that only its owner can read.
type history struct {
	// path is empty if there is no file.
	path     string
	readOnly bool
	last     string
}

// load returns the latest entries, and trims a file that has grown long.
func (h *history) load() ([]string, error) {
	if h.path == "" {
		return nil, nil
	}
	data, err := os.ReadFile(h.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	all := strings.FieldsFunc(string(data), func(r rune) bool { return r == '\n' })
	entries := all[max(0, len(all)-historyLimit):]
	if len(entries) > 0 {
		h.last = entries[len(entries)-1]
	}
	if len(all) > 2*historyLimit && !h.readOnly {
		err = os.WriteFile(h.path, []byte(strings.Join(entries, "\n")+"\n"), 0o600)
	}
	return entries, err
}

// add appends an entry unless it repeats the last. After one error it stops writing.
func (h *history) add(entry string) (err error) {
	if h.path == "" || h.readOnly || entry == h.last {
		return nil
	}
	defer func() { h.last, h.readOnly = entry, err != nil }()
	if err := os.MkdirAll(filepath.Dir(h.path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(h.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(entry + "\n")
	return errors.Join(err, file.Close())
}
