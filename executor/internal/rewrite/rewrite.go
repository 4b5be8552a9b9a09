// Package rewrite turns rows, or a table's own files, into new data files.
//
// All work goes through one pipeline. It is cut into jobs of about one row
// group; workers encode jobs side by side; and one goroutine joins the results,
// in order, into files of the target size. A call that fails deletes the files
// that it made. Nothing here commits.
package rewrite

import (
	"context"

	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

// Config says where and how new files are written.
type Config struct {
	Store    storage.Store
	Snapshot *table.Snapshot
	Codec    string
	// TargetSize is the size, in bytes, that files aim at.
	TargetSize int64
	// Memory bounds, in bytes, the rows that are held at once.
	Memory         int64
	Threads        int
	SpillDirectory string
	// Discard deletes the files of a call that failed, even after an interrupt.
	Discard func(ctx context.Context, files []table.NewFile)

	// fetchMemory is kept, beside Memory, for fetching from an object store ahead.
	fetchMemory int64
}

const (
	maxRowGroupRows  = 1 << 20
	maxRowGroupBytes = 128 << 20
	// minWorkerMemory keeps row groups large where threads outnumber memory.
	minWorkerMemory = 48 << 20
	// leafMemory is about what reading and writing take for each stored field.
	leafMemory = 512 << 10
)

func (c Config) workers() int {
	return max(1, min(c.Threads, int(c.Memory/(minWorkerMemory+c.pageMemory()))))
}

// workerThreads is above 1 where memory allows far fewer workers than threads.
func (c Config) workerThreads() int { return max(1, c.Threads/c.workers()) }

// pageMemory is what a worker's Parquet pages and dictionaries take. With
// hundreds of columns, that is most of its share.
func (c Config) pageMemory() int64 { return leafMemory * countLeaves(c.Snapshot.Schema) }

func countLeaves(fields table.Schema) int64 {
	var leaves int64
	for _, field := range fields {
		leaves += max(1, countLeaves(field.Type.Fields))
	}
	return leaves
}

// workerMemory is what a worker has left for rows.
func (c Config) workerMemory() int64 {
	share := c.Memory / int64(c.workers())
	return max(share-c.pageMemory(), share/2)
}

// rowGroupBytes is the encoded size that a worker can afford. Beside the row
// group that it builds and copies out, others wait to be written.
func (c Config) rowGroupBytes() int64 { return max(1, min(maxRowGroupBytes, c.workerMemory()/4)) }

func ceilDiv(a, b int64) int64 { return (a + b - 1) / b }
