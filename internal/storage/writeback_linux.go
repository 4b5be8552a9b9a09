package storage

import (
	"os"

	"golang.org/x/sys/unix"
)

// startWriteback has the disk begin on a range while the rest is still being
// written, so that the final sync finds little left. It is only a hint.
func startWriteback(handle *os.File, offset, length int64) {
	_ = unix.SyncFileRange(int(handle.Fd()), offset, length, unix.SYNC_FILE_RANGE_WRITE)
}
