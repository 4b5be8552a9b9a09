package object

import (
	"context"
	"errors"
	"io/fs"
	"net/http"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/parallel"
	"github.com/lakesql/lakesql/internal/storage"
)

// singleDeletes run at once where there are no batches.
const singleDeletes = 32

// Delete implements storage.Store.
func (s *Store) Delete(ctx context.Context, location string) error {
	b, key, err := s.find(ctx, location)
	if err != nil {
		return err
	}
	return b.deleteOne(ctx, key)
}

func (b *bucket) deleteOne(ctx context.Context, key string) error {
	return b.explain(ctx, "delete", key, b.blob.Delete(ctx, key))
}

// DeleteAll implements storage.Store.
func (s *Store) DeleteAll(ctx context.Context, locations []string) []error {
	// A location that cannot be used makes a run with its like.
	bucketOf := func(location string) *bucket {
		b, _, _ := s.find(ctx, location)
		return b
	}
	return storage.InRuns(locations, bucketOf, func(run []string) []error {
		keys, problems := make([]string, len(run)), make([]error, len(run))
		var b *bucket
		for i, location := range run {
			b, keys[i], problems[i] = s.find(ctx, location)
		}
		if err := errors.Join(problems...); err != nil {
			return slices.Repeat([]error{err}, len(run))
		}
		var outcomes []error
		for batch := range slices.Chunk(keys, b.traits().batchLimit) {
			outcomes = append(outcomes, b.deleteKeys(ctx, batch)...)
		}
		return outcomes
	})
}

var errNoBatches = errors.New("the store deletes one file at a time")

// deleteKeys tries one request. A key for which that has no clear outcome gets a request of its own.
func (b *bucket) deleteKeys(ctx context.Context, keys []string) []error {
	outcomes := slices.Repeat([]error{errNoBatches}, len(keys))
	if len(keys) > 1 && !b.singly.Load() {
		answered, err := b.deleteBatch(ctx, keys)
		switch answer := b.refusal(err); {
		case err == nil:
			outcomes = answered
		case errors.Is(err, errNoBatches), answer.status != 0 && !answer.transient():
			b.singly.Store(true)
		default:
			return slices.Repeat([]error{b.explain(ctx, "delete", keys[0], err)}, len(keys))
		}
	}
	// Each outcome is kept, so nothing stops the others; after an interruption, each fails at once.
	_ = parallel.For(context.WithoutCancel(ctx), singleDeletes, len(keys), func(_ context.Context, i int) error {
		if status := b.refusal(outcomes[i]).status; outcomes[i] == nil || status == http.StatusForbidden || status == http.StatusNotFound {
			outcomes[i] = b.explain(ctx, "delete", keys[i], outcomes[i])
		} else {
			outcomes[i] = b.deleteOne(ctx, keys[i])
		}
		return nil
	})
	return outcomes
}

// DeleteDirectory implements storage.Store. Most directories vanish with their last
// file. It removes the markers by which other tools, and Azure, keep an empty one.
func (s *Store) DeleteDirectory(ctx context.Context, directory string) error {
	b, key, err := s.find(ctx, directory)
	if err != nil || key == "" {
		return err
	}
	entries, err := b.list(ctx, key, "")
	if err != nil {
		return err
	}
	var markers []string
	for _, entry := range entries {
		if isMarker(entry) {
			markers = append(markers, prefixOf(key)+entry.Name)
		}
	}
	if entries, err = storage.WithoutGhosts(ctx, s, directory, slices.DeleteFunc(entries, isMarker)); err != nil {
		return err
	} else if len(entries) > 0 {
		return pathError("delete directory", directory, fs.ErrExist)
	}
	// Azure refuses to delete a true directory that a writer has filled meanwhile.
	if strings.HasPrefix(b.name, storage.Azure) {
		if stored, err := b.blob.Attributes(ctx, key); err == nil && isAzureFolder(stored) {
			markers = append(markers, key)
		}
	}
	for _, marker := range markers {
		if err := b.deleteOne(ctx, marker); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
