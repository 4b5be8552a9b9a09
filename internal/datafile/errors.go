package datafile

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/lakesql/lakesql/internal/datafile/internal/parquet"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// The classes of error that this package gives.
const (
	classMissing     = "FAILED_READ_FILE.FILE_NOT_EXIST"
	classUnreadable  = "FAILED_READ_FILE.NO_HINT"
	classMismatch    = "FAILED_READ_FILE.PARQUET_COLUMN_DATA_TYPE_MISMATCH"
	classUnsupported = "FAILED_READ_FILE.UNSUPPORTED_FEATURE"
	classNotNull     = "DELTA_NOT_NULL_CONSTRAINT_VIOLATED"
	classUnstorable  = "UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE"
	classOutOfRange  = "NUMERIC_VALUE_OUT_OF_RANGE"
	classCodec       = "CODEC_NOT_AVAILABLE"
	classWrite       = "TASK_WRITE_FAILED"
	classTaken       = "DELTA_CONCURRENT_VACUUM"
)

// explain is deferred. It names the file in an error, and turns into one the
// panic that damaged bytes may cause.
func (r *Reader) explain(err *error) {
	if recovered := recover(); recovered != nil {
		*err = fmt.Errorf("it is damaged: %v", recovered)
	}
	if *err != nil {
		*err = unreadable(r.location, *err)
	}
}

func unreadable(location string, cause error) error {
	if errors.Is(cause, context.Canceled) {
		return cause
	}
	if errors.Is(cause, fs.ErrNotExist) {
		return fault.New(classMissing, "the file %s does not exist", location).WithCause(cause).
			WithNext("if VACUUM deleted it, read a later version; otherwise restore it from a backup")
	}
	explained := fault.New(classUnreadable, "cannot read %s", location).WithCause(cause).
		WithNext("check that the file is whole and readable, or restore it from a backup")
	if inner, ok := errors.AsType[*fault.Error](cause); ok {
		explained.Class, explained.Next = inner.Class, inner.Next
	}
	return explained
}

func mismatch(path table.Path, node *parquet.Node, wanted table.Type) error {
	stored := "a type that tables do not have"
	if storedAs, err := storedType(node, false); err == nil {
		stored = storedAs.String()
	}
	return fault.New(classMismatch, "%s is stored as %s, which cannot be read as %s", path, stored, wanted).
		WithNext("rewrite the file with the table's types, using the engine that wrote it")
}

func writeFailed(location string, cause error) error {
	return fault.New(classWrite, "cannot write %s", location).WithCause(cause).
		WithNext("check the free space and the permissions there, and run the statement again")
}

// closeFailed tells a lost race from a failure: a VACUUM with a short retention takes new files for litter.
func closeFailed(location string, cause error) error {
	if !errors.Is(cause, fs.ErrNotExist) {
		return writeFailed(location, cause)
	}
	return fault.New(classTaken, "the new file %s was deleted before it could be committed", location).
		WithKind(fault.Conflict).WithNext("run the statement again")
}
