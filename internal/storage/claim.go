package storage

import (
	"bytes"
	"context"
	"errors"
	"io/fs"

	"github.com/lakesql/lakesql/internal/fault"
)

// Claim is PutIfAbsent that reads the file back after a failure, since only the reply
// may have been lost. Its error matches fs.ErrExist if other bytes are there, and
// ErrUnsettled if these may be there, now or later. After any other, they are not.
func Claim(ctx context.Context, store Store, location string, data []byte) error {
	err := store.PutIfAbsent(ctx, location, data)
	if err == nil {
		return nil
	}
	switch stored, readErr := store.ReadAll(context.WithoutCancel(ctx), location); {
	case readErr == nil && bytes.Equal(stored, data):
		return nil
	case readErr == nil:
		return pathError("put", location, fs.ErrExist)
	case errors.Is(readErr, fs.ErrNotExist) && !errors.Is(err, fs.ErrExist) && !errors.Is(err, ErrUnsettled):
		return err
	}
	return fault.New("WRITE_OUTCOME_UNKNOWN", "cannot tell whether %s was written", location).WithCause(Unsettled(fault.Brief(err))).
		WithState("the change may have been made, or may yet appear").WithNext("look for it before running the statement again")
}

// Unsettled is an error that matches ErrUnsettled. It holds its cause as text, since
// a wrapped cancellation would turn it into a plain interruption.
type Unsettled string

func (u Unsettled) Error() string { return string(u) }

// Is implements errors.Is.
func (Unsettled) Is(target error) bool { return target == ErrUnsettled }
