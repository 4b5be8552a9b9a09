package table

import (
	"context"
	"time"

	"github.com/lakesql/lakesql/internal/fault"
)

// The classes of errors about tags, in every format.
const (
	TagNotFound = "TAG_NOT_FOUND"
	TagExists   = "TAG_ALREADY_EXISTS"
)

// Tagger gives names to versions, and so keeps them from VACUUM.
type Tagger interface {
	// Tags lists the tags and branches in order of name, lapsed ones included.
	Tags(ctx context.Context) ([]Tag, error)
	// CreateTag names a version until expires, or for good if that is zero. The
	// tag does not stay unless guard passes once the tag can be seen.
	CreateTag(ctx context.Context, version *Snapshot, name string, expires time.Time, guard Guard) error
	// DropTag forgets a tag, and deletes no file of the table.
	DropTag(ctx context.Context, name string) error
}

// Tag is a name for a version.
type Tag struct {
	Name    string
	Version int64
	// Branch marks a name that moves on with commits to it.
	Branch bool
	// Unconfirmed marks a tag whose creation has not finished. It holds files, but does not read.
	Unconfirmed bool
	// Created is zero where the format does not record it, and Expires for a tag that stays.
	Created, Expires time.Time
}

// Lapsed reports whether the tag's own retention has run out.
func (t Tag) Lapsed(now time.Time) bool { return !t.Expires.IsZero() && t.Expires.Before(now) }

// Stands reports whether the tag is in force: confirmed, and not lapsed.
func (t Tag) Stands(now time.Time) bool { return !t.Unconfirmed && !t.Lapsed(now) }

// PrivateTagger is a Tagger whose format has no tags, so that only lakesql knows of them.
type PrivateTagger interface {
	Tagger
	KeepsTagsPrivately()
}

// NoSuchTag is the error for a name that none of a table's tags has.
func NoSuchTag(tableName, name string, tags []Tag) error {
	names := make([]string, len(tags))
	for i, tag := range tags {
		names[i] = tag.Name
	}
	return fault.New(TagNotFound, "%s has no tag %q", tableName, name).
		WithNext("SHOW TAGS lists the tags, and SHOW VERSIONS the versions").Suggest(name, names)
}

// TagTaken is the error for a new tag whose name is in use.
func TagTaken(tableName string, holder Tag) error {
	return fault.New(TagExists, "%s already gives the name %q to version %d", tableName, holder.Name, holder.Version).
		WithNext("choose another name, or DROP TAG first")
}
