// Package object is the storage.Store for S3, Azure and Google Cloud Storage.
//
// A directory is a prefix of keys, and exists while a key has it. Commits use the
// store's conditional put, once a probe has shown that the store enforces it.
// Each SDK finds its own credentials, and retries throttling with backoff.
package object

import (
	"context"
	"io/fs"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"gocloud.dev/blob"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/storage"
)

const (
	// attempts and longestPause bound the retries of one request to about half a minute.
	attempts     = 9
	longestPause = 8 * time.Second
)

// Store reaches each bucket when it is first used. The zero value is ready to use.
type Store struct {
	// AllowUnsafeCommits lets PutIfAbsent fall back to check-then-put on a store
	// that ignores conditions, where two writers can overwrite each other.
	AllowUnsafeCommits func() bool

	meter   meter
	mutex   sync.Mutex
	buckets map[string]*bucket
}

// service is what differs between the clouds, and what gocloud gets wrong for us.
type service interface {
	// refusal finds the service's answer in an error. It has no status if none came.
	refusal(err error) refusal
	// credentials says where they are looked for.
	credentials() string
	// shapeListing adjusts a request. It may have the names before first, if that is set, left out.
	shapeListing(as func(any) bool, prefix, first string)
	// describe returns a listed object's key as stored, and whether it stands for a directory.
	describe(object *blob.ListObject) (key string, directory bool)
	// prepare adjusts the options of an upload.
	prepare(options *blob.WriterOptions)
	// deleteBatch removes up to batchLimit keys in one request. Without an error, it has each one's outcome.
	deleteBatch(ctx context.Context, keys []string) ([]error, error)
	traits() traits
}

// traits are a service's limits.
type traits struct {
	pageSize, batchLimit int
	// commitLimit, if set, is the size up to which PutIfAbsent is one request.
	commitLimit int
	// startsAnywhere says that a listing can start at a name.
	startsAnywhere bool
	// tick is the coarsest precision in which it gives a file's time.
	tick time.Duration
}

type bucket struct {
	service
	blob *blob.Bucket
	// name is scheme://bucket.
	name string

	probing sync.Mutex
	// enforces is nil until a probe has ended.
	enforces *bool
	// singly is set once the store has shown that it lacks batch deletion.
	singly atomic.Bool
}

var services = map[string]func(ctx context.Context, name string, client *http.Client) (*blob.Bucket, service, error){
	storage.S3: openS3, storage.Azure: openAzure, storage.GCS: openGCS,
}

var gocloudEscape = regexp.MustCompile(`__0x[0-9a-fA-F]+__`)

// rewritten reports whether gocloud would store a key under another name. One
// pattern for all of it would take a fifth of the time of a large VACUUM.
func rewritten(key string) bool {
	return strings.ContainsFunc(key, func(c rune) bool { return c < ' ' || c == 0x7f || c == '\\' }) ||
		strings.Contains(key, "../") || strings.Contains(key, "__0x") && gocloudEscape.MatchString(key)
}

func unusable(location string) error {
	return fault.New("INVALID_LOCATION", "%q cannot name a file in an object store", location).
		WithNext("rename it without control characters, backslashes, ../ or __0x…__")
}

// checkListable refuses a directory whose name ends in two dots, which would seem empty.
func (b *bucket) checkListable(key string) error {
	if prefix := prefixOf(key); rewritten(prefix) {
		return unusable(storage.Join(b.name, prefix))
	}
	return nil
}

// find returns the bucket of a location, and its key there.
func (s *Store) find(ctx context.Context, location string) (*bucket, string, error) {
	name, key := storage.SplitRemote(location)
	scheme, authority, _ := strings.Cut(name, "://")
	if services[scheme] == nil || rewritten(key) {
		return nil, "", unusable(location)
	}
	if err := ctx.Err(); err != nil {
		return nil, "", err
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.buckets[name] == nil {
		// The clients keep this context for renewing their credentials.
		opened, service, err := services[scheme](context.WithoutCancel(ctx), authority, s.meter.client())
		if err != nil {
			return nil, "", err
		}
		if s.buckets == nil {
			s.buckets = map[string]*bucket{}
		}
		s.buckets[name] = &bucket{service: service, blob: opened, name: name}
	}
	return s.buckets[name], key, nil
}

// Canonical implements storage.Store. Nothing in an object store is a link.
func (*Store) Canonical(_ context.Context, location string) (string, error) {
	return storage.Resolve(location)
}

func pathError(operation, location string, err error) error {
	return &fs.PathError{Op: operation, Path: location, Err: err}
}
