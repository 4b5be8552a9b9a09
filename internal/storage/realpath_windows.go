package storage

import (
	"path/filepath"
	"strings"

	"golang.org/x/sys/windows"
)

// realPath asks Windows, since filepath.EvalSymlinks does not see through junctions.
func realPath(path string) (string, error) {
	final, err := finalPath(path)
	drive := filepath.VolumeName(path)
	if err != nil || drive == "" || !strings.HasPrefix(final, `\\?\UNC\`) {
		return final, err
	}
	// A mapped drive keeps its letter.
	share, err := finalPath(drive + `\`)
	if rest, ok := strings.CutPrefix(final+`\`, strings.TrimSuffix(share, `\`)+`\`); ok && err == nil {
		return filepath.Clean(drive + `\` + rest), nil
	}
	return final, err
}

func finalPath(path string) (string, error) {
	file, err := openShared(path, 0)
	if err != nil {
		return "", err
	}
	defer closeReadOnly(file)
	for size := uint32(windows.MAX_PATH); ; {
		buffer := make([]uint16, size)
		needed, err := windows.GetFinalPathNameByHandle(windows.Handle(file.Fd()), &buffer[0], size, 0)
		if err != nil || needed < size {
			return windows.UTF16ToString(buffer), pathError("resolve", path, err)
		}
		size = needed + 1
	}
}
