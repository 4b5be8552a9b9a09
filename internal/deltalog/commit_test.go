package deltalog

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"sync"
	"testing"
	"time"

	"github.com/lakesql/lakesql/internal/delta/action"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage/storagetest"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/version"
)

func (f *fixture) appendTo(ctx context.Context, base *Snapshot) (Receipt, error) {
	return f.log.Commit(ctx, base, Transaction{Actions: f.actions(addLine("new", "1"))})
}

func (f *fixture) committed(version int64) action.Set {
	f.Helper()
	data, err := os.ReadFile(f.log.locate(commitName(version)))
	f.check(err)
	return f.actions(string(data))
}

func TestOnlyOneWriterCreatesATable(t *testing.T) {
	f := newFixture(t)
	creation := Transaction{Actions: f.actions(legacyProtocol, metadataLine(), addLine("a", "1"))}
	receipt, err := f.log.Commit(t.Context(), nil, creation)
	f.check(err)
	equal(t, "receipt", receipt, Receipt{Version: 0})
	equal(t, "files", paths(f.latest()), "a")

	f = newFixture(t)
	f.store.Inject(storagetest.Rule{Op: storagetest.PutIfAbsent, Before: func() { f.write(0, legacyProtocol, metadataLine()) }})
	_, err = f.log.Commit(t.Context(), nil, creation)
	fails(t, err, "DELTA_PROTOCOL_CHANGED")

	_, err = cleanedTable(t).log.Commit(t.Context(), nil, creation)
	fails(t, err, "DELTA_PROTOCOL_CHANGED")
}

func TestACommitDescribesItself(t *testing.T) {
	f := newTable(t)
	f.commit(`{"commitInfo":{"operation":"WRITE"}}`, addLine("c", "1"))
	info := *f.committed(1).CommitInfo
	equal(t, "length of the id", len(info.TxnID), 36)
	equal(t, "commitInfo", info, action.CommitInfo{
		Timestamp: new(epoch.UnixMilli()), Operation: "WRITE", ReadVersion: new(int64(0)), IsolationLevel: "Serializable",
		IsBlindAppend: new(true), EngineInfo: "lakesql/" + version.Number, Following: new(int64(1)), TxnID: info.TxnID,
	})
}

func TestAnUnsupportedWriterFeatureStopsEveryCommit(t *testing.T) {
	f := newTable(t)
	before := f.latest()
	f.write(1, `{"protocol":{"minReaderVersion":1,"minWriterVersion":7,"writerFeatures":["collations"]}}`)
	for _, base := range []*Snapshot{before, f.latest()} {
		_, err := f.log.Commit(t.Context(), base, Transaction{Independent: true})
		fails(t, err, "DELTA_UNSUPPORTED_FEATURES_FOR_WRITE", "collations")
	}
	equal(t, "version", f.latest().Version, 1)
}

func TestOneAttemptCatchesUpWithFiftyAppends(t *testing.T) {
	f := newTable(t)
	base := f.latest()
	f.store.Inject(storagetest.Rule{Op: storagetest.PutIfAbsent, Nth: 1, Before: func() {
		for version := int64(1); version <= 50; version++ {
			f.write(version, addLine(fmt.Sprint(version), "1"))
		}
	}})
	receipt, err := f.log.Commit(t.Context(), base, compaction(base))
	f.check(err)
	equal(t, "version", receipt.Version, 51)
	equal(t, "winners", len(receipt.Winners), 50)
	equal(t, "last winner's file", receipt.Winners[49].Actions.Adds[0].Path, "50")
	equal(t, "puts", len(f.store.Calls(storagetest.PutIfAbsent)), 2)
	equal(t, "files", len(f.latest().Files), 52)
}

func TestRacingWritersEachCommitOnce(t *testing.T) {
	f := newTable(t, `"delta.checkpointInterval":"100"`)
	base := f.latest()
	var writers sync.WaitGroup
	for writer := range 8 {
		transaction := Transaction{Actions: f.actions(addLine(fmt.Sprint(writer), "1"))}
		writers.Go(func() {
			if _, err := f.log.Commit(t.Context(), base, transaction); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	equal(t, "version", f.latest().Version, 8)
	equal(t, "files", len(f.latest().Files), 10)
}

func TestAWriterRecognisesItsOwnCommitAfterALostReply(t *testing.T) {
	for _, reply := range []error{fs.ErrExist, storagetest.ErrInjected, context.Canceled} {
		f := newTable(t)
		base := f.latest()
		ctx, interrupt := context.WithCancel(t.Context())
		f.store.Inject(storagetest.Rule{Op: storagetest.PutIfAbsent, Err: reply, LostReply: true, After: interrupt})
		f.store.Inject(storagetest.Rule{Op: storagetest.ReadAll, Nth: 1, Err: storagetest.ErrInjected})
		receipt, err := f.appendTo(ctx, base)
		f.check(err)
		equal(t, "version", receipt.Version, 1)
		equal(t, "latest version", f.latest().Version, 1)
	}
}

func TestARivalsIdenticalChangeIsNotTakenForOnesOwn(t *testing.T) {
	f := newTable(t)
	base := f.latest()
	f.store.Inject(storagetest.Rule{Op: storagetest.PutIfAbsent, Nth: 1, Err: storagetest.ErrInjected, Before: func() {
		_, err := f.log.Commit(t.Context(), base, Transaction{})
		f.check(err)
	}})
	receipt, err := f.log.Commit(t.Context(), base, Transaction{})
	f.check(err)
	equal(t, "version", receipt.Version, 2)
}

func TestAFailedPutCommitsNothing(t *testing.T) {
	f := newTable(t)
	f.store.Inject(storagetest.Rule{Op: storagetest.PutIfAbsent, Err: storagetest.ErrDiskFull})
	_, err := f.appendTo(t.Context(), f.latest())
	fails(t, err, "DELTA_COMMIT_FAILED", "no space", nothingCommitted)
	equal(t, "version", f.latest().Version, 0)
}

func TestAnOutcomeThatCannotBeLearntIsUnknown(t *testing.T) {
	f := newTable(t)
	base := f.latest()
	f.store.Inject(storagetest.Rule{Op: storagetest.PutIfAbsent, Err: context.Canceled, LostReply: true})
	f.store.Inject(storagetest.Rule{Op: storagetest.ReadAll, Err: storagetest.ErrInjected})
	_, err := f.appendTo(t.Context(), base)
	fails(t, err, table.OutcomeUnknown, "version 1")
}

func TestACommitInThePlaceOfACleanedOneIsNotAcknowledged(t *testing.T) {
	cleanUp := func(f *fixture) {
		f.write(2, addLine("c", "1"))
		f.writeCheckpoint(2, legacyProtocol, metadataLine(), addLine("c", "1"))
		f.dropCommits(0, 0)
	}
	f := newTable(t)
	f.store.Inject(storagetest.Rule{Op: storagetest.PutIfAbsent, Before: func() { cleanUp(f) }})
	_, err := f.appendTo(t.Context(), f.latest())
	fails(t, err, table.OutcomeUnknown)

	f = newTable(t)
	base := f.latest()
	cleanUp(f)
	_, err = f.appendTo(t.Context(), base)
	fails(t, err, "DELTA_CONCURRENT_WRITE")
	equal(t, "puts", f.store.Calls(storagetest.PutIfAbsent), nil)
}

func TestACommitMayFollowABareCheckpoint(t *testing.T) {
	f := newFixture(t)
	f.writeCheckpoint(5, legacyProtocol, metadataLine(), addLine("a", "1"))
	equal(t, "version", f.commit(addLine("b", "1")).Version, 6)
	equal(t, "files", paths(f.latest()), "a b")
}

func TestACommitDoesNotLandInADroppedOrReplacedTable(t *testing.T) {
	f := newTable(t)
	base := f.latest()
	f.check(os.RemoveAll(f.log.locate()))
	_, err := f.appendTo(t.Context(), base)
	fails(t, err, missingTable)

	f.write(0, legacyProtocol, metadataLine())
	_, err = f.appendTo(t.Context(), base)
	fails(t, err, "DELTA_CONCURRENT_WRITE")
}

func TestEachFailingCallLeavesTheOutcomeThatWasReported(t *testing.T) {
	for _, rule := range []storagetest.Rule{{}, {LostReply: true}, {Onward: true}, {LostReply: true, Onward: true}} {
		for rule.Nth, rule.Err = 1, storagetest.ErrDiskFull; ; rule.Nth++ {
			f := newTable(t, `"delta.checkpointInterval":"2"`)
			base := f.latest()
			f.write(1, addLine("c", "1"))
			f.store.Inject(rule)
			_, err := f.appendTo(t.Context(), base)
			if f.store.Fired() == 0 {
				f.check(err)
				break
			}
			f.store.Reset()
			switch files := paths(f.latest()); {
			case err == nil:
				equal(t, "files after success", files, "a b c new")
			case fault.ClassOf(err) != table.OutcomeUnknown:
				equal(t, "files after failure", files, "a b c")
				equal(t, "cause is kept", errors.Is(err, storagetest.ErrDiskFull), true)
			}
		}
	}
}

func TestPrepareSeesTheVersionThatEachAttemptFollows(t *testing.T) {
	const mark = `{"domainMetadata":{"domain":"delta.rowTracking","configuration":"%s","removed":false}}`
	f := newTable(t)
	f.store.Inject(storagetest.Rule{Op: storagetest.PutIfAbsent, Nth: 1, Before: func() { f.write(1, fmt.Sprintf(mark, "theirs")) }})
	base := f.latest()
	_, err := f.log.Commit(t.Context(), base, Transaction{Prepare: func(previous Head, _ action.Set) (action.Set, error) {
		return f.actions(fmt.Sprintf(mark, fmt.Sprint(previous.Domains[rowTrackingDomain].Configuration, previous.Version))), nil
	}})
	f.check(err)
	equal(t, "domain", f.latest().Domains[rowTrackingDomain].Configuration, "theirs1")
	equal(t, "the base's domains", base.Domains, nil)
}

func TestInCommitTimestampsAscendAndRecordTheirEnablement(t *testing.T) {
	f := newTable(t)
	f.now = hour(-1)
	base := f.latest()
	f.write(1, addLine("c", "1"))
	_, err := f.log.Commit(t.Context(), base, Transaction{Actions: f.actions(stampedProtocol, metadataLine(stampsOn))})
	f.check(err)
	enabled := map[string]string{
		inCommitTimestampsProperty: "true", enablementVersionProperty: "2", enablementTimestampProperty: fmt.Sprint(epoch.UnixMilli() + 2),
	}
	equal(t, "properties", f.latest().Metadata.Configuration, enabled)

	base = f.latest()
	f.write(3, infoLine("inCommitTimestamp", hour(7)))
	_, err = f.appendTo(t.Context(), base)
	f.check(err)
	equal(t, "time after a rival's", f.latest().Time, hour(7).Add(time.Millisecond))

	f.now = hour(9)
	f.commit(metadataLine(stampsOn))
	equal(t, "time", *f.committed(5).CommitInfo.InCommitTimestamp, hour(9).UnixMilli())
	equal(t, "properties carried over", f.latest().Metadata.Configuration, enabled)

	f.commit(metadataLine(`"delta.inCommitTimestampEnablementVersion":"2"`))
	equal(t, "stamp once off", f.committed(6).CommitInfo.InCommitTimestamp, nil)
	equal(t, "properties once off", f.latest().Metadata.Configuration, nil)
}
