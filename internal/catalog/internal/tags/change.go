package tags

import (
	"context"
	"errors"
	"slices"

	"github.com/google/uuid"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

// Create announces a tag, asks guard, and then confirms the tag or withdraws it.
// A VACUUM that starts after the announcement sees the tag, and guard sees one
// that started before. Lapsed tags go, and so does an unconfirmed one of the name.
func (s Shelf) Create(ctx context.Context, record Record, text []byte, guard table.Guard) error {
	record.ID, record.Unconfirmed = uuid.NewString(), true
	err := s.writeCopy(ctx, record, text)
	if err == nil {
		err = s.announce(ctx, record)
	}
	if err == nil {
		err = guard(ctx)
	}
	if err == nil {
		err = s.confirm(ctx, record)
	}
	if err == nil {
		return nil
	}
	// This is tried even after an interruption: an unconfirmed tag holds files.
	withdraw := func(records []Record) ([]Record, error) { return slices.DeleteFunc(records, record.isSame), nil }
	if s.update(context.WithoutCancel(ctx), withdraw) != nil || errors.Is(err, storage.ErrUnsettled) {
		return fault.From(err).WithState("the tag may be left unconfirmed, which SHOW TAGS tells; creating it again or dropping it settles that")
	}
	s.discardCopy(ctx, record)
	return fault.From(err).WithState("the tag was not created")
}

func (s Shelf) announce(ctx context.Context, record Record) error {
	return s.update(ctx, func(records []Record) ([]Record, error) {
		at := slices.IndexFunc(records, func(r Record) bool { return r.Name == record.Name })
		switch {
		case at < 0:
			return append(records, record), nil
		case records[at].Tag().Stands(record.Created):
			return nil, table.TagTaken(s.root, records[at].Tag())
		}
		records[at] = record
		return records, nil
	})
}

func (s Shelf) confirm(ctx context.Context, record Record) error {
	return s.update(ctx, func(records []Record) ([]Record, error) {
		at := slices.IndexFunc(records, record.isSame)
		if at < 0 {
			return nil, fault.New("CONCURRENT_TAG_CHANGE", "someone else dropped or created the tag %q at the same time", record.Name).
				WithKind(fault.Conflict).WithNext("see SHOW TAGS, and run it again if need be")
		}
		records[at].Unconfirmed = false
		return slices.DeleteFunc(records, func(r Record) bool { return r.Tag().Lapsed(record.Created) }), nil
	})
}

// Drop forgets a tag.
func (s Shelf) Drop(ctx context.Context, name string) error {
	return s.update(ctx, func(records []Record) ([]Record, error) {
		at := slices.IndexFunc(records, func(r Record) bool { return r.Name == name })
		if at < 0 {
			return nil, table.NoSuchTag(s.root, name, nil)
		}
		return slices.Delete(records, at, at+1), nil
	})
}
