package schedule

import (
	"fmt"
	"time"

	"github.com/lakesql/lakesql/internal/units"
)

// Backoff makes what keeps failing sit out runs: none after its first failure,
// then 1, 3, 7 and so on, but it is tried at least daily. A run in which it
// neither fails nor sits out clears its record.
type Backoff[Key comparable] struct {
	longestRest int
	records     map[Key]record
	failed      map[Key]string
}

type record struct {
	failures, rest int
	cause          string
}

// NewBackoff returns a Backoff for runs that are an interval apart. With no interval, nothing rests.
func NewBackoff[Key comparable](interval time.Duration) *Backoff[Key] {
	b := &Backoff[Key]{records: map[Key]record{}, failed: map[Key]string{}}
	if interval > 0 {
		b.longestRest = max(int(day/interval)-1, 0)
	}
	return b
}

// Postponed says why something sits out this run, or returns "".
func (b *Backoff[Key]) Postponed(key Key) string {
	record := b.records[key]
	if record.rest == 0 {
		return ""
	}
	return fmt.Sprintf("postponed after %s in a row; it is tried again in %s; last failure: %s",
		units.Count(record.failures, "failure"), units.Count(record.rest, "run"), record.cause)
}

// Fail notes that something failed in this run.
func (b *Backoff[Key]) Fail(key Key, cause string) { b.failed[key] = cause }

// EndRun moves on to the next run.
func (b *Backoff[Key]) EndRun() {
	next := map[Key]record{}
	for key, last := range b.records {
		if last.rest > 0 {
			next[key] = record{last.failures, last.rest - 1, last.cause}
		}
	}
	for key, cause := range b.failed {
		failures := b.records[key].failures + 1
		next[key] = record{failures, min(1<<min(failures-1, 30)-1, b.longestRest), cause}
	}
	b.records, b.failed = next, map[Key]string{}
}
