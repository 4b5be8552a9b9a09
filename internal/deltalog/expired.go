package deltalog

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/delta/interval"
	"github.com/lakesql/lakesql/internal/deltalog/internal/checkpoint"
	"github.com/lakesql/lakesql/internal/parallel"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

// The kinds of file that a clean-up deletes. It leaves alone any other.
const (
	commitKind     = "commit"
	checkpointKind = "checkpoint"
	checksumKind   = "checksum"
	compactionKind = "compaction"
	stagedKind     = "staged commit"
	sidecarKind    = "sidecar"
	temporaryKind  = "temporary file"

	stagedDirectory = "_staged_commits"
)

var (
	compactionSuffix = regexp.MustCompile(`^\.\d{20}\.compacted\.json$`)
	// temporaryName matches what a killed writer leaves of a file that it was about to publish.
	temporaryName = regexp.MustCompile(`^\..+\.[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\.tmp$`)
)

// subject returns the file that one of Hadoop's hidden checksums is for, and
// any other name as it is.
func subject(name string) string {
	if inner, ok := strings.CutSuffix(name, checksumSuffix); ok && strings.HasPrefix(inner, ".") {
		return inner[1:]
	}
	return name
}

// classify gives the kind "" to a name that is not of a numbered log file.
func classify(name string) (version int64, kind string) {
	version, ok := versionOf(name)
	if !ok {
		return 0, ""
	}
	switch suffix := name[versionDigits:]; {
	case suffix == ".json":
		kind = commitKind
	case suffix == checksumSuffix:
		kind = checksumKind
	case checkpointSuffix.MatchString(suffix):
		kind = checkpointKind
	case compactionSuffix.MatchString(suffix):
		kind = compactionKind
	}
	return version, kind
}

func (c *cleanup) expire(directory string, entry storage.Entry, kind string) {
	if subject(entry.Name) != entry.Name {
		kind = checksumKind
	}
	location := c.log.locate(directory, entry.Name)
	if storage.IsRemote(location) && c.abandoned(entry) {
		if c.unordered == nil {
			c.unordered = map[string]bool{}
		}
		c.unordered[location] = true
	}
	c.expired = append(c.expired, table.LogFile{Location: location, Size: entry.Size, Kind: kind})
}

// abandoned reports whether a file is too old for a writer to be about to use it.
func (c *cleanup) abandoned(entry storage.Entry) bool {
	return entry.Kind == storage.File && entry.Modified.Before(c.log.now().Truncate(interval.Day).Add(-interval.Day))
}

// addExpired lists all that goes but sidecars.
func (c *cleanup) addExpired(ctx context.Context) error {
	type numbered struct {
		storage.Entry
		kind string
		// turn is the version in whose place the file goes.
		turn int64
	}
	var going []numbered
	for _, entry := range c.files.entries {
		version, kind := classify(subject(entry.Name))
		if kind == "" || entry.Kind == storage.Directory || version > c.keepFrom || version == c.keepFrom && kind != compactionKind {
			continue
		}
		// A protected checkpoint outlasts the commits, unless it stands in for its own.
		if kind == checkpointKind && version < c.policy.protectedBefore && len(c.files.between(version, version)) > 0 {
			version = c.keepFrom
		}
		going = append(going, numbered{entry, kind, version})
	}
	// Within a version, the order of names puts the commit after its checksums and checkpoints.
	slices.SortStableFunc(going, func(a, b numbered) int { return cmp.Compare(a.turn, b.turn) })
	for _, file := range going {
		c.expire("", file.Entry, file.kind)
	}
	staged, err := c.listDirectory(ctx, stagedDirectory)
	for _, entry := range staged {
		name := subject(entry.Name)
		if version, ok := versionOf(name); ok && version <= c.keepFrom && entry.Kind == storage.File && strings.HasSuffix(name, ".json") {
			c.expire(stagedDirectory, entry, stagedKind)
		}
	}
	for _, entry := range c.files.entries {
		if temporaryName.MatchString(entry.Name) && c.abandoned(entry) {
			c.expire("", entry, temporaryKind)
		}
	}
	return err
}

// listDirectory lists a directory in the log's, unless it is absent or a link.
func (c *cleanup) listDirectory(ctx context.Context, name string) ([]storage.Entry, error) {
	if !slices.ContainsFunc(c.files.entries, func(e storage.Entry) bool { return e.Name == name && e.Kind == storage.Directory }) {
		return nil, nil
	}
	entries, err := c.log.store.List(ctx, c.log.locate(name))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, unreadable(c.log.locate(name), err)
	}
	return entries, nil
}

// addSidecars lists the old sidecars that no remaining checkpoint names.
func (c *cleanup) addSidecars(ctx context.Context) error {
	if !c.policy.enabled {
		return nil
	}
	entries, err := c.listDirectory(ctx, sidecarDirectory)
	if entries = slices.DeleteFunc(entries, func(e storage.Entry) bool { return !c.abandoned(e) }); len(entries) == 0 {
		return err
	}
	used, err := c.usedSidecars(ctx)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		switch name := subject(entry.Name); {
		case used[storage.Join(sidecarDirectory, name)]:
		case strings.HasSuffix(name, ".parquet"):
			c.expire(sidecarDirectory, entry, sidecarKind)
		case temporaryName.MatchString(name):
			c.expire(sidecarDirectory, entry, temporaryKind)
		}
	}
	return nil
}

// usedSidecars reads every checkpoint that stays. A version may have several,
// and another engine may prefer another of them.
func (c *cleanup) usedSidecars(ctx context.Context) (map[string]bool, error) {
	var staying []string
	for _, entry := range c.files.entries {
		if version, kind := classify(entry.Name); kind == checkpointKind && version >= c.keepFrom {
			staying = append(staying, c.log.locate(entry.Name))
		}
	}
	read := func(ctx context.Context, location string) ([]string, error) {
		sets, err := c.log.readCheckpointFile(ctx, location, checkpoint.WithoutFiles)
		if err != nil {
			return nil, err
		}
		names, err := sidecarNames(sets)
		if err != nil {
			return nil, damagedCheckpoint(location, err)
		}
		return names, nil
	}
	used := map[string]bool{}
	for names, err := range parallel.Ahead(ctx, c.log.ahead(), staying, read) {
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			used[name] = true
		}
	}
	return used, nil
}
