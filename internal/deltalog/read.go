package deltalog

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"path"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/delta/action"
	"github.com/lakesql/lakesql/internal/deltalog/internal/checkpoint"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/parallel"
	"github.com/lakesql/lakesql/internal/storage"
)

// unreadable explains a failure of storage.
func unreadable(location string, cause error) error {
	return fault.New("DELTA_LOG_UNREADABLE", "cannot read %s", location).WithCause(cause).
		WithNext("check that it exists and may be read, then run the statement again")
}

func damagedCommit(location string, cause error) error {
	return fault.New("DELTA_LOG_FILE_DAMAGED", "the commit %s is truncated or damaged", location).WithCause(cause).
		WithNext("put the file back from a backup; the versions before it can still be read with VERSION AS OF")
}

func damagedCheckpoint(location string, cause error) error {
	return fault.New("DELTA_LOG_FILE_DAMAGED", "the checkpoint file %s is truncated or damaged", location).WithCause(cause).
		WithNext("put the file back from a backup; if the commits before it survive, moving the checkpoint out of %s also repairs the table", Directory)
}

// ahead is how many of the log's small files are read at once.
func (l *Log) ahead() int { return storage.Fetchers(l.root, 4*runtime.GOMAXPROCS(0)) }

// readCommit returns a commit dated by its file.
func (l *Log) readCommit(ctx context.Context, file commitFile) (Commit, error) {
	location := l.locate(file.Name)
	data, err := l.store.ReadAll(ctx, location)
	if err != nil {
		return Commit{}, unreadable(location, err)
	}
	actions, err := action.Parse(data)
	if err != nil {
		return Commit{}, damagedCommit(location, err)
	}
	if info := actions.CommitInfo; info != nil && info.Following != nil && int64(actions.Count()) < *info.Following {
		return Commit{}, damagedCommit(location, fmt.Errorf("it holds %d of the %d actions that were written", actions.Count(), *info.Following))
	}
	return Commit{Version: file.version, Time: time.UnixMilli(file.millis).UTC(), Actions: actions}, nil
}

// readCheckpoint returns a checkpoint's actions, sidecars included, in pieces.
func (l *Log) readCheckpoint(ctx context.Context, files checkpointFiles, scope checkpoint.Scope) ([]action.Set, error) {
	var names []string
	for _, part := range files.parts {
		names = append(names, part.Name)
	}
	sets, err := l.readCheckpointFiles(ctx, names, scope)
	if err != nil {
		return nil, err
	}
	sidecars, err := checkCheckpoint(files, sets)
	if err != nil {
		return nil, damagedCheckpoint(l.locate(names[0]), err)
	}
	if scope == checkpoint.WithoutFiles {
		return sets, nil
	}
	more, err := l.readCheckpointFiles(ctx, sidecars, scope)
	return append(sets, more...), err
}

// checkCheckpoint finds what a checkpoint lacks, or else the names of its sidecars.
func checkCheckpoint(files checkpointFiles, sets []action.Set) (sidecars []string, err error) {
	switch {
	case !slices.ContainsFunc(sets, func(s action.Set) bool { return s.Protocol != nil }):
		return nil, errors.New("it holds no protocol action")
	case !slices.ContainsFunc(sets, func(s action.Set) bool { return s.Metadata != nil }):
		return nil, errors.New("it holds no metaData action")
	case files.v2 && !slices.ContainsFunc(sets, func(s action.Set) bool { return s.CheckpointMetadata != nil }):
		return nil, errors.New("it holds no checkpointMetadata action")
	}
	for _, set := range sets {
		if marker := set.CheckpointMetadata; marker != nil && marker.Version != files.version {
			return nil, fmt.Errorf("it holds version %d", marker.Version)
		}
	}
	return sidecarNames(sets)
}

// sidecarNames are relative to the log's directory.
func sidecarNames(sets []action.Set) (sidecars []string, err error) {
	for _, set := range sets {
		for _, sidecar := range set.Sidecars {
			// However its path is spelled, a sidecar lies in the table's own directory for them.
			decoded, err := url.PathUnescape(sidecar.Path)
			if err != nil {
				return nil, err
			}
			sidecars = append(sidecars, storage.Join(sidecarDirectory, path.Base(decoded)))
		}
	}
	return sidecars, nil
}

func (l *Log) readCheckpointFiles(ctx context.Context, names []string, scope checkpoint.Scope) ([]action.Set, error) {
	read := func(ctx context.Context, name string) ([]action.Set, error) {
		return l.readCheckpointFile(ctx, l.locate(name), scope)
	}
	var all []action.Set
	for sets, err := range parallel.Ahead(ctx, 4*runtime.GOMAXPROCS(0), names, read) {
		if err != nil {
			return nil, err
		}
		all = append(all, sets...)
	}
	return all, nil
}

// readCheckpointFile takes the file whole, so that a failure of storage is
// never reported as damage. Its actions far outweigh its bytes anyway.
func (l *Log) readCheckpointFile(ctx context.Context, location string, scope checkpoint.Scope) ([]action.Set, error) {
	data, err := l.store.ReadAll(ctx, location)
	if err != nil {
		return nil, unreadable(location, err)
	}
	sets := make([]action.Set, 1)
	if strings.HasSuffix(location, ".json") {
		sets[0], err = action.Parse(data)
	} else {
		sets, err = checkpoint.Decode(ctx, location, data, scope)
	}
	if err != nil {
		return nil, damagedCheckpoint(location, err)
	}
	return sets, nil
}
