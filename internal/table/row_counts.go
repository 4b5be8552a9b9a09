package table

import "github.com/lakesql/lakesql/internal/fault"

const rowCountMismatch = "DELTA_NUM_RECORDS_MISMATCH"

// totalRows adds up the rows of new files.
func totalRows(files []NewFile) (total int64) {
	for _, file := range files {
		total += file.Rows
	}
	return total
}

// CheckWritten compares what the footers of new files say with the rows that were meant for them.
func CheckWritten(files []NewFile, expected int64) error {
	if written := totalRows(files); written != expected {
		return fault.New(rowCountMismatch, "the new files hold %d rows, but should hold %d", written, expected).
			WithKind(fault.Refused).WithNext("this is a fault in lakesql; please report it")
	}
	return nil
}

// CheckStored compares the rows that a file turned out to store with its record, if it has one.
func (f *File) CheckStored(found int64) error {
	if f.Rows == Unknown || f.Rows == found {
		return nil
	}
	return f.Miscounted("stored", found, f.Rows)
}

// Miscounted is the error for a file whose stored or live rows are not as many as is recorded.
func (f *File) Miscounted(kind string, found, recorded int64) error {
	return fault.New(rowCountMismatch, "%s has %d %s rows where %d are recorded", f.Location, found, kind, recorded).
		WithKind(fault.Refused).WithNext("the file or its record is damaged: restore it from a backup")
}

// CheckRowsKept compares the rows that come and go, where metadata counts them.
func (c Change) CheckRowsKept() error {
	var before int64
	for _, file := range c.Removed {
		if file.LiveRows() == Unknown {
			return nil
		}
		before += file.LiveRows()
	}
	if after := totalRows(c.Added); before != after {
		return fault.New(rowCountMismatch, "the rewritten files hold %d rows, but the log counts %d in those that they replace", after, before).
			WithKind(fault.Refused).WithState("the table is unchanged").WithNext("check the table's statistics against its data files")
	}
	return nil
}
