// Command release builds lakesql's archives and their checksums. It runs at the
// top of the module, and needs nothing but Go.
package main

import (
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/version"
)

const checksumFile = "SHA256SUMS"

// platform is GOOS/GOARCH.
type platform string

var supported = []platform{"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64", "windows/arm64"}

func (p platform) parts() (system, architecture string) {
	system, architecture, _ = strings.Cut(string(p), "/")
	return system, architecture
}

func (p platform) isWindows() bool { return strings.HasPrefix(string(p), "windows/") }

func (p platform) binaryName() string {
	if p.isWindows() {
		return "lakesql.exe"
	}
	return "lakesql"
}

// folder names an archive, and the one directory in it.
func (p platform) folder() string {
	return "lakesql-" + version.Number + "-" + strings.ReplaceAll(string(p), "/", "-")
}

func main() {
	log.SetFlags(0)
	out := flag.String("out", "dist", "the `directory` for the archives")
	names := flag.String("platforms", "", "a `list` such as 'linux/amd64 darwin/arm64' (default all)")
	tag := flag.String("tag", "", "the `tag` being released, which must match the source's version")
	flag.Parse()
	platforms, err := choose(*names)
	switch {
	case err != nil:
	case flag.NArg() > 0:
		err = errors.New("it takes flags only; put a list of platforms in quotes")
	case *tag != "" && *tag != "v"+version.Number:
		err = fmt.Errorf("the tag is %s, but internal/version says %s", *tag, version.Number)
	default:
		err = release(*out, platforms)
	}
	if err != nil {
		log.Fatal("release: ", err)
	}
}

func choose(names string) (chosen []platform, err error) {
	for name := range strings.FieldsSeq(strings.ReplaceAll(names, ",", " ")) {
		if !slices.Contains(supported, platform(name)) {
			return nil, fmt.Errorf("there is no platform %q; choose among %v", name, supported)
		}
		chosen = append(chosen, platform(name))
	}
	return slices.DeleteFunc(slices.Clone(supported), func(p platform) bool { return len(chosen) > 0 && !slices.Contains(chosen, p) }), nil
}

func release(out string, platforms []platform) (err error) {
	scratch, err := os.MkdirTemp("", "lakesql-release-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	builder, err := newBuilder(scratch)
	if err != nil {
		return err
	}
	common, err := commonFiles(builder)
	if err != nil {
		return err
	}
	if err := clearEarlier(out); err != nil {
		return err
	}
	var sums strings.Builder
	for _, target := range platforms {
		own, err := platformFiles(builder, target)
		if err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
		name, archive, err := pack(target, slices.Concat(common, own))
		if err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
		if err := os.WriteFile(filepath.Join(out, name), archive, 0o666); err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive), name)
		log.Printf("%s, %d MiB", filepath.Join(out, name), len(archive)>>20)
	}
	// The checksums come last, so that an unfinished release has none.
	return os.WriteFile(filepath.Join(out, checksumFile), []byte(sums.String()), 0o666)
}

// clearEarlier removes an earlier run's output, which might be published with this one's.
func clearEarlier(out string) error {
	if err := os.MkdirAll(out, 0o777); err != nil {
		return err
	}
	entries, err := os.ReadDir(out)
	for _, entry := range entries {
		name := entry.Name()
		isArchive := strings.HasPrefix(name, "lakesql-") && (strings.HasSuffix(name, ".tar.gz") || strings.HasSuffix(name, ".zip"))
		if isArchive || name == checksumFile {
			err = errors.Join(err, os.Remove(filepath.Join(out, name)))
		}
	}
	return err
}
