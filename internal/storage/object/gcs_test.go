package object

import (
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/fsouza/fake-gcs-server/fakestorage"

	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/storage/storagetest"
)

func TestGCSConforms(t *testing.T) {
	server, err := fakestorage.NewServerWithOptions(fakestorage.Options{Scheme: "http", Host: "127.0.0.1"})
	if err != nil {
		t.Fatal(err)
	}
	defer server.Stop()
	server.CreateBucketWithOpts(fakestorage.CreateBucketOpts{Name: "lake"})
	t.Setenv("STORAGE_EMULATOR_HOST", server.URL())
	store := storage.Router{Remote: &Store{}}
	storagetest.Conform(t, store, "gs://lake/t")
	_, err = store.Stat(t.Context(), "gs://other/t")
	expectClass(t, err, "STORAGE_BUCKET_NOT_FOUND")
}

func TestGCSResendsAfterACutReply(t *testing.T) {
	var tries atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		if tries.Add(1) == 1 {
			w.Header().Set("Content-Length", "99")
		}
		_, _ = io.WriteString(w, `{"name":"file"}`)
	}))
	defer server.Close()
	t.Setenv("STORAGE_EMULATOR_HOST", server.URL)
	if err := (&Store{}).Put(t.Context(), "gs://lake/file", []byte("x")); err != nil || tries.Load() != 2 {
		t.Errorf("after %d requests: %v", tries.Load(), err)
	}
}

// GCS unpacks a file that is stored with Content-Encoding: gzip, and then gives no size.
func TestGCSFileOfUnknownSizeIsNotEmpty(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("X-Goog-Stored-Content-Encoding", "gzip")
		writeUnsized(w)
	}))
	defer server.Close()
	t.Setenv("STORAGE_EMULATOR_HOST", server.URL)
	_, err := (&Store{}).Open(t.Context(), "gs://lake/file")
	expectClass(t, err, badReply)
	_, err = (&Store{}).ReadAll(t.Context(), "gs://lake/file")
	expectClass(t, err, badReply)
}
