package executor

import (
	"context"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

func (s *Session) createTag(ctx context.Context, planned *plan.CreateTag) error {
	target := planned.Target
	err := target.Table.CreateTag(ctx, target.Snapshot, planned.Name, planned.Expires, func(ctx context.Context) error {
		return s.catalog.CheckRevivable(ctx, target.Name, target.Table, target.Snapshot)
	})
	switch {
	case err == nil:
		s.notify(fault.Noticef("%s", planned.Keeps()))
	case planned.IfNotExists && fault.ClassOf(err) == table.TagExists:
		s.notify(fault.Noticef("%s", fault.From(err).Message))
		return nil
	}
	return err
}

func (s *Session) dropTag(ctx context.Context, planned *plan.DropTag) error {
	err := planned.Table.DropTag(ctx, planned.Tag.Name)
	switch {
	case err == nil:
		s.notify(fault.Noticef("%s", planned.Frees()))
	case planned.IfExists && fault.ClassOf(err) == table.TagNotFound:
		return nil
	}
	return err
}
