package executor

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/lakesql/lakesql/internal/datafile"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/parallel"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/settings"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

var convertColumns = table.Schema{
	table.PathColumn("path"),
	table.Column("num_files", table.Of(table.Long)),
	table.Column("num_rows", table.Of(table.Long)),
	table.SizeColumn("size_bytes"),
	table.Column("schema", table.Of(table.String)),
}

func (s *Session) convert(ctx context.Context, planned *plan.Convert) (table.Rows, error) {
	files, schemas, err := s.readFooters(ctx, planned)
	if err != nil {
		return table.Rows{}, err
	}
	merger := schemaMerger{partitionColumns: planned.PartitionColumns}
	columns, err := merger.mergeAll(files, schemas)
	if err != nil {
		return table.Rows{}, err
	}
	s.notify(merger.notices...)
	drafted, snapshot, err := planned.Conversion.Draft(table.Definition{Schema: columns, Partitioning: table.PartitionBy(planned.PartitionColumns.Names()...)})
	if err != nil {
		return table.Rows{}, explainUnconvertible(err)
	}
	if protocol := snapshot.Protocol; protocol.ReaderVersion > 1 {
		s.notify(fault.Noticef("the columns' types need reader version %d (features: %s); older engines may refuse the table",
			protocol.ReaderVersion, strings.Join(protocol.Features, ", ")))
	}
	var rows int64
	for _, file := range files {
		rows += file.Rows
		for i, leaf := range file.Columns {
			_, file.Columns[i].Path, _ = columns.Find(leaf.Path)
		}
	}
	result := table.RowsOf(convertColumns, []table.Value{
		table.StringValue(drafted.Location()), table.IntValue(int64(len(files))), table.IntValue(rows),
		table.IntValue(planned.Size()), table.StringValue(table.StructOf(columns...).String()),
	})
	if planned.DryRun {
		result.Summary = []fault.Notice{fault.Noticef("would convert %s; nothing was written", units.Count(len(files), "file"))}
		return result, nil
	}
	if err := planned.Conversion.CheckUnchanged(ctx); err != nil {
		return table.Rows{}, err
	}
	// Not s.commit, which deletes the files of a commit that fails.
	receipt, err := drafted.Adopt(ctx, snapshot, table.Adoption{Files: files, NoStatistics: planned.NoStatistics, UserMetadata: settings.UserMetadata.Get(s.settings)})
	s.notify(receipt.Notices...)
	result.Summary = []fault.Notice{fault.Noticef("from now on write to it only as a Delta table: queries ignore other Parquet files there, and VACUUM deletes them")}
	return result, err
}

// explainUnconvertible replaces advice that is meant for CREATE TABLE.
func explainUnconvertible(err error) error {
	if class := fault.ClassOf(err); class == "DELTA_INVALID_CHARACTERS_IN_COLUMN_NAMES" || class == "DELTA_UNSUPPORTED_DATA_TYPES" {
		return fault.From(err).WithNext("rewrite the files with that column changed or left out")
	}
	return err
}

// readFooters returns the files with their row counts and statistics, and the
// schema of each. Files of one schema share it.
func (s *Session) readFooters(ctx context.Context, planned *plan.Convert) ([]table.AdoptedFile, []*table.Schema, error) {
	files, schemas := slices.Clone(planned.Files), make([]*table.Schema, len(planned.Files))
	advance, finish := s.startTask(Progress{Task: "Reading footers", Total: int64(len(files))})
	defer finish()
	var lock sync.Mutex
	distinct := map[string]*table.Schema{}
	err := parallel.For(ctx, s.footerReaders(files), len(files), func(ctx context.Context, i int) error {
		columns, err := s.readFooter(ctx, &files[i].NewFile, !planned.NoStatistics)
		if err != nil {
			return err
		}
		advance(1)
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

func (s *Session) footerReaders(files []table.AdoptedFile) int {
	if len(files) == 0 {
		return 1
	}
	return storage.Fetchers(files[0].Location, s.config.Threads)
}

func (s *Session) readFooter(ctx context.Context, file *table.NewFile, withStats bool) (table.Schema, error) {
	reader, err := datafile.Open(ctx, s.store, file.Location, file.Size)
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
