package storage

import (
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/lakesql/lakesql/internal/fault"
)

var schemePrefix = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.-]+:/`)

// Resolve turns a path, a file: URL or an object store's address that a user gave
// into a location. A relative path starts from the working directory.
func Resolve(given string) (string, error) {
	if given == "" || strings.ContainsRune(given, 0) {
		return "", fault.New("INVALID_LOCATION", "%q is not a path", given).
			WithNext("give the directory of a table, such as ./orders")
	}
	if scheme, _, _ := strings.Cut(given, ":"); schemePrefix.MatchString(given) {
		if !strings.EqualFold(scheme, "file") {
			return resolveRemote(given)
		}
		local, err := fileURLPath(given)
		if err != nil {
			return "", err
		}
		given = local
	}
	absolute, err := filepath.Abs(system.typed(given))
	if err != nil {
		return "", fault.New("INVALID_LOCATION", "cannot resolve the path %q", given).WithCause(err)
	}
	return system.location(absolute)
}

func fileURLPath(given string) (string, error) {
	parsed, err := url.Parse(given)
	if err != nil || (parsed.Host != "" && parsed.Host != "localhost") || strings.ContainsAny(given, "?#") ||
		parsed.Path == "" || strings.ContainsRune(parsed.Path, 0) {
		return "", fault.New("INVALID_LOCATION", "the file: URL does not name a local path").
			WithNext("write file:///absolute/path with special characters percent-encoded, or just the path")
	}
	return parsed.Path, nil
}

// Join appends slash-separated names to a location.
func Join(location string, names ...string) string {
	for _, name := range names {
		location = strings.TrimSuffix(location, "/") + "/" + name
	}
	return location
}

// Parent returns the directory that holds a location.
func Parent(location string) string {
	if bucket, key := SplitRemote(location); bucket != "" {
		return strings.TrimSuffix(bucket+path.Dir("/"+key), "/")
	}
	return path.Dir(location)
}

// Base returns the last element of a location.
func Base(location string) string { return path.Base(location) }

// Relative returns location's path below root, or false if it is not below it.
func Relative(root, location string) (string, bool) {
	rest, ok := strings.CutPrefix(location, strings.TrimSuffix(root, "/"))
	if !ok || len(rest) < 2 || rest[0] != '/' {
		return "", false
	}
	return rest[1:], true
}
