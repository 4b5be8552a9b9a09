package storage

import (
	"context"
	"io"
)

// Router is the store for every location: it hands each to the one that holds it.
type Router struct{ Local, Remote Store }

func (r Router) of(location string) Store {
	if IsRemote(location) {
		return r.Remote
	}
	return r.Local
}

// Stat implements Store.
func (r Router) Stat(ctx context.Context, location string) (Entry, error) {
	return r.of(location).Stat(ctx, location)
}

// List implements Store.
func (r Router) List(ctx context.Context, directory string) ([]Entry, error) {
	return r.of(directory).List(ctx, directory)
}

// Skim implements Store.
func (r Router) Skim(ctx context.Context, directory string, known func(name string) bool) ([]Entry, error) {
	return r.of(directory).Skim(ctx, directory, known)
}

// ListFrom implements Store.
func (r Router) ListFrom(ctx context.Context, directory, first string) ([]Entry, error) {
	return r.of(directory).ListFrom(ctx, directory, first)
}

// Canonical implements Store.
func (r Router) Canonical(ctx context.Context, location string) (string, error) {
	return r.of(location).Canonical(ctx, location)
}

// ReadAll implements Store.
func (r Router) ReadAll(ctx context.Context, location string) ([]byte, error) {
	return r.of(location).ReadAll(ctx, location)
}

// Open implements Store.
func (r Router) Open(ctx context.Context, location string) (Reader, error) {
	return r.of(location).Open(ctx, location)
}

// Create implements Store.
func (r Router) Create(ctx context.Context, location string) (Writer, error) {
	return r.of(location).Create(ctx, location)
}

// PutIfAbsent implements Store.
func (r Router) PutIfAbsent(ctx context.Context, location string, data []byte) error {
	return r.of(location).PutIfAbsent(ctx, location, data)
}

// Put implements Store.
func (r Router) Put(ctx context.Context, location string, data []byte) error {
	return r.of(location).Put(ctx, location, data)
}

// PutStream implements Store.
func (r Router) PutStream(ctx context.Context, location string, replace bool, write func(io.Writer) error) error {
	return r.of(location).PutStream(ctx, location, replace, write)
}

// Delete implements Store.
func (r Router) Delete(ctx context.Context, location string) error {
	return r.of(location).Delete(ctx, location)
}

// DeleteDirectory implements Store.
func (r Router) DeleteDirectory(ctx context.Context, directory string) error {
	return r.of(directory).DeleteDirectory(ctx, directory)
}

// DeleteAll implements Store.
func (r Router) DeleteAll(ctx context.Context, locations []string) []error {
	return InRuns(locations, IsRemote, func(run []string) []error {
		return r.of(run[0]).DeleteAll(ctx, run)
	})
}

// InRuns calls act on each run of neighbouring locations that share a key, and joins the outcomes.
func InRuns[Key comparable](locations []string, key func(location string) Key, act func(run []string) []error) []error {
	var outcomes []error
	for len(locations) > 0 {
		length := 1
		for length < len(locations) && key(locations[length]) == key(locations[0]) {
			length++
		}
		outcomes, locations = append(outcomes, act(locations[:length])...), locations[length:]
	}
	return outcomes
}
