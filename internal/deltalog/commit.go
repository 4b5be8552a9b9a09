package deltalog

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/google/uuid"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/parallel"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

const (
	// maxAttempts is generous: one attempt catches up with any number of commits.
	maxAttempts = 1000
	// An inquiry into the outcome of a put is tried so often, for so long in all.
	inquiryAttempts = 3
	inquiryTimeout  = time.Minute
	// stallLimit is far below the age from which a clean-up deletes commits in no order.
	stallLimit = time.Hour

	nothingCommitted = "nothing was committed"
)

// committer carries one transaction through its attempts.
type committer struct {
	log         *Log
	transaction *Transaction
	base        *Snapshot
	// head is the newest version known, and anchor the file that proves it.
	head   Head
	anchor storage.Entry
	// listed is when head was last known to be the newest.
	listed  time.Time
	receipt Receipt
}

// Commit writes a transaction as the version after base, or after later commits
// that do not conflict with it. A nil base creates the table.
func (l *Log) Commit(ctx context.Context, base *Snapshot, transaction Transaction) (Receipt, error) {
	if base == nil {
		if transaction.Actions.Protocol == nil || transaction.Actions.Metadata == nil {
			return Receipt{}, errors.New("a table's first commit needs a protocol and metadata")
		}
		base = &Snapshot{Head: Head{Version: table.NotCreated}}
	} else if err := base.checkWritable(); err != nil {
		return Receipt{}, err
	}
	c := committer{log: l, transaction: &transaction, base: base, head: base.clone(), anchor: base.anchor}
	// The id makes the commit's bytes unlike those of any other.
	id := uuid.NewString()
	for range maxAttempts {
		if err := c.catchUp(ctx); err != nil {
			return Receipt{}, err
		}
		actions, next, err := transaction.draft(c.head, base.Version, id, l.now())
		if err != nil {
			return Receipt{}, err
		}
		data, err := actions.Encode()
		if err != nil {
			return Receipt{}, err
		}
		won, err := c.put(ctx, next.Version, data)
		if err != nil {
			return Receipt{}, err
		}
		if won {
			c.receipt.Version = next.Version
			c.receipt.Notices = append(c.receipt.Notices, l.checkpointIfDue(ctx, &next)...)
			return c.receipt, nil
		}
	}
	return Receipt{}, conflict("DELTA_MAX_COMMIT_RETRIES_EXCEEDED", "other writers won each of %d attempts to commit to %s", maxAttempts, l.root)
}

// catchUp moves head to the latest version, checking each commit on the way.
func (c *committer) catchUp(ctx context.Context) error {
	c.listed = c.log.now()
	files, err := c.log.listFrom(ctx, c.head.Version)
	if c.base.Version == table.NotCreated {
		if fault.ClassOf(err) == missingTable {
			return nil
		}
		if err == nil {
			err = conflict("DELTA_PROTOCOL_CHANGED", "another writer created the table at %s first", c.log.root)
		}
	}
	if err != nil {
		return err
	}
	_, broken := files.firstMissing(c.head.Version+1, files.latest())
	if anchor, found := files.anchor(c.head.Version); broken || !found || !sameFile(anchor, c.anchor) {
		return c.log.overtaken(c.head.Version)
	}
	missed := files.between(c.head.Version+1, files.latest())
	if len(missed) == 0 {
		return nil
	}
	checker := newConflictChecker(c.base, c.transaction)
	for winner, err := range parallel.Ahead(ctx, c.log.ahead(), missed, c.log.readCommit) {
		if errors.Is(err, fs.ErrNotExist) {
			return c.log.overtaken(c.head.Version)
		}
		if err != nil {
			return err
		}
		c.head.apply(&winner.Actions)
		winner.redate(c.head.stampedSince())
		c.head.Version, c.head.Time = winner.Version, winner.Time
		if err := checker.check(&winner); err != nil {
			return err
		}
		c.receipt.Winners = append(c.receipt.Winners, winner)
	}
	c.anchor = missed[len(missed)-1].Entry
	return nil
}

func (l *Log) overtaken(read int64) error {
	return conflict("DELTA_CONCURRENT_WRITE", "the log of %s was cleaned up or replaced after version %d was read", l.root, read)
}

func sameFile(a, b storage.Entry) bool {
	return a.Name == b.Name && a.Size == b.Size && a.Modified.Equal(b.Modified)
}

// put tries for one version and reports whether it is ours.
func (c *committer) put(ctx context.Context, version int64, data []byte) (bool, error) {
	if err := ctx.Err(); err != nil {
		return false, err
	}
	location := c.log.locate(commitName(version))
	putErr := c.log.store.PutIfAbsent(ctx, location, data)

	// The outcome must be learnt even if the statement has been interrupted.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), inquiryTimeout)
	defer cancel()
	exists := true
	if putErr != nil {
		stored, err := inquire(ctx, location, c.log.store.ReadAll)
		switch {
		case errors.Is(err, fs.ErrNotExist) && !errors.Is(putErr, fs.ErrExist) && !errors.Is(putErr, storage.ErrUnsettled):
			exists = false
		case err != nil:
			return false, c.outcomeUnknown(version, fault.Brief(putErr)+"; reading it back: "+fault.Brief(err))
		case !bytes.Equal(stored, data):
			return false, nil
		}
	}
	// Clean-up deletes oldest first. While the version before survives, this one
	// has neither been cleaned away nor taken the place of one that was.
	if version > 0 {
		switch before, err := inquire(ctx, c.log.locate(c.anchor.Name), c.log.store.Stat); {
		case err != nil:
			return false, c.outcomeUnknown(version, "looking for the version before it: "+fault.Brief(err))
		case !sameFile(before, c.anchor):
			return false, c.outcomeUnknown(version, "the version before it has been replaced")
		}
	}
	if exists && storage.IsRemote(location) && c.log.now().Round(0).Sub(c.listed) > stallLimit {
		return false, c.outcomeUnknown(version, "the commit stalled for so long that a clean-up may have freed its number")
	}
	if !exists {
		return false, notWritten(location, putErr)
	}
	if putErr != nil && !errors.Is(putErr, fs.ErrExist) {
		c.receipt.Notices = append(c.receipt.Notices,
			fault.Warningf("version %d is committed and reads back whole, although storage reported an error: %v", version, putErr))
	}
	return true, nil
}

// inquire asks about a file until storage gives a definite answer.
func inquire[Answer any](ctx context.Context, location string, ask func(context.Context, string) (Answer, error)) (Answer, error) {
	for attempt := 1; ; attempt++ {
		answer, err := ask(ctx, location)
		if err == nil || errors.Is(err, fs.ErrNotExist) || attempt == inquiryAttempts {
			return answer, err
		}
	}
}

func notWritten(location string, cause error) error {
	if fault.ClassOf(cause) != "" {
		return cause
	}
	return fault.New("DELTA_COMMIT_FAILED", "cannot write %s", location).WithCause(cause).WithState(nothingCommitted).
		WithNext("check the free space and the permissions, then run the statement again")
}

func (c *committer) outcomeUnknown(version int64, cause string) error {
	return table.CannotTell(fmt.Sprintf("version %d of %s was committed", version, c.log.root), cause)
}
