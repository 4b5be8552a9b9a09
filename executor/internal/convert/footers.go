// Package convert reads the footers of the Parquet files that CONVERT TO DELTA
// adopts, and finds the one schema as which every engine can read them all. Files
// that have none are an error that names one of them. It writes nothing.
package convert

import (
	"context"
	"slices"
	"sync"

	"github.com/lakesql/lakesql/internal/datafile"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/parallel"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

// Survey reads a conversion's files.
type Survey struct {
	Store   storage.Store
	Threads int
	// Advance is told, concurrently, of each footer that has been read.
	Advance func(files int64)
}

// Found is what a survey learns.
type Found struct {
	// Files have their row counts and statistics.
	Files   []table.AdoptedFile
	Columns table.Schema
	Notices []fault.Notice
}

// Run surveys the files of a plan.
func (s Survey) Run(ctx context.Context, planned *plan.Convert) (Found, error) {
	files, schemas, err := s.readFooters(ctx, planned)
	if err != nil {
		return Found{}, err
	}
	merger := schemaMerger{partitionColumns: planned.PartitionColumns}
	columns, err := merger.mergeAll(files, schemas)
	if err != nil {
		return Found{}, err
	}
	for _, file := range files {
		for i, leaf := range file.Columns {
			_, file.Columns[i].Path, _ = columns.Find(leaf.Path)
		}
	}
	return Found{Files: files, Columns: columns, Notices: merger.notices}, nil
}

// readFooters also returns the schema of each file. Files of one schema share it.
func (s Survey) readFooters(ctx context.Context, planned *plan.Convert) ([]table.AdoptedFile, []*table.Schema, error) {
	files, schemas := slices.Clone(planned.Files), make([]*table.Schema, len(planned.Files))
	if len(files) == 0 {
		return files, schemas, nil
	}
	var lock sync.Mutex
	distinct := map[string]*table.Schema{}
	err := parallel.For(ctx, storage.Fetchers(files[0].Location, s.Threads), len(files), func(ctx context.Context, i int) error {
		columns, err := s.readFooter(ctx, &files[i].NewFile, !planned.NoStatistics)
		if err != nil {
			return err
		}
		s.Advance(1)
		key := table.StructOf(columns...).String()
		lock.Lock()
		defer lock.Unlock()
		if known := distinct[key]; known == nil || !table.StructOf(*known...).Equal(table.StructOf(columns...)) {
			distinct[key] = &columns
		}
		schemas[i] = distinct[key]
		return nil
	})
	return files, schemas, err
}

func (s Survey) readFooter(ctx context.Context, file *table.NewFile, withStats bool) (table.Schema, error) {
	reader, err := datafile.Open(ctx, s.Store, file.Location, file.Size)
	if err != nil {
		return nil, fault.From(err).WithNext("every visible file must be whole Parquet: repair it, move it away, or start its name with _")
	}
	defer reader.Close()
	if name, ok := reader.NanosecondColumn(); ok {
		return nil, fault.New("PARQUET_TYPE_ILLEGAL", "%s holds %s in nanoseconds, which Delta has no type for and Spark cannot read", file.Location, name).
			WithNext("rewrite the file in microseconds; in pyarrow or pandas, with coerce_timestamps='us'")
	}
	columns, err := reader.Schema()
	if err != nil {
		return nil, fault.From(err).WithNext("rewrite the file with that column changed or left out")
	}
	if file.Rows = reader.Rows(); withStats {
		file.Columns, err = reader.FooterStats(columns)
	}
	return columns, err
}
