// Package action holds the records of a Delta transaction log and their JSON
// form. What is parsed and encoded again keeps every field that the protocol
// defines. Parsed actions may share maps, so they are never changed in place.
package action

import (
	"strconv"
	"strings"
)

// Set is the actions of one commit, or of one file of a checkpoint.
type Set struct {
	CommitInfo   *CommitInfo
	Protocol     *Protocol
	Metadata     *Metadata
	Transactions []Transaction
	Domains      []Domain
	Adds         []*Add
	Removes      []*Remove
	ChangeFiles  []*ChangeFile

	// CheckpointMetadata and Sidecars occur only in V2 checkpoints.
	CheckpointMetadata *CheckpointMetadata
	Sidecars           []Sidecar
}

// Count returns the number of actions other than commitInfo.
func (s *Set) Count() int {
	count := len(s.Transactions) + len(s.Domains) + len(s.Adds) + len(s.Removes) + len(s.ChangeFiles) + len(s.Sidecars)
	for _, present := range []bool{s.Protocol != nil, s.Metadata != nil, s.CheckpointMetadata != nil} {
		if present {
			count++
		}
	}
	return count
}

// Protocol is what readers and writers must support. A feature list counts
// only at reader version 3 or writer version 7.
type Protocol struct {
	MinReaderVersion int32    `json:"minReaderVersion"`
	MinWriterVersion int32    `json:"minWriterVersion"`
	ReaderFeatures   []string `json:"readerFeatures"`
	WriterFeatures   []string `json:"writerFeatures"`
}

// The protocol versions at which features are listed by name.
const (
	ReaderVersionWithFeatures = 3
	WriterVersionWithFeatures = 7
)

// Metadata describes the table. Each one replaces the previous one whole.
type Metadata struct {
	ID               string            `json:"id"`
	Name             string            `json:"name,omitempty"`
	Description      string            `json:"description,omitempty"`
	Format           Format            `json:"format"`
	SchemaString     string            `json:"schemaString"`
	PartitionColumns []string          `json:"partitionColumns"`
	Configuration    map[string]string `json:"configuration"`
	CreatedTime      *int64            `json:"createdTime,omitempty"`
}

// Property returns a table property, matching its name in any letter case.
func (m Metadata) Property(name string) (string, bool) {
	if value, ok := m.Configuration[name]; ok {
		return value, true
	}
	for key, value := range m.Configuration {
		if strings.EqualFold(key, name) {
			return value, true
		}
	}
	return "", false
}

// Enabled reports whether a table property is set to true.
func (m Metadata) Enabled(name string) bool {
	value, _ := m.Property(name)
	return strings.EqualFold(value, "true")
}

// Format names the format of the data files.
type Format struct {
	Provider string            `json:"provider"`
	Options  map[string]string `json:"options"`
}

// NullableMap is a map of strings in which a nil value is a JSON null.
type NullableMap map[string]*string

// Get returns a value, or "" if it is null or absent.
func (m NullableMap) Get(key string) string {
	if value := m[key]; value != nil {
		return *value
	}
	return ""
}

// GetFold is Get, but takes a key in another letter case if there is no exact one.
func (m NullableMap) GetFold(key string) string {
	if _, exact := m[key]; !exact {
		for other := range m {
			if strings.EqualFold(other, key) {
				return m.Get(other)
			}
		}
	}
	return m.Get(key)
}

// Add makes a data file part of the table.
type Add struct {
	// Path is a URI, exactly as the log spells it.
	Path             string      `json:"path"`
	PartitionValues  NullableMap `json:"partitionValues"`
	Size             int64       `json:"size"`
	ModificationTime int64       `json:"modificationTime"`
	DataChange       bool        `json:"dataChange"`
	// Stats is unparsed JSON, or "".
	Stats                   string          `json:"stats,omitempty"`
	Tags                    NullableMap     `json:"tags,omitempty"`
	DeletionVector          *DeletionVector `json:"deletionVector,omitempty"`
	BaseRowID               *int64          `json:"baseRowId,omitempty"`
	DefaultRowCommitVersion *int64          `json:"defaultRowCommitVersion,omitempty"`
	ClusteringProvider      string          `json:"clusteringProvider,omitempty"`
}

// Remove returns the action that cancels a, at a time in epoch milliseconds.
func (a *Add) Remove(deletionTimestamp int64, dataChange bool) *Remove {
	partitionValues := a.PartitionValues
	if partitionValues == nil {
		partitionValues = NullableMap{}
	}
	return &Remove{
		Path: a.Path, DeletionTimestamp: deletionTimestamp, DataChange: dataChange,
		ExtendedFileMetadata: true, PartitionValues: partitionValues, Size: new(a.Size),
		Stats: a.Stats, Tags: a.Tags, DeletionVector: a.DeletionVector,
		BaseRowID: a.BaseRowID, DefaultRowCommitVersion: a.DefaultRowCommitVersion,
	}
}

// Remove takes a data file out of the table.
type Remove struct {
	Path string `json:"path"`
	// DeletionTimestamp is 0 where the writer left it out.
	DeletionTimestamp    int64 `json:"deletionTimestamp,omitempty"`
	DataChange           bool  `json:"dataChange"`
	ExtendedFileMetadata bool  `json:"extendedFileMetadata,omitempty"`
	// PartitionValues and Size are nil where the writer left them out.
	PartitionValues         NullableMap     `json:"partitionValues,omitzero"`
	Size                    *int64          `json:"size,omitempty"`
	Stats                   string          `json:"stats,omitempty"`
	Tags                    NullableMap     `json:"tags,omitempty"`
	DeletionVector          *DeletionVector `json:"deletionVector,omitempty"`
	BaseRowID               *int64          `json:"baseRowId,omitempty"`
	DefaultRowCommitVersion *int64          `json:"defaultRowCommitVersion,omitempty"`
}

// ChangeFile is a file of the change data feed: the cdc action.
type ChangeFile struct {
	Path            string      `json:"path"`
	PartitionValues NullableMap `json:"partitionValues"`
	Size            int64       `json:"size"`
	DataChange      bool        `json:"dataChange"`
	Tags            NullableMap `json:"tags,omitempty"`
}

// DeletionVector says where the positions of a file's deleted rows are.
type DeletionVector struct {
	StorageType    string `json:"storageType"`
	PathOrInlineDV string `json:"pathOrInlineDv"`
	Offset         *int32 `json:"offset,omitempty"`
	SizeInBytes    int32  `json:"sizeInBytes"`
	Cardinality    int64  `json:"cardinality"`
}

// ID tells the deletion vectors of one file apart. That of nil is "".
func (d *DeletionVector) ID() string {
	switch {
	case d == nil:
		return ""
	case d.Offset == nil:
		return d.StorageType + d.PathOrInlineDV
	default:
		return d.StorageType + d.PathOrInlineDV + "@" + strconv.Itoa(int(*d.Offset))
	}
}

// Key identifies a logical file. A remove cancels the add of the same key.
type Key struct{ Path, DeletionVector string }

// Key returns the logical file that a adds.
func (a *Add) Key() Key { return Key{comparablePath(a.Path), a.DeletionVector.ID()} }

// Key returns the logical file that r removes.
func (r *Remove) Key() Key { return Key{comparablePath(r.Path), r.DeletionVector.ID()} }

// comparablePath makes /a, file:/a and file:///a equal. Like Spark, it does not decode.
func comparablePath(path string) string {
	if strings.HasPrefix(path, "file:///") {
		return path[len("file://"):]
	}
	if strings.HasPrefix(path, "file:/") {
		return path[len("file:"):]
	}
	return path
}

// Transaction records an application's progress: the txn action.
type Transaction struct {
	AppID       string `json:"appId"`
	Version     int64  `json:"version"`
	LastUpdated *int64 `json:"lastUpdated,omitempty"`
}

// Domain is a named piece of configuration: the domainMetadata action.
type Domain struct {
	Domain        string `json:"domain"`
	Configuration string `json:"configuration"`
	Removed       bool   `json:"removed"`
}

// CheckpointMetadata marks a V2 checkpoint.
type CheckpointMetadata struct {
	Version int64 `json:"version"`
}

// Sidecar names a file that holds some of a V2 checkpoint's file actions.
type Sidecar struct {
	Path             string `json:"path"`
	SizeInBytes      int64  `json:"sizeInBytes"`
	ModificationTime int64  `json:"modificationTime"`
}
