package filesource

import (
	"bufio"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"io"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"

	"github.com/lakesql/lakesql/internal/datafile"
	"github.com/lakesql/lakesql/internal/filesource/internal/textfile"
	"github.com/lakesql/lakesql/internal/storage"
)

// remoteWindow is how much of a text file one request to an object store fetches.
const remoteWindow = 4 << 20

// interruptible ends a long read when its context does.
type interruptible struct {
	io.Reader
	stopped func() error
}

func (r interruptible) Read(buffer []byte) (int, error) {
	if err := r.stopped(); err != nil {
		return 0, err
	}
	return r.Reader.Read(buffer)
}

func (f File) stream(ctx context.Context, store storage.Store, use func(io.Reader) error) error {
	if f.held != nil {
		return use(strings.NewReader(*f.held))
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel() // it ends the reading ahead
	file, err := storage.OpenTail(ctx, store, f.Location, f.sizeIfSmall(), datafile.SmallRemoteFile)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }() // it was only read
	var content io.ReaderAt = file
	if storage.IsRemote(f.Location) {
		content = storage.ReadAhead(file, 0, file.Size(), remoteWindow)
	}
	return use(interruptible{io.NewSectionReader(content, 0, file.Size()), ctx.Err})
}

// sizeIfSmall is 0 for a file that is not worth fetching whole.
func (f File) sizeIfSmall() int64 {
	if f.Size > datafile.SmallRemoteFile {
		return 0
	}
	return f.Size
}

// Checksum reads the file, and returns a digest of its bytes.
func (f File) Checksum(ctx context.Context, store storage.Store) (uint32, error) {
	digest := sha256.New()
	err := f.stream(ctx, store, func(in io.Reader) error {
		_, err := io.Copy(digest, in)
		return err
	})
	return binary.BigEndian.Uint32(digest.Sum(nil)), f.explain(err)
}

// textFile is a file whose encoding is known.
type textFile struct {
	*Surveyed
	encoding encoding.Encoding
}

func openText(ctx context.Context, s *Surveyed) (textFile, error) {
	file := textFile{s, s.options.encoding}
	if file.encoding != nil {
		return file, nil
	}
	err := file.unpacked(ctx, func(in *bufio.Reader) (err error) {
		file.encoding, err = textfile.DetectEncoding(in)
		return err
	})
	if file.encoding == charmap.Windows1252 {
		s.noticef("it is not UTF-8, and is read as Windows-1252; the option encoding names another")
	}
	return file, err
}

func (f textFile) unpacked(ctx context.Context, use func(*bufio.Reader) error) error {
	return f.stream(ctx, f.source(), func(packed io.Reader) error {
		in, err := textfile.Unpack(packed)
		if err != nil {
			return err
		}
		return use(in)
	})
}

// scan gives use the text from its start.
func (f textFile) scan(ctx context.Context, use func(*textfile.Text) error) error {
	return f.unpacked(ctx, func(in *bufio.Reader) error { return use(textfile.Decode(in, f.encoding)) })
}
