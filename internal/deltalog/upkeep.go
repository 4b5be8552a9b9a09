package deltalog

import (
	"context"
	"fmt"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

// upkeep is a checkpoint that was asked for, and the clean-up after it.
type upkeep struct {
	log *Log
	// draft is nil if the checkpoint exists, and existing describes it then.
	draft    *draftCheckpoint
	existing hint
	overdue  string
	cleanup  *cleanup
}

// PlanUpkeep decides on a checkpoint of a snapshot, unless it has one, and on the
// log files that have expired. It writes nothing.
func (l *Log) PlanUpkeep(ctx context.Context, snapshot *Snapshot) (table.Upkeep, error) {
	if err := snapshot.checkWritable(); err != nil {
		return nil, err
	}
	return despiteCleanup(func() (table.Upkeep, error) { return l.planUpkeep(ctx, snapshot) })
}

func (l *Log) planUpkeep(ctx context.Context, snapshot *Snapshot) (table.Upkeep, error) {
	files, err := l.list(ctx)
	if err != nil {
		return nil, err
	}
	if anchor, found := files.anchor(snapshot.Version); !found || !sameFile(anchor, snapshot.anchor) {
		return nil, l.overtaken(snapshot.Version)
	}
	u := &upkeep{log: l}
	if newest := files.through(snapshot.Version).newestCheckpoint(); newest.version == snapshot.Version {
		u.existing, err = l.hintFor(ctx, newest)
	} else {
		u.draft, err = l.draftCheckpoint(snapshot)
		behind := snapshot.Version - max(newest.version, 0)
		if every, _ := snapshot.checkpointInterval(); every > 0 && behind >= every {
			u.overdue = fmt.Sprintf("readers replay %s, and the table asks for a checkpoint every %d", units.Count(behind, "commit"), every)
		}
	}
	if err != nil {
		return nil, err
	}
	if u.cleanup, err = l.planCleanup(ctx, files, &snapshot.Head); err != nil {
		return nil, err
	}
	return u, u.cleanup.addSidecars(ctx)
}

func (u *upkeep) Report() table.UpkeepReport {
	return table.UpkeepReport{
		Writes: u.draft != nil, Overdue: u.overdue, Expired: u.cleanup.expired, Oldest: u.cleanup.oldest, Notices: u.cleanup.notices,
	}
}

func (u *upkeep) Write(ctx context.Context) (err error) {
	if u.draft != nil {
		err = u.log.publish(ctx, u.draft)
	} else {
		err = u.log.raiseHint(ctx, u.existing)
	}
	if err != nil {
		return unfinishedUpkeep(ctx, "DELTA_CHECKPOINT_FAILED", "cannot finish the checkpoint of "+u.log.root, err)
	}
	return nil
}

func (u *upkeep) Apply(ctx context.Context) error {
	if err := u.Write(ctx); err != nil {
		return err
	}
	return u.cleanup.apply(ctx)
}

func unfinishedUpkeep(ctx context.Context, class, message string, cause error) error {
	if ctx.Err() != nil || fault.ClassOf(cause) != "" {
		return cause
	}
	return fault.New(class, "%s", message).WithCause(cause).WithState("every retained version still reads").
		WithNext("check the free space and the permissions, then run CHECKPOINT")
}

// cleanAfterCheckpoint follows a checkpoint that a commit was due.
func (l *Log) cleanAfterCheckpoint(ctx context.Context, snapshot *Snapshot) error {
	planned, err := despiteCleanup(func() (*cleanup, error) {
		files, err := l.list(ctx)
		if err != nil {
			return nil, err
		}
		planned, err := l.planCleanup(ctx, files, &snapshot.Head)
		// Finding unused sidecars reads every checkpoint, so it waits until some go.
		if err != nil || len(planned.expired) == 0 {
			return planned, err
		}
		return planned, planned.addSidecars(ctx)
	})
	if err != nil {
		return err
	}
	return planned.apply(ctx)
}
