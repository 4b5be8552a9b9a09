package translate

import (
	"math"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/apache/iceberg-go"

	"github.com/lakesql/lakesql/internal/table"
)

// Stats returns what a manifest says of a data file's columns, and what follows
// from the file's partition.
func Stats(columns table.Schema, file iceberg.DataFile, spec *table.PartitionSpec, partition []table.Value) table.Stats {
	return &fileStats{columns: columns, file: file, spec: spec, partition: partition}
}

type fileStats struct {
	columns   table.Schema
	file      iceberg.DataFile
	spec      *table.PartitionSpec
	partition []table.Value

	// The file hands out only copies of its maps, so they are asked for once.
	fetch               sync.Once
	values, nulls, nans map[int]int64
	lower, upper        map[int][]byte
}

func (s *fileStats) Column(path table.Path) table.ColumnStats {
	field, path, ok := s.columns.Find(path)
	if !ok || field.Type.Kind.Nested() || field.Form.Kind == table.SpatialForm {
		return table.NoStats
	}
	stats := s.recorded(field, len(path) > 1)
	for i, part := range s.spec.Fields {
		if len(part.Source) == len(path) && part.Source.String() == path.String() {
			stats = withPartition(stats, field, part, s.partition[i])
		}
	}
	return stats
}

func (s *fileStats) recorded(field table.Field, inStruct bool) table.ColumnStats {
	s.fetch.Do(func() {
		s.values, s.nulls, s.nans = s.file.ValueCounts(), s.file.NullValueCounts(), s.file.NaNValueCounts()
		s.lower, s.upper = s.file.LowerBoundValues(), s.file.UpperBoundValues()
	})
	id, stats := int(field.ID), table.ColumnStats{Nulls: table.Unknown, Rows: s.file.Count()}
	// Some writers do not count the rows in which an enclosing struct is NULL.
	if nulls, ok := s.nulls[id]; ok && nulls >= 0 && (!inStruct || s.values[id] == stats.Rows) {
		stats.Nulls = nulls
	}
	// Writers disagree on the order of UUIDs.
	if field.Form.Kind == table.UUIDForm {
		return stats
	}
	stats.Min, stats.Max = Bound(field, s.lower[id]), Bound(field, s.upper[id])
	if !field.Type.Kind.Floating() {
		return stats
	}
	if stats.Min.IsNull() || stats.Max.IsNull() {
		// Where old writers let NaN into one bound, the other may be wrong too.
		stats.Min, stats.Max = table.Null, table.Null
	}
	if nans, ok := s.nans[id]; ok && nans >= 0 {
		if stats.NaNCovered = true; nans > 0 {
			stats.Max = table.FloatValue(math.NaN())
		}
	}
	return stats
}

// withPartition adds what a partition value implies of its source column.
func withPartition(stats table.ColumnStats, source table.Field, part table.PartitionField, value table.Value) table.ColumnStats {
	name, argument, _ := strings.Cut(strings.TrimSuffix(part.Transform, "]"), "[")
	var low, high table.Value
	switch name {
	case table.IdentityTransform:
		stats.Min, stats.Max, stats.NaNCovered = value, value, true
	case "year", "month", "day", "hour":
		low, high = period(source, name, value.Int())
	case "truncate", "bucket":
		if Wrapped(part, value) {
			break
		}
		if name == "truncate" {
			low, high = truncated(source, argument, value)
		}
		earlier := stats.MayHold
		stats.MayHold = func(candidate table.Value) bool {
			derived, err := part.Apply(candidate)
			return (err != nil || derived.Equal(value)) && (earlier == nil || earlier(candidate))
		}
	default:
		return stats
	}
	if value.IsNull() {
		return table.ColumnStats{NaNCovered: true, Nulls: stats.Rows, Rows: stats.Rows}
	}
	if stats.Nulls = 0; stats.Min.IsNull() {
		stats.Min = low
	}
	if stats.Max.IsNull() {
		stats.Max = high
	}
	return stats
}

// Wrapped reports whether a partition value is of one of the least integers, which truncate
// wraps round to the greatest. Once an int is widened, its rows no longer lead to that value.
func Wrapped(part table.PartitionField, value table.Value) bool {
	if !part.Type.Kind.Integral() || !strings.HasPrefix(part.Transform, "truncate") {
		return false
	}
	again, err := part.Apply(value)
	return err == nil && !again.Equal(value)
}

// period bounds the dates or timestamps of a year, month, day or hour since 1970.
func period(source table.Field, unit string, number int64) (low, high table.Value) {
	start := func(n int64) time.Time {
		switch unit {
		case "year":
			return time.Date(1970+int(n), time.January, 1, 0, 0, 0, 0, time.UTC)
		case "month":
			return time.Date(1970, time.January+time.Month(n), 1, 0, 0, 0, 0, time.UTC)
		case "day":
			return time.Unix(n*86_400, 0)
		default:
			return time.Unix(n*3600, 0)
		}
	}
	from, until := start(number), start(number+1)
	if number <= 0 {
		from = start(number - 1) // early writers rounded towards 1970
	}
	const farthestYear = 200_000 // that microseconds reach, roughly
	switch {
	case source.Form.Counted() || from.Year() < -farthestYear || from.Year() > farthestYear:
		return table.Null, table.Null
	case source.Type.Kind == table.Date:
		return table.IntValue(from.Unix() / 86_400), table.IntValue(until.Unix()/86_400 - 1)
	default:
		return table.IntValue(from.UnixMicro()), table.IntValue(until.UnixMicro() - 1)
	}
}

// truncated bounds the values that are cut down to one.
func truncated(source table.Field, argument string, value table.Value) (low, high table.Value) {
	if !source.Type.Kind.Integral() {
		return value, table.Null
	}
	width, err := strconv.ParseInt(argument, 10, 32)
	reaches := func(greatest int64) bool { return value.Int() <= greatest && value.Int() > greatest-width }
	if err != nil || reaches(math.MaxInt32) || reaches(math.MaxInt64) {
		return table.Null, table.Null
	}
	return value, table.IntValue(value.Int() + width - 1)
}
