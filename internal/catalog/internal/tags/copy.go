package tags

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"io/fs"
	"slices"

	"github.com/lakesql/lakesql/internal/catalog/internal/versioned"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

// A copy is a line with the format version and then the text, all gzipped, whose
// checksum also exposes one that was cut short.
func (s Shelf) copyLocation(record Record) string {
	return storage.Join(s.directory, record.ID+".json.gz")
}

func (s Shelf) writeCopy(ctx context.Context, record Record, text []byte) error {
	header, err := versioned.Encode(struct{}{})
	if err != nil {
		return err
	}
	return s.store.PutStream(ctx, s.copyLocation(record), false, func(w io.Writer) error {
		packer := gzip.NewWriter(w)
		_, err := io.Copy(packer, io.MultiReader(bytes.NewReader(append(header, '\n')), bytes.NewReader(text)))
		return errors.Join(err, packer.Close())
	})
}

func (s Shelf) discardCopy(ctx context.Context, record Record) {
	_ = s.store.Delete(context.WithoutCancel(ctx), s.copyLocation(record)) // one that stays is never read
}

// Read decodes a tag's copy. If the tag has gone since it was listed, the error
// is of class table.TagNotFound.
func Read[State any](ctx context.Context, s Shelf, record Record, decode func(text []byte) (State, error)) (none State, _ error) {
	packed, err := s.store.ReadAll(ctx, s.copyLocation(record))
	if errors.Is(err, fs.ErrNotExist) {
		records, listErr := s.List(ctx)
		if listErr != nil {
			return none, listErr
		}
		// Without its copy, a tag is never confirmed.
		if at := slices.IndexFunc(records, record.isSame); at < 0 || records[at].Unconfirmed {
			return none, table.NoSuchTag(s.root, record.Name, nil)
		}
		return none, s.damaged(record, err)
	}
	if err != nil {
		return none, err
	}
	text, err := unpack(s.copyLocation(record), packed)
	if versioned.IsNewer(err) {
		return none, err
	}
	if err != nil {
		return none, s.damaged(record, err)
	}
	decoded, err := decode(text)
	if err != nil {
		return none, s.damaged(record, err)
	}
	return decoded, nil
}

func unpack(location string, packed []byte) ([]byte, error) {
	unpacker, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	whole, err := io.ReadAll(unpacker)
	if err != nil {
		return nil, err
	}
	header, text, _ := bytes.Cut(whole, []byte("\n"))
	_, err = versioned.Decode[struct{}](location, header)
	return text, err
}

func (s Shelf) damaged(record Record, cause error) error {
	return fault.New("CORRUPT_STATE", "the tag %q cannot be read from %s", record.Name, s.copyLocation(record)).WithCause(cause).
		WithNext("restore that file, or drop the tag and create it again as of version %d; until then VACUUM deletes nothing", record.Version)
}
