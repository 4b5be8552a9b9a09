package storage

import (
	"os"
	"path/filepath"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// realPath also spells directories as the disk does, which ignores case and Unicode form.
func realPath(path string) (string, error) {
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		return "", err
	}
	if stored, ok := storedSpelling(resolved); ok {
		return stored, nil
	}
	if stored, ok := storedSpelling(filepath.Dir(resolved)); ok {
		return filepath.Join(stored, filepath.Base(resolved)), nil
	}
	return resolved, nil
}

func storedSpelling(directory string) (string, bool) {
	handle, err := os.OpenFile(directory, os.O_RDONLY|unix.O_DIRECTORY, 0)
	if err != nil {
		return "", false
	}
	defer closeReadOnly(handle)
	// The call takes the buffer's address as a number, so the buffer must not move.
	var pinner runtime.Pinner
	defer pinner.Unpin()
	buffer := new([unix.PathMax]byte)
	pinner.Pin(buffer)
	_, err = unix.FcntlInt(handle.Fd(), unix.F_GETPATH, int(uintptr(unsafe.Pointer(buffer))))
	stored := unix.ByteSliceToString(buffer[:])
	return stored, err == nil && Fold(stored) == Fold(directory)
}
