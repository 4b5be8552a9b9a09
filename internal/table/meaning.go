package table

import "slices"

// Meaning says what a field of a result holds, so that a terminal can show it well.
// No field of a user's table has one.
type Meaning uint8

// The meanings.
const (
	// ByteCount is an integer that is a size.
	ByteCount Meaning = iota + 1
	// FilePath is text whose end tells the most.
	FilePath
	// CommitMetrics is a map of strings, in which IsSizeMetric picks out the sizes.
	CommitMetrics
)

// SizeColumn returns a column of sizes in bytes.
func SizeColumn(name string) Field { return Column(name, Of(Long)).Holding(ByteCount) }

// PathColumn returns a column of file paths.
func PathColumn(name string) Field { return Column(name, Of(String)).Holding(FilePath) }

// Holding returns the field with a meaning.
func (f Field) Holding(meaning Meaning) Field {
	f.Meaning = meaning
	return f
}

var sizeMetrics = []string{
	// Delta's operationMetrics.
	"numOutputBytes", "numAddedBytes", "numRemovedBytes", "numTargetBytesAdded", "numTargetBytesRemoved",
	"minFileSize", "p25FileSize", "p50FileSize", "p75FileSize", "maxFileSize", "sizeOfDataToDelete",
	"tableSizeAfterRestore", "removedFilesSize", "restoredFilesSize", "sourceTableSize", "copiedFilesSize",
	// Iceberg's snapshot summary.
	"added-files-size", "removed-files-size", "total-files-size",
}

// IsSizeMetric reports whether a commit's metric of that name counts bytes.
func IsSizeMetric(name string) bool { return slices.Contains(sizeMetrics, name) }
