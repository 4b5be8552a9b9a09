package query

import (
	"context"
	"errors"
	"io/fs"
	"iter"
	"sync"
	"sync/atomic"

	"github.com/apache/arrow-go/v18/arrow"
	"golang.org/x/sync/semaphore"

	"github.com/lakesql/lakesql/internal/batch"
	"github.com/lakesql/lakesql/internal/datafile"
	"github.com/lakesql/lakesql/internal/expr"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/parallel"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

// scanner opens a scan's files, and decodes and filters their row groups, in parallel.
type scanner struct {
	Config
	scan    *plan.Scan
	pruner  *expr.Pruner
	advance func(bytes int64)
	numbers map[*table.File]int64
	// decoding bounds the bytes of the row groups that are being read.
	decoding *semaphore.Weighted

	mutex sync.Mutex
	open  map[*openFile]bool
}

// openFile is closed when none of its row groups is left to read.
type openFile struct {
	*datafile.TableFile
	source *table.File
	unread atomic.Int32
}

// rowGroup is one unit of a scan's work.
type rowGroup struct {
	file  *openFile
	index int
	// cost is its part of scanner.decoding.
	cost int64
}

func (r *runner) scan(ctx context.Context, scan *plan.Scan, shown bool) table.Batches {
	return batch.Stream(func(emit batch.Emit) error {
		s := &scanner{
			Config: r.Config, scan: scan, pruner: expr.NewPruner(scan.Where.Expr, scan.Columns), advance: func(int64) {},
			decoding: semaphore.NewWeighted(r.Memory / readAheadShare), open: map[*openFile]bool{}, numbers: numberFiles(scan),
		}
		if shown {
			if err := s.checkFiles(ctx); err != nil {
				return err
			}
		} else {
			var finish func()
			s.advance, finish = r.StartScan(scan)
			defer finish()
		}
		defer s.closeRest()
		workers := s.fetchers(datafile.RemoteMemory)
		return batch.Each(fanOut[rowGroup, arrow.RecordBatch]{
			workers: workers, ahead: s.Memory / readAheadShare / int64(workers), weigh: batch.Size, expand: s.read,
		}.run(ctx, s.rowGroups), emit)
	})
}

// fetchers is how many files to work on at once, if one from an object store holds that many bytes.
func (s *scanner) fetchers(holding int64) int {
	if len(s.scan.Files) == 0 {
		return s.Threads
	}
	return max(s.Threads, min(storage.Fetchers(s.scan.Files[0].Location, s.Threads), int(s.Memory/readAheadShare/holding)))
}

// checkFiles finds a missing file before any row is shown.
func (s *scanner) checkFiles(ctx context.Context) error {
	checks := fanOut[*table.File, storage.Entry]{
		workers: s.fetchers(1 << 10), weigh: func(storage.Entry) int64 { return 0 },
		expand: func(ctx context.Context, file *table.File) iter.Seq2[storage.Entry, error] {
			return func(yield func(storage.Entry, error) bool) {
				entry, err := s.Store.Stat(ctx, file.Location)
				yield(entry, s.explainMissing(err, file))
			}
		},
	}
	for _, err := range checks.run(ctx, s.files) {
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *scanner) explainMissing(err error, file *table.File) error {
	if !errors.Is(err, fs.ErrNotExist) || fault.ClassOf(err) != "" {
		return err
	}
	target := s.scan.Target
	return fault.New("FAILED_READ_FILE.FILE_NOT_EXIST", "version %d of %s needs %s, which is missing", target.Snapshot.Version, target.Name, file.Location).
		WithNext("if VACUUM ran meanwhile, run the query again; otherwise put the file back from a backup")
}

func (s *scanner) files(context.Context) iter.Seq2[*table.File, error] {
	return func(yield func(*table.File, error) bool) {
		for _, file := range s.scan.Files {
			if !yield(file, nil) {
				return
			}
		}
	}
}

// rowGroups streams the row groups that are worth reading, as memory allows.
func (s *scanner) rowGroups(ctx context.Context) iter.Seq2[rowGroup, error] {
	return func(yield func(rowGroup, error) bool) {
		opener := fanOut[*table.File, rowGroup]{
			workers: s.fetchers(datafile.SmallRemoteFile), weigh: func(rowGroup) int64 { return 0 },
			// A file is read with the context that opened it, which must outlast the opener.
			expand: func(_ context.Context, file *table.File) iter.Seq2[rowGroup, error] { return s.rowGroupsOf(ctx, file) },
		}
		for group, err := range opener.run(ctx, s.files) {
			if err == nil {
				err = s.decoding.Acquire(ctx, group.cost)
			}
			if !yield(group, err) || err != nil {
				return
			}
		}
	}
}

func (s *scanner) rowGroupsOf(ctx context.Context, source *table.File) iter.Seq2[rowGroup, error] {
	return func(yield func(rowGroup, error) bool) {
		snapshot := s.scan.Target.Snapshot
		opened, err := datafile.OpenTableFile(ctx, s.Store, snapshot, source)
		if err != nil {
			yield(rowGroup{}, s.explainMissing(err, source))
			return
		}
		file, groups := &openFile{TableFile: opened, source: source}, opened.RowGroups()
		s.mutex.Lock()
		s.open[file] = true
		s.mutex.Unlock()
		file.unread.Add(1)
		defer s.release(file)
		for _, index := range worthReading(opened, s.scan, s.pruner) {
			cost := groups[index].Size * int64(len(s.scan.Columns)) / int64(len(snapshot.Schema))
			file.unread.Add(1)
			if !yield(rowGroup{file: file, index: index, cost: min(cost, s.Memory/readAheadShare)}, nil) {
				return
			}
		}
	}
}

func worthReading(file *datafile.TableFile, scan *plan.Scan, pruner *expr.Pruner) []int {
	var indices []int
	for index, group := range file.RowGroups() {
		if group.Rows > group.DeletedRows && (scan.Where.Expr == nil || pruner.MayMatch(file.Stats(index))) {
			indices = append(indices, index)
		}
	}
	return indices
}

func (s *scanner) read(ctx context.Context, group rowGroup) table.Batches {
	return func(yield func(arrow.RecordBatch, error) bool) {
		defer s.decoding.Release(group.cost)
		defer s.release(group.file)
		filter(s.readWithMetadata(ctx, group), s.scan.Where.Expr)(yield)
	}
}

func (s *scanner) release(file *openFile) {
	if file.unread.Add(-1) > 0 {
		return
	}
	s.mutex.Lock()
	delete(s.open, file)
	s.mutex.Unlock()
	file.Close()
	s.advance(file.source.Size)
}

// closeRest closes the files of a scan that ended early. No worker is left by then.
func (s *scanner) closeRest() {
	for file := range s.open {
		file.Close()
	}
}

// CountRowGroups reads the footers of a scan's files, and counts the row groups
// that the scan would read and all that they have.
func CountRowGroups(ctx context.Context, config Config, scan *plan.Scan) (read, total int64, err error) {
	s := &scanner{Config: config, scan: scan, pruner: expr.NewPruner(scan.Where.Expr, scan.Columns)}
	var worthwhile, all atomic.Int64
	err = parallel.For(ctx, s.fetchers(datafile.SmallRemoteFile), len(scan.Files), func(ctx context.Context, i int) error {
		file, err := datafile.OpenTableFile(ctx, config.Store, scan.Target.Snapshot, scan.Files[i])
		if err != nil {
			return s.explainMissing(err, scan.Files[i])
		}
		defer file.Close()
		worthwhile.Add(int64(len(worthReading(file, scan, s.pruner))))
		all.Add(int64(len(file.RowGroups())))
		return nil
	})
	return worthwhile.Load(), all.Load(), err
}
