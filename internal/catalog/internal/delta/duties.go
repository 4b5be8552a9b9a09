package delta

import (
	"context"
	"slices"

	"github.com/lakesql/lakesql/internal/delta/action"
	"github.com/lakesql/lakesql/internal/delta/property"
	"github.com/lakesql/lakesql/internal/deltalog"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// commit is the one way into the log. It commits a transaction on this version,
// or creates the table, and does what the table's features ask of every commit:
// new metadata is made to conform to them, and an add without row ids gets fresh
// ones, while one that has them keeps them. The transaction's own Prepare runs
// first, on each attempt.
func (s *state) commit(ctx context.Context, transaction deltalog.Transaction) (deltalog.Receipt, error) {
	prepare := transaction.Prepare
	transaction.Prepare = func(previous deltalog.Head, actions action.Set) (_ action.Set, err error) {
		if prepare != nil {
			if actions, err = prepare(previous, actions); err != nil {
				return actions, err
			}
		}
		return s.withDuties(previous, actions)
	}
	base := s.logged
	if base.Version == table.NotCreated {
		base = nil
	}
	receipt, err := s.table.log.Commit(ctx, base, transaction)
	if err == nil {
		receipt.Notices = append(receipt.Notices, s.staleMirrors(transaction.Actions)...)
	}
	return receipt, err
}

func presentReceipt(receipt deltalog.Receipt, err error) (table.Receipt, error) {
	return table.Receipt{Version: receipt.Version, Notices: receipt.Notices}, err
}

// withDuties completes the actions of an attempt that follows previous.
func (s *state) withDuties(previous deltalog.Head, actions action.Set) (_ action.Set, err error) {
	versions, metadata := previous.Protocol, previous.Metadata
	if actions.Protocol != nil {
		versions = *actions.Protocol
	}
	if actions.Metadata != nil {
		if metadata, err = property.Conform(versions, *actions.Metadata); err != nil {
			return actions, err
		}
		actions.Metadata = &metadata
	}
	if !property.AssignsRowIDs(versions, metadata) {
		return actions, nil
	}
	if property.TracksRows(versions, metadata) {
		unnumbered, err := s.backfill(versions, metadata, actions)
		if err != nil {
			return actions, err
		}
		// A commit in between may have added a file without ids, or removed one of these.
		if previous.Version != s.logged.Version && (len(unnumbered) > 0 || !property.AssignsRowIDs(s.logged.Protocol, s.logged.Metadata)) {
			return actions, fault.New("DELTA_CONCURRENT_WRITE", "the table changed while row tracking was being turned on").
				WithKind(fault.Conflict).WithState("nothing was committed").WithNext("run the statement again")
		}
		actions.Adds, actions.CommitInfo = slices.Concat(actions.Adds, unnumbered), taggedAsPreserving(actions.CommitInfo)
	}
	return withRowIDs(previous, actions)
}

// staleMirrors warns of the descriptions of the table, kept for readers of other
// formats, that a commit has left behind.
func (s *state) staleMirrors(actions action.Set) []fault.Notice {
	var notices []fault.Notice
	changesFiles := len(actions.Adds)+len(actions.Removes) > 0
	if changesFiles && s.logged.Metadata.Enabled(property.SymlinkManifests) {
		notices = append(notices, fault.Warningf(
			"the table's symlink manifests are now out of date; run GENERATE symlink_format_manifest in Spark before the next VACUUM"))
	}
	formats, _ := s.logged.Metadata.Property(property.UniversalFormats)
	if formats != "" && (changesFiles || actions.Metadata != nil) {
		notices = append(notices, fault.Warningf(
			"lakesql does not update the table's UniForm metadata (%s); until Spark next commits to the table, readers of that format see an older version, and fail once VACUUM has deleted its files", formats))
	}
	return notices
}
