// Package numbered keeps a small JSON document that several processes change.
//
// Each change writes the whole document as the next numbered file, only if that
// is absent, so of two racing writers one wins and the other tries again.
package numbered

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"strconv"

	"github.com/lakesql/lakesql/internal/catalog/internal/versioned"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
)

const (
	corrupt = "CORRUPT_STATE"
	// keptFiles is how many files a Renewable series keeps.
	keptFiles = 8
	// attempts bounds a wait that others could otherwise prolong for ever.
	attempts = 16
)

var fileName = regexp.MustCompile(`^0\d{19}\.json$`)

// Series is the files of one document, which is a struct. Without any, it is zero.
type Series[Document any] struct {
	Store     storage.Store
	Directory string
	// Title names a file in errors, and Remedy is the next step for a damaged one.
	Title, Remedy string
	// Valid, if set, tells whether a document that decodes is sound.
	Valid func(Document) bool
	// Renewable says that the next change makes up for a lost one. Such a series
	// starts afresh when it is damaged, gives up under contention, and deletes old
	// files, so that a writer who stalls for long may reuse a number to no effect.
	Renewable bool
}

// Load returns the newest document.
func (s Series[Document]) Load(ctx context.Context) (Document, error) {
	document, _, err := s.load(ctx)
	return document, err
}

func (s Series[Document]) load(ctx context.Context) (document Document, numbers []uint64, err error) {
	for range attempts {
		if numbers, err = s.list(ctx); err != nil || len(numbers) == 0 {
			break
		}
		// Other writers may have deleted the file since it was listed.
		if document, err = s.read(ctx, s.locate(numbers[len(numbers)-1])); !s.Renewable || !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	return document, numbers, err
}

func (s Series[Document]) locate(number uint64) string {
	return storage.Join(s.Directory, fmt.Sprintf("%020d.json", number))
}

func (s Series[Document]) list(ctx context.Context) ([]uint64, error) {
	entries, err := s.Store.Skim(ctx, s.Directory, fileName.MatchString)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var numbers []uint64
	for _, entry := range entries {
		if fileName.MatchString(entry.Name) {
			number, _ := strconv.ParseUint(entry.Name[:20], 10, 64) // 19 digits fit
			numbers = append(numbers, number)
		}
	}
	return numbers, nil
}

func (s Series[Document]) read(ctx context.Context, location string) (none Document, _ error) {
	data, err := s.Store.ReadAll(ctx, location)
	if err != nil {
		return none, err
	}
	document, err := versioned.Decode[Document](location, data)
	if versioned.IsNewer(err) {
		return none, err
	}
	if err != nil || s.Valid != nil && !s.Valid(document) {
		return none, fault.New(corrupt, "%s %s is damaged", s.Title, location).WithCause(err).WithNext("%s", s.Remedy)
	}
	return document, nil
}

// IsDamaged reports whether an error is Load's for a file that is not a sound document.
func IsDamaged(err error) bool { return fault.ClassOf(err) == corrupt }

// Update applies change to the newest document and stores the result, if it
// differs. change runs again after a lost race. If the error matches
// storage.ErrUnsettled, the change may have been made, or may yet be.
func (s Series[Document]) Update(ctx context.Context, change func(*Document) error) error {
	for attempt := 1; ; attempt++ {
		lost, err := s.tryUpdate(ctx, change)
		if !lost || s.Renewable && attempt == attempts {
			return err
		}
	}
}

func (s Series[Document]) tryUpdate(ctx context.Context, change func(*Document) error) (lost bool, _ error) {
	document, numbers, err := s.load(ctx)
	damaged := IsDamaged(err)
	if err != nil && (!damaged || !s.Renewable) {
		return false, err
	}
	before, err := json.Marshal(document)
	if err != nil {
		return false, err
	}
	if err := change(&document); err != nil {
		return false, err
	}
	after, err := json.Marshal(document)
	if err != nil || bytes.Equal(before, after) && !damaged {
		return false, err
	}
	next := uint64(1)
	if len(numbers) > 0 {
		next += numbers[len(numbers)-1]
	}
	data, err := versioned.Encode(document)
	if err != nil {
		return false, err
	}
	if err := storage.Claim(ctx, s.Store, s.locate(next), data); err != nil {
		return errors.Is(err, fs.ErrExist), err
	}
	if s.Renewable {
		for _, number := range numbers[:max(0, len(numbers)+1-keptFiles)] {
			_ = s.Store.Delete(ctx, s.locate(number)) // the next writer tries again
		}
	}
	return false, nil
}
