package main

import (
	"os"

	"golang.org/x/sys/windows"
)

// prepareConsole has the console act on escape sequences, which by default it prints.
func prepareConsole() (restore func()) {
	before := map[windows.Handle]uint32{}
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		var mode uint32
		handle := windows.Handle(stream.Fd())
		if windows.GetConsoleMode(handle, &mode) != nil || mode&windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING != 0 {
			continue
		}
		if windows.SetConsoleMode(handle, mode|windows.ENABLE_PROCESSED_OUTPUT|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil {
			before[handle] = mode
		} else {
			_ = os.Setenv("TERM", "dumb") // fails only for a malformed name
		}
	}
	return func() {
		for handle, mode := range before {
			_ = windows.SetConsoleMode(handle, mode) // the console may have closed
		}
	}
}
