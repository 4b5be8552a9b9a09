package filesource

import (
	"context"
	"errors"
	"io/fs"
	"net/url"
	"path"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/parallel"
	"github.com/lakesql/lakesql/internal/storage"
)

// File is a file as it was when it was found.
type File struct {
	// Location is canonical, so one file has one.
	Location string
	Size     int64
	Modified time.Time
	// name is the last element of the path by which it was found.
	name string
	// partition holds the name=value directories between the given path and the file.
	partition []directoryValue
	// held is the content of a file that is in memory, and in no store.
	held *string
}

type directoryValue struct{ name, value string }

// Format returns the format that the file's name stands for, or "".
func (f File) Format() Format { return FormatOf(f.name) }

type finder struct {
	store storage.Store
	// patterns choose among a directory's files, by their paths below it.
	patterns []string
	files    []File
	seen     map[string]bool
	// listed holds the directories that were listed ahead.
	listed map[string][]storage.Entry
}

// Find lists the files of a path: a file, a directory at any depth, or a glob.
// A pattern, unless it is "", is a glob that paths below a directory must match.
// Names that start with a dot or an underscore are found only if spelled out.
func Find(ctx context.Context, store storage.Store, given, pattern string) ([]File, error) {
	location, err := storage.Resolve(given)
	if err != nil {
		return nil, err
	}
	f := &finder{store: store, seen: map[string]bool{}, listed: map[string][]storage.Entry{}}
	if pattern != "" {
		if f.patterns, err = alternatives(pattern); err != nil {
			return nil, err
		}
	}
	// What exists is no glob, whatever its name holds.
	root, glob := location, ""
	for strings.ContainsAny(root, "*?[{") {
		if _, err := store.Stat(ctx, root); !absent(err) {
			break
		}
		root, glob = storage.Parent(root), path.Join(storage.Base(root), glob)
	}
	if _, err := store.Stat(ctx, root); absent(err) {
		return nil, fault.New("PATH_NOT_FOUND", "%s does not exist", root).WithNext("check the path; a relative one starts from the working directory")
	}
	globs, err := alternatives(glob)
	for _, glob := range globs {
		if err == nil {
			err = f.visit(ctx, root, storage.Entry{Kind: storage.Link}, strings.FieldsFunc(glob, func(r rune) bool { return r == '/' }), "", nil)
		}
	}
	return f.files, err
}

func absent(err error) bool { return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) }

// alternatives checks a glob and multiplies out its {a,b} groups.
func alternatives(glob string) ([]string, error) {
	open := strings.LastIndexByte(glob, '{')
	choices, rest, closed := strings.Cut(glob[open+1:], "}")
	if _, err := path.Match(glob, ""); err != nil || open >= 0 && !closed {
		return nil, fault.New("INVALID_GLOB", "the pattern %q is not a glob", glob).WithNext("close each [ and {")
	}
	if open < 0 {
		return []string{strings.ReplaceAll(glob, "[!", "[^")}, nil
	}
	var all []string
	for choice := range strings.SplitSeq(choices, ",") {
		more, err := alternatives(glob[:open] + choice + rest)
		if err != nil {
			return nil, err
		}
		all = append(all, more...)
	}
	return all, nil
}

func matches(glob, name string) bool {
	matched, _ := path.Match(glob, name) // alternatives has checked the glob
	return matched
}

// visit adds what a location holds. Globs must match the next names down, and
// below is its path from where they ended. An entry that may be a link is looked up.
func (f *finder) visit(ctx context.Context, location string, entry storage.Entry, globs []string, below string, partition []directoryValue) (err error) {
	if entry.Kind == storage.Link {
		if entry, err = f.store.Stat(ctx, location); err != nil {
			return err
		}
	}
	canonical, err := f.store.Canonical(ctx, location)
	switch {
	case err != nil:
		return err
	case entry.Kind != storage.Directory && len(globs) > 0, len(globs) == 0 && f.seen[canonical]:
		return nil
	case entry.Kind == storage.Directory:
		f.seen[canonical] = f.seen[canonical] || len(globs) == 0
		return f.visitDirectory(ctx, location, globs, below, partition)
	case entry.Kind != storage.File:
		return fault.New("FAILED_READ_FILE", "%s is not a plain file", location).WithNext("save its content to a file first")
	}
	if below == "" {
		below = storage.Base(location)
	}
	if f.patterns == nil || slices.ContainsFunc(f.patterns, func(pattern string) bool { return matches(pattern, below) }) {
		f.seen[canonical] = true
		f.files = append(f.files, File{Location: canonical, Size: entry.Size, Modified: entry.Modified, name: storage.Base(location), partition: partition})
	}
	return nil
}

func (f *finder) visitDirectory(ctx context.Context, directory string, globs []string, below string, partition []directoryValue) error {
	entries, err := f.list(ctx, directory, globs)
	if err != nil {
		return err
	}
	if len(globs) > 0 && globs[0] == "**" && len(globs) > 1 {
		if err := f.visitDirectory(ctx, directory, globs[1:], below, partition); err != nil {
			return err
		}
	}
	for _, entry := range entries {
		if entry.Name == "_delta_log" && !slices.Contains(globs, entry.Name) {
			return fault.New("DELTA_INVALID_FORMAT", "%s is a Delta table, whose files also hold deleted and replaced rows", directory).
				WithKind(fault.Refused).WithNext("read it as delta.`%s`", directory)
		}
		hidden := entry.Name[0] == '.' || entry.Name[0] == '_' && !strings.Contains(entry.Name, "=")
		child, inner := storage.Join(directory, entry.Name), partition
		if name, value, ok := strings.Cut(entry.Name, "="); ok && name != "" && entry.Kind == storage.Directory {
			inner = append(slices.Clone(partition), directoryValue{unescape(name), unescape(value)})
		}
		switch {
		case hidden && (len(globs) == 0 || globs[0][0] != entry.Name[0]):
		case len(globs) == 0:
			err = f.visit(ctx, child, entry, nil, path.Join(below, entry.Name), inner)
		case globs[0] == "**" && len(globs) > 1 && entry.Kind == storage.Directory:
			err = f.visit(ctx, child, entry, globs, "", inner)
		case matches(globs[0], entry.Name):
			err = f.visit(ctx, child, entry, globs[1:], "", inner)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// list also lists, side by side, the directories of an object store that will be visited next.
func (f *finder) list(ctx context.Context, directory string, globs []string) (entries []storage.Entry, err error) {
	if entries = f.listed[directory]; entries == nil {
		entries, err = f.store.List(ctx, directory)
	}
	if delete(f.listed, directory); err != nil || !storage.IsRemote(directory) {
		return entries, err
	}
	var next []string
	for _, entry := range entries {
		if entry.Kind == storage.Directory && entry.Name[0] != '.' && entry.Name[0] != '_' && (len(globs) == 0 || matches(globs[0], entry.Name)) {
			next = append(next, storage.Join(directory, entry.Name))
		}
	}
	for found, err := range parallel.Ahead(ctx, storage.Workers(directory), next, f.store.List) {
		if errors.Is(err, fs.ErrNotExist) {
			break // the visit decides what that means
		} else if err != nil {
			return nil, err
		}
		f.listed[next[0]], next = found, next[1:]
	}
	return entries, nil
}

func unescape(name string) string {
	if plain, err := url.PathUnescape(name); err == nil {
		return plain
	}
	return name
}
