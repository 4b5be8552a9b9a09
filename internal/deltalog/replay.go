package deltalog

import (
	"cmp"
	"hash/maphash"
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
	// It is keyed by hash, so that growing it and collecting garbage touch no path.
	positions map[uint64]int
	seed      maphash.Seed
	records   []fileRecord
	// files and bytes total the live files.
	files, bytes int64
}

// fileRecord has exactly one field set.
type fileRecord struct {
	add    *action.Add
	remove *action.Remove
}

func (f fileRecord) key() action.Key {
	if f.add != nil {
		return f.add.Key()
	}
	return f.remove.Key()
}

func newFileReplay(capacity int) *fileReplay {
	return &fileReplay{positions: make(map[uint64]int, capacity), seed: maphash.MakeSeed(), records: make([]fileRecord, 0, capacity)}
}

// apply takes removes first, so a file that one commit both removes and adds stays.
func (r *fileReplay) apply(actions *action.Set) {
	for _, remove := range actions.Removes {
		r.record(fileRecord{remove: remove})
	}
	for _, add := range actions.Adds {
		r.record(fileRecord{add: add})
	}
}

func (r *fileReplay) record(record fileRecord) {
	key := record.key()
	r.tally(record, 1)
	// Of two files with one hash, the second takes the next free number.
	for hash := maphash.Comparable(r.seed, key); ; hash++ {
		position, taken := r.positions[hash]
		if !taken {
			r.positions[hash] = len(r.records)
			r.records = append(r.records, record)
			return
		}
		if r.records[position].key() == key {
			r.tally(r.records[position], -1)
			r.records[position] = record
			return
		}
	}
}

func (r *fileReplay) tally(record fileRecord, sign int64) {
	if record.add != nil {
		r.files, r.bytes = r.files+sign, r.bytes+sign*record.add.Size
	}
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
