package storage

import (
	"fmt"
	"io/fs"
	"regexp"
	"runtime"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/lakesql/lakesql/internal/fault"
)

// Fold returns what is the same for all spellings that some disk takes for one
// name. Those of macOS and Windows ignore letter case, and macOS's Unicode form too.
func Fold(name string) string { return strings.ToLower(strings.ToUpper(norm.NFC.String(name))) }

// pathRules relates locations to an operating system's paths. On Windows, C:\lake
// is the location /C:/lake, as in a file: URL, so every local location starts with a slash.
type pathRules struct{ windows bool }

var system = pathRules{windows: runtime.GOOS == "windows"}

var (
	drivePrefix = regexp.MustCompile(`^/[A-Za-z]:(/|$)`)
	// Windows refuses these in a name, or would open another file: it drops a last dot
	// or space, and reads a colon as a stream and a backslash as a separator.
	unfitForWindows = regexp.MustCompile(`[\x00-\x1f<>:"\\|?*]|[. ]$`)
	windowsDevice   = regexp.MustCompile(`^(?i:con|prn|aux|nul|com[1-9]|lpt[1-9])$`)
)

// path returns the system's path for a location. One that no file here can have counts as missing.
func (r pathRules) path(location string) (string, error) {
	if !r.windows {
		return location, nil
	}
	root := drivePrefix.FindString(location)
	names := location[len(root):]
	for name := range strings.SplitSeq(names, "/") {
		if unfitForWindows.MatchString(name) || windowsDevice.MatchString(name) {
			return "", pathError("open", location, fmt.Errorf("%w: Windows allows no name %q", fs.ErrNotExist, name))
		}
	}
	if root != "" {
		names = root[1:3] + "/" + names
	}
	return strings.ReplaceAll(names, "/", `\`), nil
}

// newPath is path for a file that is about to be made.
func (r pathRules) newPath(location string) (string, error) {
	path, err := r.path(location)
	if err != nil {
		return "", fault.New("INVALID_LOCATION", "Windows cannot hold a file at %s", location).
			WithNext(`choose names without <>:"\|?* or a last dot or space, and not a device's, such as NUL`)
	}
	return path, nil
}

// typed returns the system's path for what a user gave, which may be a location.
func (r pathRules) typed(given string) string {
	if root := drivePrefix.FindString(given); r.windows && root != "" {
		return root[1:3] + "/" + given[len(root):]
	}
	return given
}

// location returns the location of an absolute, clean path.
func (r pathRules) location(path string) (string, error) {
	if !r.windows {
		return path, nil
	}
	location := "/" + strings.ReplaceAll(strings.TrimPrefix(path, `\\?\`), `\`, "/")
	if !drivePrefix.MatchString(location) {
		return "", fault.New("UNSUPPORTED_STORAGE", "%s is not on a drive with a letter", path).
			WithNext(`map the share to one, as with net use Z: \\server\share`)
	}
	return strings.ToUpper(location[:2]) + strings.TrimSuffix(location[2:], "/"), nil
}

// isRoot reports whether a location is the top of a file system.
func (r pathRules) isRoot(location string) bool {
	return Parent(location) == location || r.windows && drivePrefix.FindString(location) == location
}

// FitName percent-encodes what this system cannot hold in the name of a partition's directory.
func FitName(name string) string { return system.fitName(name) }

func (r pathRules) fitName(name string) string {
	if !r.windows {
		return name
	}
	return unfitForWindows.ReplaceAllStringFunc(name, func(unfit string) string { return fmt.Sprintf("%%%02X", unfit) })
}
