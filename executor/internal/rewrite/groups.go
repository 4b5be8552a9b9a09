package rewrite

import (
	"cmp"
	"context"
	"math"
	"sync"

	"github.com/google/uuid"
	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/lakesql/lakesql/internal/datafile"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/parallel"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

// Options are what rewriting files needs beyond a Config.
type Options struct {
	// MinSize is the size under which a compaction leaves at most one file.
	MinSize int64
	// CopyRowGroups lets large row groups be copied without decoding them.
	CopyRowGroups bool
	// LargeRows, unless 0, is how many rows make a row group large.
	LargeRows int64
	// VOrderCodec stands in for Config.Codec in groups with VOrder.
	VOrderCodec string
	// ConcurrentGroups, unless 0, is the most that are rewritten at once.
	ConcurrentGroups int
	// Advance is told, concurrently, of progress through the input files' bytes.
	Advance func(bytes int64)
}

// Outcome is the files that hold exactly the live rows of some groups.
type Outcome struct {
	Files           []table.NewFile
	CopiedRowGroups int64
}

// Sum joins outcomes into one.
func Sum(outcomes ...Outcome) Outcome {
	var total Outcome
	for _, outcome := range outcomes {
		total.Files = append(total.Files, outcome.Files...)
		total.CopiedRowGroups += outcome.CopiedRowGroups
	}
	return total
}

// assumedExpansion is a generous ratio of a file's size in memory to that on disk.
const assumedExpansion = 16

// maxClosingGroups may wait for the disk at once, while workers go on to the next.
const maxClosingGroups = 32

// Groups rewrites each group's files, and returns an outcome for each. If it fails,
// it leaves no new file behind. Small groups run side by side, and a large one
// gets every worker.
func Groups(ctx context.Context, config Config, options Options, groups []plan.RewriteGroup) ([]Outcome, error) {
	config = config.fetching(groups)
	workers, outcomes := int64(config.workers()), make([]Outcome, len(groups))
	idle, spares := semaphore.NewWeighted(workers), new(sync.Pool)
	all, running := errgroup.WithContext(ctx)
	all.SetLimit(min(int(workers)+maxClosingGroups, cmp.Or(options.ConcurrentGroups, math.MaxInt)))
	next := 0
	for store, err := range parallel.Ahead(running, groupsAhead, groups, config.hold) {
		if err != nil {
			all.Go(func() error { return err })
			break
		}
		i, group := next, groups[next]
		next++
		claimed := min(workers, 1+table.TotalSize(group.Files)*assumedExpansion/max(1, config.workerMemory()))
		if idle.Acquire(running, claimed) != nil {
			break
		}
		share := config
		share.Threads, share.Memory = int(claimed)*config.workerThreads(), claimed*(config.Memory/workers)
		share.Store, share.fetchMemory = store, claimed*(config.fetchMemory/2/workers)
		all.Go(func() (err error) {
			release := sync.OnceFunc(func() {
				if held, ok := store.(storage.Holding); ok {
					clear(held.Files) // all has been read
				}
				idle.Release(claimed)
			})
			defer release()
			defer fault.Recover(&err)
			outcomes[i], err = rewriteGroup(running, share, options, group, spares, release)
			return err
		})
	}
	err := all.Wait()
	if err == nil {
		err = ctx.Err()
	}
	if err != nil {
		config.Discard(ctx, Sum(outcomes...).Files)
		return nil, err
	}
	return outcomes, nil
}

// groupRewrite is the work on one group.
type groupRewrite struct {
	*pipeline
	group plan.RewriteGroup
	// columns are what is read from the old files and written to the new.
	columns table.Schema
	// spans hold the group's live rows, of which there are rows.
	spans []span
	rows  int64
	// largeRows is the fewest rows for which a row group is copied.
	largeRows int64
}

// rewriteGroup returns the files that it made even if they fail the row check.
// It calls encoded once it only waits for the disk.
func rewriteGroup(ctx context.Context, config Config, options Options, group plan.RewriteGroup, spares *sync.Pool, encoded func()) (Outcome, error) {
	columns := config.Snapshot.RewrittenSchema()
	p, err := newPipeline(config, columns)
	if err != nil {
		return Outcome{}, err
	}
	p.minSize, p.spares, p.encoded = options.MinSize, spares, encoded
	if group.Ordering.VOrder {
		p.compression = datafile.Compression{Codec: options.VOrderCodec, Harder: true}
	}
	r := &groupRewrite{pipeline: p, group: group, columns: columns, largeRows: cmp.Or(options.LargeRows, minCopiedRows)}
	streamed := group.SortBy != nil || group.Into != nil
	if err := r.survey(ctx, options.CopyRowGroups && !streamed && !group.Cluster && !group.Ordering.VOrder); err != nil {
		return Outcome{}, err
	}
	write, passes := r.compact, int64(1)
	if group.Cluster {
		r.group.Ordering.Run = uuid.NewString()
		write, passes = r.cluster, clusterPasses
	}
	if streamed {
		write, passes = r.stream, max(passes, sortPasses)
	}
	progress := meter{bytes: table.TotalSize(group.Files), steps: passes * r.rows, report: options.Advance}
	p.advance = progress.advance
	var outcome Outcome
	if r.rows > 0 {
		if outcome.Files, err = write(ctx); err != nil {
			return Outcome{}, err
		}
	}
	progress.advance(progress.steps)
	for _, part := range r.spans {
		if part.copyable {
			outcome.CopiedRowGroups += int64(len(part.groups))
		}
	}
	return outcome, table.CheckWritten(outcome.Files, r.rows)
}

// placement keeps the rows in the partition, and under the spec, that they came from.
func (r *groupRewrite) placement() table.Placement {
	return table.Placement{Spec: r.group.Spec(), Partition: r.group.Partition, Ordering: r.group.Ordering}
}

// meter turns steps of work into a share of a group's bytes.
type meter struct {
	bytes, steps int64
	report       func(bytes int64)

	mutex          sync.Mutex
	done, reported int64
}

func (m *meter) advance(steps int64) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	reached := m.bytes
	if m.done += steps; m.done < m.steps {
		reached = int64(float64(m.bytes) * float64(m.done) / float64(m.steps))
	}
	m.report(reached - m.reported)
	m.reported = reached
}
