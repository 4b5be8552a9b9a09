package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

// pageSize is S3's limit on a listing, and on a batch of deletes.
const pageSize = 1000

// object is in a file or, if it has none, in memory. Its exported fields are a listing's.
type object struct {
	Key          string
	Size         int64
	LastModified time.Time
	ETag         string

	file string
	data []byte
}

func newObject(key string, size int64, modified time.Time) *object {
	return &object{Key: key, Size: size, LastModified: modified.UTC().Truncate(time.Second), ETag: fmt.Sprintf(`"%x-%x"`, modified.UnixNano(), size)}
}

type bucket struct {
	mutex   sync.RWMutex
	objects map[string]*object
	// keys is sorted, and keeps those of deleted objects.
	keys []string
	// uploads holds the parts of each unfinished upload, by number.
	uploads map[string]map[string][]byte
}

func load(directory, prefix string) (*bucket, error) {
	b := &bucket{objects: map[string]*object{}, uploads: map[string]map[string][]byte{}}
	err := fs.WalkDir(os.DirFS(directory), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		found := newObject(prefix+name, info.Size(), info.ModTime())
		found.file = filepath.Join(directory, name)
		b.objects[found.Key], b.keys = found, append(b.keys, found.Key)
		return nil
	})
	slices.Sort(b.keys)
	return b, err
}

func (b *bucket) get(key string) *object {
	b.mutex.RLock()
	defer b.mutex.RUnlock()
	return b.objects[key]
}

// put returns nil if the key had to be free and was not.
func (b *bucket) put(key string, data []byte, ifAbsent bool) *object {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if ifAbsent && b.objects[key] != nil {
		return nil
	}
	if at, known := slices.BinarySearch(b.keys, key); !known {
		b.keys = slices.Insert(b.keys, at, key)
	}
	stored := newObject(key, int64(len(data)), time.Now())
	stored.data, b.objects[key] = data, stored
	return stored
}

func (b *bucket) remove(key string) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	delete(b.objects, key)
}

type commonPrefix struct{ Prefix string }

type listing struct {
	Contents       []*object
	CommonPrefixes []commonPrefix
	KeyCount       int
	IsTruncated    bool
	// NextContinuationToken is the next page's first key.
	NextContinuationToken string `xml:",omitempty"`
}

// list returns a page that starts at the key first, or after where it would be.
func (b *bucket) list(prefix, delimiter, first string, limit int) (page listing) {
	b.mutex.RLock()
	defer b.mutex.RUnlock()
	at, _ := slices.BinarySearch(b.keys, max(prefix, first))
	for at < len(b.keys) && strings.HasPrefix(b.keys[at], prefix) {
		key := b.keys[at]
		at++
		if b.objects[key] == nil {
			continue
		}
		if page.KeyCount == limit {
			page.IsTruncated, page.NextContinuationToken = true, key
			break
		}
		page.KeyCount++
		if name, _, nested := strings.Cut(key[len(prefix):], delimiter); nested && delimiter != "" {
			folder := prefix + name + delimiter
			page.CommonPrefixes = append(page.CommonPrefixes, commonPrefix{folder})
			at, _ = slices.BinarySearch(b.keys, folder+"\xff")
		} else {
			page.Contents = append(page.Contents, b.objects[key])
		}
	}
	return page
}
