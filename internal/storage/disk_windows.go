package storage

import (
	"errors"
	"os"

	"golang.org/x/sys/windows"
)

// lacksHardLinks knows the answer of FAT and exFAT.
func lacksHardLinks(err error) bool {
	return errors.Is(err, errors.ErrUnsupported) || errors.Is(err, windows.ERROR_INVALID_FUNCTION)
}

// openDirectoryToSync asks for the right to write, without which a flush is denied.
func openDirectoryToSync(path string) (*os.File, error) {
	return openShared(path, windows.FILE_APPEND_DATA)
}

// lacksDirectorySync spots the shares that have no such call, and directories such
// as C:\ that a user may not open for it.
func lacksDirectorySync(err error) bool {
	return errors.Is(err, errors.ErrUnsupported) || errors.Is(err, windows.ERROR_INVALID_FUNCTION) || errors.Is(err, windows.ERROR_ACCESS_DENIED)
}

// openShared opens a file or directory without keeping anyone from using or deleting it.
func openShared(path string, access uint32) (*os.File, error) {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return nil, pathError("open", path, err)
	}
	const sharing = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	handle, err := windows.CreateFile(name, access, sharing, nil, windows.OPEN_EXISTING, windows.FILE_FLAG_BACKUP_SEMANTICS, 0)
	if err != nil {
		return nil, pathError("open", path, err)
	}
	return os.NewFile(uintptr(handle), path), nil
}
