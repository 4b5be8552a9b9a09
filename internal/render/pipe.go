package render

import (
	"errors"
	"io"
	"runtime"
	"syscall"
)

// Windows reports a closed pipe as ERROR_BROKEN_PIPE or ERROR_NO_DATA.
const windowsBrokenPipe, windowsNoData = syscall.Errno(109), syscall.Errno(232)

func isClosedPipe(err error) bool {
	if runtime.GOOS == "windows" && (errors.Is(err, windowsBrokenPipe) || errors.Is(err, windowsNoData)) {
		return true
	}
	return errors.Is(err, syscall.EPIPE) || errors.Is(err, io.ErrClosedPipe)
}
