package storagetest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/lakesql/lakesql/internal/parallel"
	"github.com/lakesql/lakesql/internal/storage"
)

// largeSize takes an object store several parts.
const largeSize = 17 << 20

// Conform checks the promises of storage.Store, in new directories under root.
func Conform(t *testing.T, store storage.Store, root string) {
	for name, check := range map[string]func(conformer){
		"MissingFiles": conformer.missingFiles, "Names": conformer.names, "Listing": conformer.listing, "ManyFiles": conformer.manyFiles,
		"RacingPuts": conformer.racingPuts, "RangedReads": conformer.rangedReads, "LargeFiles": conformer.largeFiles, "FailedWrites": conformer.failedWrites,
	} {
		t.Run(name, func(t *testing.T) { check(conformer{t, t.Context(), store, storage.Join(root, name)}) })
	}
}

type conformer struct {
	*testing.T
	ctx   context.Context
	store storage.Store
	root  string
}

func (c conformer) path(name string) string { return storage.Join(c.root, name) }

func (c conformer) is(err, want error) {
	c.Helper()
	if !errors.Is(err, want) {
		c.Fatalf("got the error %v, want %v", err, want)
	}
}

func (c conformer) holds(name string, want []byte) {
	c.Helper()
	got, err := c.store.ReadAll(c.ctx, c.path(name))
	if c.is(err, nil); !bytes.Equal(got, want) {
		c.Errorf("%s holds %d bytes that are not the %d written", name, len(got), len(want))
	}
}

func (c conformer) lacks(name string) {
	c.Helper()
	_, err := c.store.Stat(c.ctx, c.path(name))
	c.is(err, fs.ErrNotExist)
}

// spell gives each entry's name, with a slash after a directory's.
func (c conformer) spell(entries []storage.Entry, err error) (names []string) {
	c.Helper()
	c.is(err, nil)
	for _, entry := range entries {
		if entry.Kind == storage.Directory {
			entry.Name += "/"
		}
		names = append(names, entry.Name)
	}
	return names
}

func (c conformer) equal(got []string, want ...string) {
	c.Helper()
	if !slices.Equal(got, want) {
		c.Errorf("got %q, want %q", got, want)
	}
}

func noise(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data) // it cannot fail
	return data
}

func (c conformer) missingFiles() {
	c.is(c.store.Put(c.ctx, c.path("file2"), nil), nil)
	for _, name := range []string{"file", "file2/inner"} {
		c.lacks(name)
		_, err := c.store.ReadAll(c.ctx, c.path(name))
		c.is(err, fs.ErrNotExist)
		_, err = c.store.Open(c.ctx, c.path(name))
		c.is(err, fs.ErrNotExist)
		_, err = c.store.List(c.ctx, c.path(name))
		c.is(err, fs.ErrNotExist)
	}
	c.is(c.store.Delete(c.ctx, c.path("file")), fs.ErrNotExist)
	c.holds("file2", nil)
}

// names are those that partition values make. None is an escape of another.
func (c conformer) names() {
	names := []string{"a b", "a%20b", "a%2520b", "a+b", "a~b", "h=00%3A00", `q="#?&<'>`, "städte=東京"}
	slices.Sort(names)
	var directories, files []string
	for _, name := range names {
		c.is(c.store.PutIfAbsent(c.ctx, c.path(name+"/"+name), []byte(name)), nil)
		directories, files = append(directories, name+"/"), append(files, c.path(name+"/"+name))
	}
	c.equal(c.spell(c.store.List(c.ctx, c.root)), directories...)
	for _, name := range names {
		c.holds(name+"/"+name, []byte(name))
		c.equal(c.spell(c.store.List(c.ctx, c.path(name))), name)
	}
	c.is(errors.Join(c.store.DeleteAll(c.ctx, files[1:])...), nil)
	c.is(c.store.Delete(c.ctx, files[0]), nil)
	for _, name := range names {
		c.lacks(name + "/" + name)
	}
}

func (c conformer) listing() {
	for _, name := range []string{"a/x", "a/y/z", "a.b", "a-b", "b", "c/x"} {
		c.is(c.store.Put(c.ctx, c.path(name), []byte(name)), nil)
	}
	entries, err := c.store.List(c.ctx, c.root)
	c.equal(c.spell(entries, err), "a/", "a-b", "a.b", "b", "c/")
	c.equal(c.spell(c.store.Skim(c.ctx, c.path("a"), func(string) bool { return true })), "x", "y/")
	c.equal(c.spell(c.store.ListFrom(c.ctx, c.root, "a.b")), "a.b", "b", "c/")
	c.equal(c.spell(c.store.ListFrom(c.ctx, c.root, "d")))
	for _, listed := range entries {
		stated, err := c.store.Stat(c.ctx, c.path(listed.Name))
		sameFile := stated.Size == int64(len(listed.Name)) && stated.Size == listed.Size && !stated.Modified.IsZero() && stated.Modified.Equal(listed.Modified)
		if c.is(err, nil); stated.Name != listed.Name || stated.Kind != listed.Kind || listed.Kind == storage.File && !sameFile {
			c.Errorf("Stat gives %+v, and List %+v", stated, listed)
		}
	}
	c.is(c.store.DeleteDirectory(c.ctx, c.path("c")), fs.ErrExist)
	if c.store.Delete(c.ctx, c.path("c")) == nil {
		c.Error("Delete took a directory")
	}
	c.holds("c/x", []byte("c/x"))
	c.is(c.store.Delete(c.ctx, c.path("c/x")), nil)
	c.is(c.store.DeleteDirectory(c.ctx, c.path("c")), nil)
}

// manyFiles passes the size of a page of a listing, and of a batch of deletions.
func (c conformer) manyFiles() {
	names, locations := make([]string, 1010), make([]string, 1010)
	c.is(parallel.For(c.ctx, 16, len(names), func(ctx context.Context, i int) error {
		names[i] = fmt.Sprintf("%04d", i)
		locations[i] = c.path(names[i])
		return c.store.Put(ctx, locations[i], []byte{1})
	}), nil)
	c.equal(c.spell(c.store.List(c.ctx, c.root)), names...)
	c.equal(c.spell(c.store.ListFrom(c.ctx, c.root, "0003")), names[3:]...)
	outcomes := c.store.DeleteAll(c.ctx, locations[1:])
	if c.is(errors.Join(outcomes...), nil); len(outcomes) != len(names)-1 {
		c.Errorf("%d outcomes", len(outcomes))
	}
	c.equal(c.spell(c.store.List(c.ctx, c.root)), names[0])
}

func (c conformer) racingPuts() {
	for round := range 2 {
		name, outcomes := strconv.Itoa(round), make([]error, 4)
		c.is(parallel.For(c.ctx, len(outcomes), len(outcomes), func(ctx context.Context, i int) error {
			outcomes[i] = c.store.PutIfAbsent(ctx, c.path(name), []byte{byte(i)})
			return nil
		}), nil)
		winner := slices.Index(outcomes, nil)
		for i, outcome := range outcomes {
			if i != winner {
				c.is(outcome, fs.ErrExist)
			}
		}
		c.holds(name, []byte{byte(winner)})
	}
	c.is(c.store.Put(c.ctx, c.path("0"), []byte("replaced")), nil)
	c.holds("0", []byte("replaced"))
	c.equal(c.spell(c.store.List(c.ctx, c.root)), "0", "1")
}

func (c conformer) rangedReads() {
	c.is(c.store.Put(c.ctx, c.path("file"), []byte("0123456789")), nil)
	file, err := c.store.Open(c.ctx, c.path("file"))
	c.is(err, nil)
	for offset, want := range map[int64]string{0: "0123", 6: "6789", 8: "89", 10: "", 12: ""} {
		buffer := make([]byte, 4)
		n, err := file.ReadAt(buffer, offset)
		if string(buffer[:n]) != want || (n < 4) != errors.Is(err, io.EOF) || file.Size() != 10 {
			c.Errorf("at %d of %d: %q, %v", offset, file.Size(), buffer[:n], err)
		}
	}
	c.is(file.Close(), nil)
	c.is(c.store.Put(c.ctx, c.path("empty"), nil), nil)
	for name, want := range map[string]string{"file": "0123456789", "empty": ""} {
		for _, supposedSize := range []int64{0, 7, 10, 12, 99} {
			file, err := storage.OpenTail(c.ctx, c.store, c.path(name), supposedSize, 4)
			c.is(err, nil)
			got, err := io.ReadAll(io.NewSectionReader(file, 0, file.Size()))
			c.is(errors.Join(err, file.Close()), nil)
			c.equal([]string{string(got)}, want)
		}
	}
}

func writing(data []byte, outcome error) func(io.Writer) error {
	return func(file io.Writer) error {
		for piece := range slices.Chunk(data, 1<<20) {
			if _, err := file.Write(piece); err != nil {
				return err
			}
		}
		return outcome
	}
}

func (c conformer) largeFiles() {
	data := noise(largeSize)
	file, err := c.store.Create(c.ctx, c.path("file"))
	c.is(err, nil)
	c.is(writing(data, nil)(file), nil)
	c.is(file.Close(), nil)
	file.Abort()
	c.is(c.store.PutStream(c.ctx, c.path("file"), false, writing(data[1:], nil)), fs.ErrExist)
	c.holds("file", data)
}

func (c conformer) failedWrites() {
	c.is(c.store.Put(c.ctx, c.path("old"), []byte("old")), nil)
	for _, data := range [][]byte{noise(10), noise(largeSize)} {
		file, err := c.store.Create(c.ctx, c.path("aborted"))
		c.is(err, nil)
		c.is(writing(data, nil)(file), nil)
		file.Abort()
		c.is(c.store.PutStream(c.ctx, c.path("new"), false, writing(data, ErrInjected)), ErrInjected)
		c.is(c.store.PutStream(c.ctx, c.path("old"), true, writing(data, io.ErrUnexpectedEOF)), io.ErrUnexpectedEOF)
	}
	c.holds("old", []byte("old"))
	c.equal(c.spell(c.store.List(c.ctx, c.root)), "old")
}
