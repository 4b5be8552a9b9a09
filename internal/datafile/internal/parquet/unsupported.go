package parquet

import (
	"errors"
	"fmt"
)

// Unsupportedf returns an error that is no sign of damage: another reader may
// well read the file. It matches errors.ErrUnsupported.
func Unsupportedf(format string, args ...any) error {
	return unsupportedError(fmt.Sprintf(format, args...))
}

type unsupportedError string

func (e unsupportedError) Error() string { return string(e) }

func (unsupportedError) Unwrap() error { return errors.ErrUnsupported }
