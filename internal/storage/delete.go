package storage

import (
	"cmp"
	"context"
	"errors"
	"io/fs"

	"github.com/lakesql/lakesql/internal/parallel"
)

const (
	// batchSize is the most files that any store deletes in one request.
	batchSize = 1000
	// batchesAtOnce already exceeds the rate of deletions that S3 promises for a prefix.
	batchesAtOnce = 8
	// stretchSize neighbours go to one worker, so that workers seldom wait for the lock of one directory.
	stretchSize = 256
)

// Deletion deletes many files.
type Deletion struct {
	Store Store
	// Workers, if set, is how many calls are made at once. With 1, a file goes only
	// after all before it, except for those that share its request to an object store.
	Workers int
	// Progress, if set, is told concurrently of files that have been dealt with.
	Progress func(files int64)
}

// Run stops at the first failure, and reports which files it deleted. A file that
// is missing is no failure: another run was first.
func (d Deletion) Run(ctx context.Context, locations []string) (gone []bool, err error) {
	gone = make([]bool, len(locations))
	if len(locations) == 0 {
		return gone, nil
	}
	workers := cmp.Or(d.Workers, Workers(locations[0]))
	stretch, step := min(stretchSize, (len(locations)+workers-1)/workers), 1
	if IsRemote(locations[0]) {
		workers, stretch, step = min(workers, batchesAtOnce), batchSize, batchSize
	}
	// Calls are made with the outer context: one that is cut off leaves its files uncounted.
	return gone, parallel.For(ctx, workers, (len(locations)+stretch-1)/stretch, func(running context.Context, index int) (err error) {
		start, end := index*stretch, min((index+1)*stretch, len(locations))
		for at := start; at < end && err == nil; at += step {
			for i, outcome := range d.call(ctx, locations[at:min(at+step, end)]) {
				if gone[at+i] = outcome == nil; err == nil && !errors.Is(outcome, fs.ErrNotExist) {
					err = outcome
				}
			}
			if err == nil && at+step < end {
				err = running.Err()
			}
		}
		if err == nil && d.Progress != nil {
			d.Progress(int64(end - start))
		}
		return err
	})
}

func (d Deletion) call(ctx context.Context, locations []string) []error {
	if len(locations) == 1 {
		return []error{d.Store.Delete(ctx, locations[0])}
	}
	return d.Store.DeleteAll(ctx, locations)
}
