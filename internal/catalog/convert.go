package catalog

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/catalog/internal/delta"
	"github.com/lakesql/lakesql/internal/catalog/internal/tree"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

const notParquetTable = "DELTA_CONVERT_NON_PARQUET_TABLE"

// Conversion is a checked listing of a directory that is to become a table.
type Conversion struct {
	Site Entry
	// Files are in order of location. Only their locations, sizes and times are known.
	Files   []table.AdoptedFile
	Notices []fault.Notice

	catalog *Catalog
}

// PlanConversion lists a directory of Parquet files, telling listed of them. If
// its Site exists, it is a Delta table already and nothing is listed.
func (c *Catalog) PlanConversion(ctx context.Context, name ast.TableName, listed func(files int64)) (*Conversion, error) {
	shown := name.String()
	if name.Format == "parquet" {
		name.Format = ""
	} else if name.Format != "" && name.Format != deltaFormat {
		return nil, fault.New(notParquetTable, "only Parquet files can be converted, not %s", name.Format).WithNext("name them as parquet.`path`")
	}
	site, err := c.Find(ctx, name)
	if err != nil {
		return nil, err
	}
	if site.Name = shown; site.Home == InService {
		if _, err := c.Open(ctx, site); err != nil {
			return nil, err
		}
	}
	// A conversion that crashed may have left an empty log.
	format, err := c.committedFormat(ctx, site.Location)
	if site.Exists = format == deltaFormat; err != nil || site.Exists {
		return &Conversion{Site: site}, err
	}
	conversion := &Conversion{Site: site, catalog: c}
	if err := conversion.checkRoot(ctx); err != nil {
		return nil, err
	}
	if err := conversion.checkAncestors(ctx); err != nil {
		return nil, err
	}
	conversion.Files, err = conversion.list(ctx, listed)
	return conversion, err
}

func (v *Conversion) refuse(reason, next string) error {
	return fault.New(notParquetTable, "cannot convert %s: %s", v.Site.Location, reason).
		WithKind(fault.Refused).WithState("nothing was written").WithNext("%s", next)
}

// checkRoot refuses a directory in which something else decides which files count.
func (v *Conversion) checkRoot(ctx context.Context) error {
	const copyInstead = "copy its rows to a new directory with the engine that wrote it, and convert that"
	store, root := v.catalog.store, v.Site.Location
	switch entry, err := store.Stat(ctx, root); {
	case errors.Is(err, fs.ErrNotExist):
		return v.catalog.tableNotFound(ctx, v.Site)
	case err != nil:
		return err
	case entry.Kind != storage.Directory:
		return v.refuse("it is a file", "name the directory that holds the Parquet files")
	}
	entries, err := store.List(ctx, root)
	if err != nil {
		return err
	}
	owners := map[string]string{"_spark_metadata": "the sink of a Spark stream", tree.HudiDirectory: "a Hudi table", "_change_data": "a Delta table that lost its log"}
	for _, entry := range entries {
		if owner, ok := owners[entry.Name]; ok {
			return v.refuse("it is "+owner+" ("+entry.Name+"), whose files may hold uncommitted or deleted rows", copyInstead)
		}
		if entry.Name == "_temporary" || strings.HasPrefix(entry.Name, "_started_") {
			v.Notices = append(v.Notices, fault.Warningf("%s shows that a job is or was writing here; every visible file is adopted, committed or not", entry.Name))
		}
	}
	isIceberg, err := tree.HasIcebergMetadata(ctx, store, root)
	if isIceberg {
		return v.refuse("it is an Iceberg table, whose files may hold deleted rows", copyInstead)
	}
	return err
}

func (v *Conversion) checkAncestors(ctx context.Context) error {
	for inner := v.Site.Location; storage.Parent(inner) != inner; inner = storage.Parent(inner) {
		switch isTable, err := tree.IsTable(ctx, v.catalog.store, storage.Parent(inner)); {
		case isTable:
			return v.refuse("it lies inside the table at "+storage.Parent(inner), "copy the files to a directory of their own")
		case err != nil && !errors.Is(err, fs.ErrPermission):
			return err
		}
	}
	return nil
}

// isHiddenFromParquetReaders spares the directories of a partition column such as _day.
func isHiddenFromParquetReaders(name string) bool {
	return name[0] == '.' || name[0] == '_' && !strings.Contains(name, "=")
}

func (v *Conversion) list(ctx context.Context, listed func(int64)) ([]table.AdoptedFile, error) {
	walker := tree.Walker{Store: v.catalog.store, Skip: isHiddenFromParquetReaders, Found: listed}
	found, err := walker.Walk(ctx, v.Site.Location)
	switch {
	case err != nil:
		return nil, err
	case len(found.NestedTables) > 0:
		return nil, v.refuse("another table lies inside it, at "+found.NestedTables[0], "move that table away, or name a directory that holds one table's files")
	case len(found.Items) == 0:
		return nil, fault.New("DELTA_EMPTY_DIRECTORY", "%s holds no file to convert", v.Site.Location).
			WithNext("names that start with . or _ are skipped; CREATE TABLE makes an empty table")
	}
	files := make([]table.AdoptedFile, len(found.Items))
	for i, item := range found.Items {
		if item.Kind != storage.File {
			return nil, v.refuse(item.Location+" is a symbolic link or a special file", "put the data itself there, or move it away")
		}
		files[i] = table.AdoptedFile{NewFile: table.NewFile{Location: item.Location, Size: item.Size}, Modified: item.Modified}
	}
	slices.SortFunc(files, func(a, b table.AdoptedFile) int { return strings.Compare(a.Location, b.Location) })
	return files, nil
}

// Draft checks a definition, and returns the table and the snapshot that adopts the files.
func (v *Conversion) Draft(definition table.Definition) (table.Table, *table.Snapshot, error) {
	return delta.Draft(v.catalog.store, v.Site.Location, v.catalog.now, definition)
}

// CheckUnchanged lists the directory again. A file that came late would be no
// part of the table, and VACUUM would delete it.
func (v *Conversion) CheckUnchanged(ctx context.Context) error {
	files, err := v.list(ctx, nil)
	same := func(a, b table.AdoptedFile) bool {
		return a.Location == b.Location && a.Size == b.Size && a.Modified.Equal(b.Modified)
	}
	if err == nil && !slices.EqualFunc(files, v.Files, same) {
		return fault.New("DELTA_CONCURRENT_WRITE", "the files in %s changed during the conversion", v.Site.Location).
			WithKind(fault.Conflict).WithState("nothing was written").WithNext("stop whatever writes there, and run the statement again")
	}
	return err
}
