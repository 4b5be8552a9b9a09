package storage_test

import (
	"testing"

	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/storage/storagetest"
)

func TestLocalConforms(t *testing.T) {
	storagetest.Conform(t, storage.Router{Local: &storage.Local{SkipSync: true}}, t.TempDir())
}
