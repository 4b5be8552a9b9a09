// Package filesource reads CSV, JSON and Parquet files that belong to no table.
//
// Each file is read twice, in bounded memory. A survey of the whole file finds
// its layout, its columns, and how each of them spells numbers and dates; then
// its rows are read. What could be read in two ways is an error that names the
// file, the line and the option that settles it.
package filesource

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/filesource/internal/spelling"
	"github.com/lakesql/lakesql/internal/parallel"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

// Surveyed is a file whose layout is known.
type Surveyed struct {
	// fetched, if set, holds the file's bytes, which are known to be unchanged.
	fetched storage.Store

	File
	// Columns are those that the file has. Those of a table have its names for them.
	Columns table.Schema
	Rows    int64
	// Notices tell what was assumed or left out.
	Notices []fault.Notice

	store   storage.Store
	options *Options
	// target is the table's schema, or nil for a query.
	target table.Schema
	body   body
}

// body is a format's way to read a surveyed file.
type body interface {
	// read emits the rows as columns that the file has, until emit fails.
	read(ctx context.Context, columns table.Schema, emit func(Batch) error) error
}

// Survey reads files through. With a target, their columns are matched by name
// to its own; without one, they get the types that their values have.
func Survey(ctx context.Context, store storage.Store, files []File, options *Options, target table.Schema) ([]*Surveyed, error) {
	if target == nil && options.ignoreExtraColumns {
		return nil, fault.New("UNKNOWN_OPTION", "the option ignoreExtraColumns is only for COPY INTO").WithNext("leave it out")
	}
	if target != nil && !options.inferTypes {
		// The table's types are used either way.
		options = new(*options)
		options.inferTypes = true
	}
	surveyed := make([]*Surveyed, len(files))
	return surveyed, parallel.For(ctx, Readers(files), len(files), func(ctx context.Context, i int) (err error) {
		s := &Surveyed{File: files[i], store: store, options: options, target: target}
		switch surveyed[i] = s; options.format {
		case CSV:
			s.body, err = surveyCSV(ctx, s)
		case JSON:
			s.body, err = surveyJSON(ctx, s)
		case Parquet:
			s.body, err = surveyParquet(ctx, s)
		}
		if err == nil {
			err = s.addPartitionColumns()
		}
		return s.explain(err)
	})
}

// explain puts the file's name in front of an error.
func (f File) explain(err error) error {
	if err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	if fault.ClassOf(err) == "" {
		return fault.New("FAILED_READ_FILE", "%s could not be read", f.Location).WithCause(err).WithNext("check that the file is whole and readable")
	}
	explained := fault.From(err)
	if !strings.Contains(explained.Message, f.Location) {
		explained.Message = f.Location + ", " + explained.Message
	}
	return explained
}

func (s *Surveyed) noticef(format string, args ...any) {
	s.Notices = append(s.Notices, fault.Noticef("%s: %s", s.Location, fmt.Sprintf(format, args...)))
}

// fieldNamed finds a name in any letter case or, failing that, whatever parts its words.
func fieldNamed(fields table.Schema, name string) int {
	if exact := fields.Index(name); exact >= 0 {
		return exact
	}
	bare := func(name string) string {
		return strings.Join(strings.FieldsFunc(name, func(r rune) bool { return r == '_' || r == '-' || unicode.IsSpace(r) }), "")
	}
	alike := func(field table.Field) bool { return strings.EqualFold(bare(field.Name), bare(name)) }
	first := slices.IndexFunc(fields, alike)
	if first >= 0 && slices.ContainsFunc(fields[first+1:], alike) {
		return -1
	}
	return first
}

func extraColumn(place, name string, fields table.Schema) error {
	return fault.New("COPY_INTO_SCHEMA_MISMATCH", "%s: the table has no column or field %s", place, table.QuoteName(name)).
		WithNext("rename it to one of %s; or leave it out with the option ignoreExtraColumns = true", strings.Join(fields.Names(), ", "))
}

// addColumn records a column that a place in the file names. It returns the
// name by which the column is read, or "" if it is left out.
func (s *Surveyed) addColumn(place, name string, columnType table.Type) (string, error) {
	if s.target != nil {
		c := fieldNamed(s.target, name)
		if c < 0 && s.options.ignoreExtraColumns {
			return "", nil
		}
		if c < 0 {
			return "", extraColumn(place, name, s.target)
		}
		name, columnType = s.target[c].Name, s.target[c].Type
	}
	if s.Columns.Index(name) >= 0 {
		return "", fault.New("COLUMN_ALREADY_EXISTS", "%s: the column %s is named twice", place, table.QuoteName(name)).WithNext("rename one of the two")
	}
	if columnType.Contains(table.Variant) && s.options.format != Parquet {
		return "", fault.New("UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE", "%s: the column %s holds a variant, which is not read from text", place, table.QuoteName(name)).
			WithNext("load it from Parquet")
	}
	s.Columns = append(s.Columns, table.Column(name, columnType))
	return name, nil
}

// nullDirectory is the value by which a directory's name says NULL.
const nullDirectory = "__HIVE_DEFAULT_PARTITION__"

// addPartitionColumns adds the columns that only the names of directories hold.
func (s *Surveyed) addPartitionColumns() error {
	var kept []directoryValue
	for _, directory := range s.partition {
		if fieldNamed(s.Columns, directory.name) >= 0 {
			continue
		}
		var profile spelling.Profile
		if directory.value != nullDirectory {
			profile.Observe(directory.value, 0, &spelling.Convention{})
		}
		valueType := profile.Type(spelling.Convention{})
		if valueType.Kind != table.Void && valueType.Kind != table.Long && valueType.Kind != table.Date {
			valueType = table.Of(table.String)
		}
		name, err := s.addColumn("its directory", directory.name, valueType)
		if err != nil {
			return err
		}
		kept = append(kept, directoryValue{name, directory.value})
	}
	s.partition = kept
	return nil
}

var errEnough = errors.New("no more rows are wanted")

// Read streams the file's rows as these columns. Those that it lacks are NULL.
// It fails if the file has changed since it was found.
func (s *Surveyed) Read(ctx context.Context, columns table.Schema) func(yield func(Batch, error) bool) {
	return func(yield func(Batch, error) bool) {
		stored, constants, err := s.split(columns)
		if err == nil {
			err = s.body.read(ctx, stored, func(batch Batch) error {
				arrays, rest := make([]arrow.Array, len(columns)), batch.Rows.Columns()
				for c, column := range columns {
					if value, ok := constants[c]; ok {
						arrays[c] = table.Repeat(column.Type, value, int(batch.Rows.NumRows()))
					} else {
						arrays[c], rest = rest[0], rest[1:]
					}
				}
				batch.Rows, batch.file = array.NewRecordBatch(columns.Arrow(), arrays, batch.Rows.NumRows()), s.File
				if !yield(batch, nil) {
					return errEnough
				}
				return nil
			})
		}
		if err == nil && s.fetched == nil {
			err = s.checkUnchanged(ctx)
		}
		if err != nil && !errors.Is(err, errEnough) {
			yield(Batch{}, s.explain(err))
		}
	}
}

// split parts the columns that the file stores from those that have one value throughout.
func (s *Surveyed) split(columns table.Schema) (stored table.Schema, constants map[int]table.Value, err error) {
	constants = map[int]table.Value{}
	for c, column := range columns {
		d := slices.IndexFunc(s.partition, func(d directoryValue) bool { return strings.EqualFold(d.name, column.Name) })
		switch {
		case d >= 0 && s.partition[d].value != nullDirectory:
			plain := spelling.Convention{Env: s.options.convention.Env, Mark: '.', DropZeros: true}
			if constants[c], err = plain.Parse(s.partition[d].value, column.Type); err != nil {
				return nil, nil, inColumn("its directory", column.Name, ofValue(s.partition[d].value, err))
			}
		case d >= 0, s.Columns.Index(column.Name) < 0:
			constants[c] = table.Null
		default:
			stored = append(stored, column)
		}
	}
	return stored, constants, nil
}

func (s *Surveyed) checkUnchanged(ctx context.Context) error {
	now, err := s.store.Stat(ctx, s.Location)
	if err == nil && (now.Size != s.Size || !now.Modified.Equal(s.Modified)) {
		return fault.New("FILE_CHANGED_WHILE_READ", "%s changed while it was being read", s.Location).WithNext("run the statement again when the file is complete")
	}
	return err
}

// ofValue puts a value in front of what is wrong with it.
func ofValue(text string, err error) error {
	explained := fault.From(err)
	explained.Message = fmt.Sprintf("%.80q %s", text, explained.Message)
	return explained
}

func inColumn(place, column string, err error) error {
	explained := fault.From(err)
	explained.Message = fmt.Sprintf("%s, column %s: %s", place, table.QuoteName(column), explained.Message)
	return explained
}

func atLine(line int64) string { return fmt.Sprintf("line %d", line) }
