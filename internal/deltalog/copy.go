package deltalog

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/lakesql/lakesql/internal/delta/action"
	"github.com/lakesql/lakesql/internal/delta/protocol"
)

// Copy returns the version's state as the text of one commit, from which
// FromCopy rebuilds it without the log.
func (s *Snapshot) Copy() ([]byte, error) {
	// A feature that cannot be written may keep state that the copy would lack.
	if err := cmp.Or(s.checkWritable(), s.doubt); err != nil {
		return nil, err
	}
	actions := action.Set{Protocol: &s.Protocol, Metadata: &s.Metadata, Adds: s.Files}
	for _, id := range slices.Sorted(maps.Keys(s.Transactions)) {
		actions.Transactions = append(actions.Transactions, s.Transactions[id])
	}
	for _, name := range slices.Sorted(maps.Keys(s.Domains)) {
		actions.Domains = append(actions.Domains, s.Domains[name])
	}
	return actions.Encode()
}

// FromCopy rebuilds the version that Copy was given. It can be read and
// restored, but is no base for a commit.
func FromCopy(version int64, committed time.Time, text []byte) (*Snapshot, error) {
	actions, err := action.Parse(text)
	if err != nil {
		return nil, err
	}
	if actions.Protocol == nil || actions.Metadata == nil {
		return nil, errors.New("the protocol or the metadata is missing")
	}
	snapshot := &Snapshot{Head: Head{Version: version, Time: committed}.clone(), Files: actions.Adds}
	snapshot.apply(&actions)
	return snapshot, protocol.CheckRead(snapshot.Protocol)
}
