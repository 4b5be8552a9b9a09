//go:build servers

package object

import (
	"os"
	"testing"

	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/storage/storagetest"
)

// The interop suite starts a server, and names a new directory in it.
func TestServerConforms(t *testing.T) {
	root, err := storage.Resolve(os.Getenv("LAKESQL_TEST_ROOT"))
	if err != nil {
		t.Fatal(err)
	}
	storagetest.Conform(t, storage.Router{Remote: &Store{}}, root)
}
