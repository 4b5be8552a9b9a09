package object

import (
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
