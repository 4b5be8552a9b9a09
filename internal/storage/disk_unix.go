//go:build !windows

package storage

import (
	"errors"
	"os"
	"syscall"
)

func lacksHardLinks(err error) bool {
	return errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.EPERM)
}

func openDirectoryToSync(path string) (*os.File, error) { return os.Open(path) }

// lacksDirectorySync spots the network mounts that have no such call.
func lacksDirectorySync(err error) bool {
	return errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.EINVAL)
}
