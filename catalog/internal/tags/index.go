// Package tags keeps the tags of a table whose format has none, in
// _lakesql/tags under its root.
//
// Each change writes the whole list as the next numbered file, only if that is
// absent, so of two racing writers one wins and the other tries again. Old lists
// stay, since a slow writer could otherwise reuse a number. Beside them lies each
// tag's copy of its version's state, which is written before a list names it and
// deleted after the list has stopped doing so.
package tags

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/lakesql/lakesql/catalog/internal/state"
	"github.com/lakesql/lakesql/catalog/internal/tree"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

const formatVersion = 1

var indexName = regexp.MustCompile(`^(\d{20})\.json$`)

// Record is a stored tag.
type Record struct {
	Name string `json:"name"`
	// ID names the copy, and tells the tag from another that had its name.
	ID          string    `json:"id"`
	Version     int64     `json:"version"`
	Committed   time.Time `json:"committed"`
	Created     time.Time `json:"created"`
	Expires     time.Time `json:"expires,omitzero"`
	Unconfirmed bool      `json:"unconfirmed,omitempty"`
}

// Tag returns the record as the model has it.
func (r Record) Tag() table.Tag {
	return table.Tag{Name: r.Name, Version: r.Version, Created: r.Created, Expires: r.Expires, Unconfirmed: r.Unconfirmed}
}

func (r Record) isSame(other Record) bool { return r.ID == other.ID }

type index struct {
	FormatVersion int      `json:"formatVersion"`
	Tags          []Record `json:"tags"`
}

// Shelf is the tags of one table. It keeps no state.
type Shelf struct {
	store           storage.Store
	root, directory string
}

// Of returns the tags of the table at root.
func Of(store storage.Store, root string) Shelf {
	return Shelf{store: store, root: root, directory: storage.Join(root, state.Directory, "tags")}
}

// List returns the tags in order of name.
func (s Shelf) List(ctx context.Context) ([]Record, error) {
	records, _, err := s.load(ctx)
	return records, err
}

func (s Shelf) load(ctx context.Context) (records []Record, number int64, err error) {
	entries, err := tree.ListIfPresent(ctx, s.store, s.directory)
	if err != nil {
		return nil, 0, err
	}
	for _, entry := range slices.Backward(entries) {
		if match := indexName.FindStringSubmatch(entry.Name); match != nil {
			return s.read(ctx, storage.Join(s.directory, entry.Name), match[1])
		}
	}
	return nil, 0, nil
}

func (s Shelf) read(ctx context.Context, location, digits string) (records []Record, number int64, err error) {
	data, err := s.store.ReadAll(ctx, location)
	if err != nil {
		return nil, 0, err
	}
	var stored index
	err = json.Unmarshal(data, &stored)
	if stored.FormatVersion > formatVersion {
		return nil, 0, fault.New("UNSUPPORTED_STATE_VERSION", "%s has format version %d, and this lakesql reads up to %d", location, stored.FormatVersion, formatVersion).
			WithNext("upgrade lakesql")
	}
	if err == nil {
		number, err = strconv.ParseInt(digits, 10, 64)
	}
	// An id becomes part of a path that is deleted.
	badID := func(r Record) bool { return uuid.Validate(r.ID) != nil || strings.ContainsAny(r.ID, `/\`) }
	if err != nil || stored.FormatVersion < 1 || slices.ContainsFunc(stored.Tags, badID) {
		return nil, 0, fault.New("CORRUPT_STATE", "the list of tags %s is damaged", location).WithCause(err).
			WithNext("restore it, or move it away to return to the list before it; until then VACUUM deletes nothing")
	}
	return stored.Tags, number, nil
}

// update stores what change makes of the newest list, and deletes the copies of
// the tags that it leaves out. change runs again after a lost race.
func (s Shelf) update(ctx context.Context, change func([]Record) ([]Record, error)) error {
	for {
		before, number, err := s.load(ctx)
		if err != nil {
			return err
		}
		after, err := change(slices.Clone(before))
		if err != nil || slices.Equal(before, after) {
			return err
		}
		slices.SortFunc(after, func(a, b Record) int { return strings.Compare(a.Name, b.Name) })
		switch err := s.put(ctx, number+1, after); {
		case err == nil:
			for _, record := range before {
				if !slices.ContainsFunc(after, record.isSame) {
					s.discardCopy(ctx, record)
				}
			}
			return nil
		case !errors.Is(err, fs.ErrExist):
			return err
		}
	}
}

func (s Shelf) put(ctx context.Context, number int64, records []Record) error {
	data, err := json.Marshal(index{FormatVersion: formatVersion, Tags: records})
	if err != nil {
		return err
	}
	return storage.Claim(ctx, s.store, storage.Join(s.directory, fmt.Sprintf("%020d.json", number)), data)
}
