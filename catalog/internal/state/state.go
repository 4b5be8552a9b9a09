// Package state keeps what a warehouse knows beyond its directories: created
// catalogs and schemas, their properties, and registered tables.
//
// Each change writes the whole state as the next numbered file, only if that is
// absent, so of two racing writers one wins and the other tries again. Old files
// stay, since a slow writer could otherwise reuse a number.
package state

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strconv"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
)

// Directory holds lakesql's own files, under a warehouse or a table.
const Directory = "_lakesql"

const formatVersion = 1

var fileName = regexp.MustCompile(`^(\d{20})\.json$`)

// Load reads the newest state of a warehouse, which may be empty.
func Load(ctx context.Context, store storage.Store, warehouse string) (*State, error) {
	entries, err := store.List(ctx, directory(warehouse))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, entry := range slices.Backward(entries) {
		if match := fileName.FindStringSubmatch(entry.Name); match != nil {
			return read(ctx, store, storage.Join(directory(warehouse), entry.Name), match[1])
		}
	}
	return &State{FormatVersion: formatVersion}, nil
}

func read(ctx context.Context, store storage.Store, location, number string) (*State, error) {
	data, err := store.ReadAll(ctx, location)
	if err != nil {
		return nil, err
	}
	var loaded State
	err = json.Unmarshal(data, &loaded)
	if loaded.FormatVersion > formatVersion {
		return nil, fault.New("UNSUPPORTED_STATE_VERSION", "%s has format version %d, and this lakesql reads up to %d", location, loaded.FormatVersion, formatVersion).
			WithNext("upgrade lakesql")
	}
	if err == nil {
		loaded.number, err = strconv.ParseInt(number, 10, 64)
	}
	if err != nil || loaded.FormatVersion < 1 {
		return nil, fault.New("CORRUPT_STATE", "the catalog file %s is damaged", location).WithCause(err).
			WithNext("restore it, or move it away to return to the file before it; tables can still be named by path")
	}
	return &loaded, nil
}

// Update applies change to the newest state and stores the result, if it
// differs. change runs again after a lost race.
func Update(ctx context.Context, store storage.Store, warehouse string, change func(*State) error) error {
	for {
		current, err := Load(ctx, store, warehouse)
		if err != nil {
			return err
		}
		before, err := json.Marshal(current)
		if err != nil {
			return err
		}
		if err := change(current); err != nil {
			return err
		}
		after, err := json.Marshal(current)
		if err != nil || bytes.Equal(before, after) {
			return err
		}
		location := storage.Join(directory(warehouse), fmt.Sprintf("%020d.json", current.number+1))
		if err := storage.Claim(ctx, store, location, after); !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
}

func directory(warehouse string) string { return storage.Join(warehouse, Directory, "catalog") }
