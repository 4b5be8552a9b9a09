package delta

import (
	"context"
	"slices"
	"time"

	"github.com/lakesql/lakesql/internal/catalog/internal/tags"
	"github.com/lakesql/lakesql/internal/deltalog"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

func (t *deltaTable) shelf() tags.Shelf { return tags.Of(t.store, t.root) }

func (*deltaTable) KeepsTagsPrivately() {}

func (t *deltaTable) Tags(ctx context.Context) ([]table.Tag, error) {
	records, err := t.shelf().List(ctx)
	return presentTags(records), err
}

func presentTags(records []tags.Record) []table.Tag {
	presented := make([]table.Tag, len(records))
	for i, record := range records {
		presented[i] = record.Tag()
	}
	return presented
}

func (t *deltaTable) CreateTag(ctx context.Context, version *table.Snapshot, name string, expires time.Time, guard table.Guard) error {
	s, err := t.stateOf(version)
	if err != nil {
		return err
	}
	text, err := s.logged.Copy()
	if err != nil {
		return err
	}
	record := tags.Record{Name: name, Version: version.Version, Committed: version.Committed.UTC(), Created: t.now().UTC(), Expires: expires.UTC()}
	return t.shelf().Create(ctx, record, text, guard)
}

func (t *deltaTable) DropTag(ctx context.Context, name string) error {
	return t.shelf().Drop(ctx, name)
}

// find reads a version from the log, or from a tag's copy if it is asked for by
// name or the log has lost it.
func (t *deltaTable) find(ctx context.Context, at table.AsOf) (*deltalog.Snapshot, error) {
	if at.Tag != "" {
		return t.findByName(ctx, at.Tag)
	}
	logged, err := t.log.Snapshot(ctx, at)
	if at.Version == nil || fault.ClassOf(err) != table.VersionNotFound {
		return logged, err
	}
	records, listErr := t.shelf().List(ctx)
	if listErr != nil {
		return nil, listErr
	}
	if i := slices.IndexFunc(records, func(r tags.Record) bool { return r.Version == *at.Version && !r.Unconfirmed }); i >= 0 {
		return t.readTag(ctx, records[i])
	}
	return nil, err
}

func (t *deltaTable) findByName(ctx context.Context, name string) (*deltalog.Snapshot, error) {
	records, err := t.shelf().List(ctx)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(records, func(r tags.Record) bool { return r.Name == name })
	switch {
	case i < 0:
		return nil, table.NoSuchTag(t.root, name, presentTags(records))
	case records[i].Unconfirmed:
		return nil, fault.New(table.TagNotFound, "the creation of the tag %q has not finished", name).
			WithNext("if it was interrupted, create the tag again as of version %d", records[i].Version)
	}
	logged, err := t.readTag(ctx, records[i])
	if err == nil && records[i].Tag().Lapsed(t.now()) {
		logged.Notices = append(logged.Notices, fault.Warningf("the tag %q lapsed at %s, and no longer keeps version %d from VACUUM",
			name, units.Instant(records[i].Expires, time.UTC), logged.Version))
	}
	return logged, err
}

func (t *deltaTable) readTag(ctx context.Context, record tags.Record) (*deltalog.Snapshot, error) {
	return tags.Read(ctx, t.shelf(), record, func(text []byte) (*deltalog.Snapshot, error) {
		return deltalog.FromCopy(record.Version, record.Committed, text)
	})
}

// includeTags marks the files of every tag that has not lapsed, confirmed or not,
// and returns the columns that those versions are partitioned by.
func (r *replay) includeTags(ctx context.Context) (partitionColumns []string, err error) {
	records, err := r.table.shelf().List(ctx)
	if err != nil {
		return nil, err
	}
	for _, record := range records {
		if record.Tag().Lapsed(r.table.now()) {
			continue
		}
		tagged, err := r.table.readTag(ctx, record)
		if fault.ClassOf(err) == table.TagNotFound {
			continue // dropped since it was listed
		}
		if err != nil {
			return nil, err
		}
		partitionColumns = append(partitionColumns, tagged.Metadata.PartitionColumns...)
		for _, add := range tagged.Files {
			file, err := r.find(ctx, add.Path, &add.Size, add.DeletionVector)
			if err != nil {
				return nil, err
			}
			for part := range file.parts {
				part.Tagged = true
			}
		}
	}
	return partitionColumns, nil
}
