// Package uri turns the URIs in a Delta log into storage locations and back.
// A URI is percent-decoded exactly once, so a directory whose own name holds
// escapes keeps them.
package uri

import (
	"fmt"
	"net/url"
	"path"
	"regexp"
	"strings"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
)

var absolute = regexp.MustCompile(`(?s)^([A-Za-z][A-Za-z0-9+.-]*):(?://([^/]*))?(/.*)$`)

// Resolve returns the location that a URI in the log of the table at root names.
func Resolve(root, reference string) (string, error) {
	if isPlain(reference) {
		return storage.Join(root, reference), nil
	}
	return decode(root, reference)
}

func decode(root, reference string) (string, error) {
	origin, encoded := split(reference)
	name, err := url.PathUnescape(encoded)
	if err != nil || name == "" || strings.ContainsRune(name, 0) {
		return "", fault.New("DELTA_INVALID_FILE_PATH", "the log of %s names a file by %q, which is not a valid URI", root, encoded).
			WithCause(err).WithNext("repair the log with the engine that wrote it")
	}
	if encoded[0] != '/' {
		origin, name = splitRoot(root, name)
	} else if origin != "" {
		// s3a://, wasbs:// and the like name the files that a listing finds under our own spelling.
		if bucket, err := storage.Resolve(origin); err == nil {
			origin = bucket
		}
	}
	return origin + path.Clean(name), nil
}

// isPlain spots the relative path that needs no decoding or cleaning. Nearly all
// are, and a log may hold millions.
func isPlain(reference string) bool {
	previous := byte('/')
	for _, c := range []byte(reference) {
		if c == '%' || c == ':' || c == 0 || previous == '/' && (c == '/' || c == '.') {
			return false
		}
		previous = c
	}
	return previous != '/'
}

// split separates a URI's scheme and authority, which are empty for a local
// or relative one, from its path.
func split(reference string) (origin, encoded string) {
	if !strings.Contains(reference, ":/") {
		return "", reference
	}
	match := absolute.FindStringSubmatch(reference)
	if match == nil {
		return "", reference
	}
	if scheme := strings.ToLower(match[1]); scheme != "file" {
		return scheme + "://" + match[2], match[3]
	}
	// Like Hadoop's local file system, ignore the host of a file: URI.
	return "", match[3]
}

func splitRoot(root, relative string) (origin, name string) {
	origin, directory := split(storage.Join(root, ""))
	return origin, directory + relative
}

// Of returns the URI by which the log of the table at root names a location:
// a relative one if the location is below root.
func Of(root, location string) string {
	if relative, ok := storage.Relative(root, location); ok {
		return escape(relative)
	}
	origin, name := split(location)
	if origin == "" {
		origin = "file://"
	}
	return origin + escape(name)
}

// escape leaves alone the punctuation that Spark does, but for the colon, which
// could make a relative path look like a scheme.
func escape(name string) string {
	var escaped strings.Builder
	for _, c := range []byte(name) {
		if 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || strings.IndexByte("/=-_.~!*'()@&+$,;", c) >= 0 {
			escaped.WriteByte(c)
		} else {
			fmt.Fprintf(&escaped, "%%%02X", c)
		}
	}
	return escaped.String()
}
