package completion

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/grammar"
)

// pathKind is what a path should lead to.
type pathKind uint8

const (
	anyFile pathKind = iota
	tableDirectory
)

// location offers paths in a string that holds one.
func (p *proposal) location(expected grammar.Expectation) {
	if expected.Table || p.follows("LOCATION") {
		p.paths(tableDirectory)
	} else if p.word(0).Is("COPY") && isOneOf(p.back(1), "FROM", "TO") {
		p.paths(anyFile)
	}
}

// paths offers what a local directory holds. The quote is closed once the path can go no further.
func (p *proposal) paths(kind pathKind) {
	if strings.Contains(p.typed, "://") {
		return
	}
	directory, start := filepath.Split(p.typed)
	listed := directory
	// Commands, whose paths have no quotes, know the home directory by a tilde. SQL does not.
	if home, err := os.UserHomeDir(); err == nil && p.quote == "" && strings.HasPrefix(directory, "~/") {
		listed = home + directory[1:]
	}
	question := "files in " + listed
	if kind == tableDirectory {
		question = "tables in " + listed
	}
	for _, name := range await(p, p.lookups.lists, question, func(ctx context.Context) ([]string, error) { return listDirectory(ctx, listed, kind) }) {
		if start == "" && strings.HasPrefix(name, ".") {
			continue
		}
		path, suffix := directory+name, p.quote
		if strings.HasSuffix(name, "/") {
			suffix = ""
		}
		p.offer(path, p.quote+escape(path, p.quote), suffix)
	}
}

// listDirectory ends the name of a directory with a slash, unless it is the table that is looked for.
func listDirectory(ctx context.Context, directory string, kind pathKind) (names []string, err error) {
	entries, err := os.ReadDir(cmp.Or(directory, "."))
	for _, entry := range entries {
		path := filepath.Join(directory, entry.Name())
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case entry.Type().IsRegular() || !isDirectory(path):
			if kind == anyFile {
				names = append(names, entry.Name())
			}
		case kind == tableDirectory && slices.ContainsFunc([]string{"_delta_log", "metadata"}, func(log string) bool { return isDirectory(filepath.Join(path, log)) }):
			names = append(names, entry.Name())
		default:
			names = append(names, entry.Name()+"/")
		}
	}
	return names, err
}

func isDirectory(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
