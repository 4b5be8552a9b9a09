package deltalog

import (
	"cmp"
	"maps"
	"slices"

	"github.com/lakesql/lakesql/internal/delta/action"
)

// apply folds in the actions other than files. The head's maps must be its own.
func (h *Head) apply(actions *action.Set) {
	if actions.Protocol != nil {
		h.Protocol = *actions.Protocol
	}
	if actions.Metadata != nil {
		h.Metadata = *actions.Metadata
	}
	for _, transaction := range actions.Transactions {
		h.Transactions[transaction.AppID] = transaction
	}
	for _, domain := range actions.Domains {
		if domain.Removed {
			delete(h.Domains, domain.Domain)
		} else {
			h.Domains[domain.Domain] = domain
		}
	}
}

// clone returns a head that has maps of its own.
func (h Head) clone() Head {
	transactions, domains := h.Transactions, h.Domains
	h.Transactions, h.Domains = map[string]action.Transaction{}, map[string]action.Domain{}
	maps.Copy(h.Transactions, transactions)
	maps.Copy(h.Domains, domains)
	return h
}

// fileReplay reconciles file actions: the newest for each logical file wins.
type fileReplay struct {
	// positions finds a logical file in records, which are in order of first mention.
	positions map[action.Key]int
	records   []fileRecord
}

// fileRecord has exactly one field set.
type fileRecord struct {
	add    *action.Add
	remove *action.Remove
}

func newFileReplay(capacity int) *fileReplay {
	return &fileReplay{positions: make(map[action.Key]int, capacity), records: make([]fileRecord, 0, capacity)}
}

// apply takes removes first, so a file that one commit both removes and adds stays.
func (r *fileReplay) apply(actions *action.Set) {
	for _, remove := range actions.Removes {
		r.record(remove.Key(), fileRecord{remove: remove})
	}
	for _, add := range actions.Adds {
		r.record(add.Key(), fileRecord{add: add})
	}
}

func (r *fileReplay) record(key action.Key, record fileRecord) {
	if position, seen := r.positions[key]; seen {
		r.records[position] = record
		return
	}
	r.positions[key] = len(r.records)
	r.records = append(r.records, record)
}

// result orders the live files by modification time, then as the log has them.
func (r *fileReplay) result() ([]*action.Add, []*action.Remove) {
	type rank struct {
		modified int64
		position int
	}
	ranks := make([]rank, 0, len(r.records))
	var tombstones []*action.Remove
	for position, record := range r.records {
		if record.add != nil {
			ranks = append(ranks, rank{record.add.ModificationTime, position})
		} else {
			tombstones = append(tombstones, record.remove)
		}
	}
	slices.SortFunc(ranks, func(a, b rank) int {
		return cmp.Or(cmp.Compare(a.modified, b.modified), cmp.Compare(a.position, b.position))
	})
	live := make([]*action.Add, len(ranks))
	for i, rank := range ranks {
		live[i] = r.records[rank.position].add
	}
	return live, tombstones
}
