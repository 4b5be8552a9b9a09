package rewrite

import (
	"context"
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"

	"github.com/RoaringBitmap/roaring/v2/roaring64"
	"github.com/apache/arrow-go/v18/arrow"
	"github.com/google/uuid"

	"github.com/lakesql/lakesql/internal/batch"
	"github.com/lakesql/lakesql/internal/datafile"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

type row = []table.Value

var (
	long, text = table.Of(table.Long), table.Of(table.String)
	// points has a serial id, and two independent random columns.
	points = table.Schema{table.Column("id", long), table.Column("x", long), table.Column("y", text)}
)

func randomPoints(count int) []row {
	random, rows := rand.New(rand.NewPCG(1, 2)), make([]row, count)
	for i := range rows {
		rows[i] = row{table.IntValue(int64(i)), table.IntValue(random.Int64()), table.StringValue("sensor-" + strconv.Itoa(random.IntN(1<<30)))}
	}
	return rows
}

// fixture is a table without a log.
type fixture struct {
	*testing.T
	table.SnapshotSource
	Config
	options Options
	root    string
}

func newFixture(t *testing.T, schema table.Schema) *fixture {
	f := &fixture{T: t, root: t.TempDir(), options: Options{CopyRowGroups: true, VOrderCodec: "zstd", Advance: func(int64) {}}}
	f.Config = Config{
		Store: &storage.Local{}, Snapshot: &table.Snapshot{Schema: schema, Source: f},
		TargetSize: 1 << 30, Memory: 256 << 20, Threads: 3, SpillDirectory: t.TempDir(), Discard: f.discard,
	}
	return f
}

func (f *fixture) NewFileLocation(table.Placement) string {
	return storage.Join(f.root, uuid.NewString()+".parquet")
}

func (f *fixture) discard(_ context.Context, files []table.NewFile) {
	for _, file := range files {
		f.must(os.Remove(file.Location))
	}
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

// deletions is a file's record of deleted rows.
type deletions struct{ positions *roaring64.Bitmap }

func (d deletions) Deleted(context.Context) (*roaring64.Bitmap, error) { return d.positions, nil }
func (d deletions) Stats() table.Stats                                 { return d }
func (deletions) Column(table.Path) table.ColumnStats                  { return table.NoStats }

func committed(files []table.NewFile) []*table.File {
	live := make([]*table.File, len(files))
	for i, file := range files {
		live[i] = &table.File{Location: file.Location, Size: file.Size, Rows: file.Rows, Partition: file.Partition, Source: deletions{}}
	}
	return live
}

// add writes rows as files of perFile rows each.
func (f *fixture) add(rows []row, perFile int) []*table.File {
	f.Helper()
	var files []*table.File
	for chunk := range slices.Chunk(rows, perFile) {
		written, err := Write(f.Context(), f.Config, table.RowsOf(f.Snapshot.Schema, chunk...).Batches)
		f.must(err)
		files = append(files, committed(written)...)
	}
	return files
}

func (f *fixture) rewrite(group plan.RewriteGroup) Outcome {
	f.Helper()
	outcome, err := Groups(f.Context(), f.Config, f.options, []plan.RewriteGroup{group})
	f.must(err)
	return outcome[0]
}

func zOrder(files []*table.File, paths ...table.Path) plan.RewriteGroup {
	return plan.RewriteGroup{Files: files, Cluster: true, Ordering: table.Ordering{ZOrderBy: paths}}
}

func (f *fixture) read(files ...table.NewFile) []row {
	f.Helper()
	var rows []row
	for _, file := range committed(files) {
		read, err := table.Collect(datafile.Scan(f.Context(), f.Store, f.Snapshot, file, datafile.Selection{Columns: f.Snapshot.Schema}))
		f.must(err)
		rows = append(rows, read...)
	}
	return rows
}

func compareRows(a, b row) int { return slices.CompareFunc(a, b, table.Compare) }

func sameRows(a, b []row) bool {
	return slices.CompareFunc(slices.SortedFunc(slices.Values(a), compareRows), slices.SortedFunc(slices.Values(b), compareRows), compareRows) == 0
}

func (f *fixture) wantRows(files []table.NewFile, want []row) {
	f.Helper()
	if got := f.read(files...); !sameRows(got, want) {
		f.Errorf("the files hold %d rows that are not the %d wanted", len(got), len(want))
	}
}

func (f *fixture) rowGroups(file table.NewFile) []datafile.RowGroup {
	f.Helper()
	reader, err := datafile.Open(f.Context(), f.Store, file.Location, file.Size)
	f.must(err)
	defer reader.Close()
	return reader.RowGroups()
}

func (f *fixture) stored() []string {
	f.Helper()
	names, err := fs.Glob(os.DirFS(f.root), "*")
	f.must(err)
	return names
}

func inBatchesOf(size int, schema table.Schema, rows []row) table.Batches {
	var batches []arrow.RecordBatch
	for chunk := range slices.Chunk(rows, size) {
		batches = append(batches, table.NewBatch(schema, chunk...))
	}
	return batch.Of(batches...)
}

var errInjected = errors.New("injected failure")

// faultyStore counts opens, creates, writes and closes, and fails one of them.
type faultyStore struct {
	storage.Store
	calls  atomic.Int64
	failAt int64
	fail   func() error
}

func (s *faultyStore) trip() error {
	if s.calls.Add(1) == s.failAt {
		return s.fail()
	}
	return nil
}

func (s *faultyStore) Open(ctx context.Context, location string) (storage.Reader, error) {
	if err := s.trip(); err != nil {
		return nil, err
	}
	return s.Store.Open(ctx, location)
}

func (s *faultyStore) Create(ctx context.Context, location string) (storage.Writer, error) {
	if err := s.trip(); err != nil {
		return nil, err
	}
	writer, err := s.Store.Create(ctx, location)
	return faultyWriter{writer, s}, err
}

type faultyWriter struct {
	storage.Writer
	store *faultyStore
}

func (w faultyWriter) Write(data []byte) (int, error) {
	if err := w.store.trip(); err != nil {
		return 0, err
	}
	return w.Writer.Write(data)
}

func (w faultyWriter) Close() error {
	if err := w.store.trip(); err != nil {
		w.Abort()
		return err
	}
	return w.Writer.Close()
}
