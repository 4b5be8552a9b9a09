package deltalog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strconv"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

const versionDigits = 20

func commitName(version int64) string { return fmt.Sprintf("%0*d.json", versionDigits, version) }

var checkpointSuffix = regexp.MustCompile(`^\.checkpoint\.(?:parquet|(\d{10})\.(\d{10})\.parquet|([^.]+)\.(?:json|parquet))$`)

// listing is the log's directory at one moment, or the newest part of it.
type listing struct {
	// commits and checkpoints ascend. There is one complete checkpoint per version.
	commits     []commitFile
	checkpoints []checkpointFiles
	// checksums are the versions that have a checksum file, ascending.
	checksums []int64
	// entries is all that the directory holds.
	entries []storage.Entry
}

type commitFile struct {
	storage.Entry
	version int64
	// millis is the modification time, raised to exceed that of the commit before.
	millis int64
}

type checkpointFiles struct {
	version int64
	parts   []storage.Entry
	// v2 says that the name promises a V2 checkpoint.
	v2 bool
}

// list returns a listing that is not empty.
func (l *Log) list(ctx context.Context) (*listing, error) {
	files, err := l.listOnce(ctx, 0)
	if err == nil && !files.unbroken() {
		// A directory that is read while writers add to it can show a commit but
		// not the one before. Up to the newest seen, a second look is exact.
		seen := files.latest()
		if files, err = l.listOnce(ctx, 0); err == nil {
			files = files.through(seen)
		}
	}
	if err != nil {
		return nil, err
	}
	if files.latest() < 0 {
		return nil, fault.New(missingTable, "%s is not a Delta table: it has no commit in %s", l.root, Directory).
			WithNext("check the name or path; a table's directory is the one that holds %s", Directory)
	}
	return files, nil
}

// listOnce leaves out the versions before first.
func (l *Log) listOnce(ctx context.Context, first int64) (*listing, error) {
	var entries []storage.Entry
	var err error
	if first > 0 {
		entries, err = l.store.ListFrom(ctx, l.locate(), commitName(first)[:versionDigits])
	} else {
		entries, err = l.store.List(ctx, l.locate())
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, unreadable(l.locate(), err)
	}
	files := &listing{entries: entries}
	multipart := map[partedCheckpoint][]storage.Entry{}
	for _, entry := range entries {
		version, ok := versionOf(entry.Name)
		if !ok {
			continue
		}
		if entry.Kind == storage.Link {
			location := l.locate(entry.Name)
			if entry, err = l.store.Stat(ctx, location); err != nil {
				return nil, unreadable(location, err)
			}
		}
		files.add(version, entry, multipart)
	}
	return files, nil
}

// versionOf returns the version that a log file's name starts with.
func versionOf(name string) (int64, bool) {
	if len(name) <= versionDigits {
		return 0, false
	}
	version, err := strconv.ParseUint(name[:versionDigits], 10, 63)
	return int64(version), err == nil
}

type partedCheckpoint struct{ version, parts int64 }

// add takes entries in order of name, which is the order of version.
func (f *listing) add(version int64, entry storage.Entry, multipart map[partedCheckpoint][]storage.Entry) {
	suffix := entry.Name[versionDigits:]
	if suffix == ".json" {
		millis := entry.Modified.UnixMilli()
		// A commit before a gap may be one that a slow writer left after a clean-up.
		if count := len(f.commits); count > 0 && f.commits[count-1].version == version-1 {
			millis = max(millis, f.commits[count-1].millis+1)
		}
		f.commits = append(f.commits, commitFile{entry, version, millis})
		return
	}
	if suffix == checksumSuffix {
		f.checksums = append(f.checksums, version)
		return
	}
	match := checkpointSuffix.FindStringSubmatch(suffix)
	if match == nil {
		return
	}
	found := checkpointFiles{version: version, parts: []storage.Entry{entry}, v2: match[3] != ""}
	if match[1] != "" {
		// Ten digits always parse.
		part, _ := strconv.ParseInt(match[1], 10, 64)
		parts, _ := strconv.ParseInt(match[2], 10, 64)
		key := partedCheckpoint{version, parts}
		if part < 1 || part > parts {
			return
		}
		multipart[key] = append(multipart[key], entry)
		if found.parts = multipart[key]; int64(len(found.parts)) < parts {
			return
		}
	}
	if count := len(f.checkpoints); count > 0 && f.checkpoints[count-1].version == version {
		f.checkpoints = f.checkpoints[:count-1]
	}
	f.checkpoints = append(f.checkpoints, found)
}

// latest returns the newest version, or -1.
func (f *listing) latest() int64 {
	latest := int64(-1)
	if count := len(f.commits); count > 0 {
		latest = f.commits[count-1].version
	}
	return max(latest, f.newestCheckpoint().version)
}

// unbroken reports whether the latest version can be rebuilt and no commit is
// missing between the oldest and it.
func (f *listing) unbroken() bool {
	if len(f.commits) == 0 {
		return true
	}
	first := f.commits[0].version
	return f.latest()-first+1 == int64(len(f.commits)) && (first == 0 || len(f.checkpoints) > 0)
}

// through returns the listing without what follows a version.
func (f *listing) through(version int64) *listing {
	end, found := slices.BinarySearchFunc(f.checkpoints, version, func(c checkpointFiles, v int64) int { return cmp.Compare(c.version, v) })
	if found {
		end++
	}
	checksums, found := slices.BinarySearch(f.checksums, version)
	if found {
		checksums++
	}
	return &listing{commits: f.between(0, version), checkpoints: f.checkpoints[:end], checksums: f.checksums[:checksums], entries: f.entries}
}

// newestCheckpoint returns one of version -1 if there is none.
func (f *listing) newestCheckpoint() checkpointFiles {
	if count := len(f.checkpoints); count > 0 {
		return f.checkpoints[count-1]
	}
	return checkpointFiles{version: -1}
}

// between returns the surviving commits from first to last, both included.
func (f *listing) between(first, last int64) []commitFile {
	byVersion := func(c commitFile, version int64) int { return cmp.Compare(c.version, version) }
	start, _ := slices.BinarySearchFunc(f.commits, first, byVersion)
	end, found := slices.BinarySearchFunc(f.commits, last, byVersion)
	if found {
		end++
	}
	return f.commits[start:max(start, end)]
}

// firstMissing returns the first version from first to last that has no commit.
func (f *listing) firstMissing(first, last int64) (int64, bool) {
	expected := first
	for _, commit := range f.between(first, last) {
		if commit.version != expected {
			break
		}
		expected++
	}
	return expected, expected <= last
}

// anchor returns the file that proves a version: its commit, else its checkpoint.
func (f *listing) anchor(version int64) (storage.Entry, bool) {
	if commits := f.between(version, version); len(commits) > 0 {
		return commits[0].Entry, true
	}
	for _, checkpoint := range f.checkpoints {
		if checkpoint.version == version {
			return checkpoint.parts[0], true
		}
	}
	return storage.Entry{}, false
}

func (f *listing) reachable() []table.Versions {
	var starts []int64
	if len(f.between(0, 0)) > 0 {
		starts = append(starts, 0)
	}
	for _, checkpoint := range f.checkpoints {
		starts = append(starts, checkpoint.version)
	}
	var ranges []table.Versions
	for _, start := range starts {
		count := len(ranges)
		if count > 0 && start <= ranges[count-1].Last {
			continue
		}
		end, _ := f.firstMissing(start+1, f.latest())
		ranges = append(ranges, table.Versions{First: start, Last: end - 1})
	}
	return ranges
}
