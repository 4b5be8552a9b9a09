// Package tags keeps the tags of a table whose format has none, in
// _lakesql/tags under its root.
//
// The list is a numbered series. Beside it lies each tag's copy of its version's
// state, which is written before a list names it and deleted after the list has
// stopped doing so.
package tags

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/lakesql/lakesql/internal/catalog/internal/numbered"
	"github.com/lakesql/lakesql/internal/catalog/internal/state"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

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
	Tags []Record `json:"tags,omitempty"`
}

// valid checks the ids, which become parts of paths that are deleted.
func (x index) valid() bool {
	return !slices.ContainsFunc(x.Tags, func(r Record) bool { return uuid.Validate(r.ID) != nil || strings.ContainsAny(r.ID, `/\`) })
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

func (s Shelf) series() numbered.Series[index] {
	return numbered.Series[index]{
		Store: s.store, Directory: s.directory, Valid: index.valid, Title: "the list of tags",
		Remedy: "restore it, or move it away to return to the list before it; until then VACUUM deletes nothing",
	}
}

// List returns the tags in order of name.
func (s Shelf) List(ctx context.Context) ([]Record, error) {
	newest, err := s.series().Load(ctx)
	return newest.Tags, err
}

// update stores what change makes of the newest list, and deletes the copies of
// the tags that it leaves out. change runs again after a lost race.
func (s Shelf) update(ctx context.Context, change func([]Record) ([]Record, error)) error {
	var before, after []Record
	err := s.series().Update(ctx, func(x *index) (err error) {
		before = x.Tags
		after, err = change(slices.Clone(before))
		slices.SortFunc(after, func(a, b Record) int { return strings.Compare(a.Name, b.Name) })
		x.Tags = after
		return err
	})
	if err != nil {
		return err
	}
	for _, record := range before {
		if !slices.ContainsFunc(after, record.isSame) {
			s.discardCopy(ctx, record)
		}
	}
	return nil
}
