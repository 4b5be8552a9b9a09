// Package protocol knows Delta's protocol versions and table features: which
// a table has, whether it may be read or written, and how to add to them.
// Nothing here ever lowers a protocol.
package protocol

import (
	"maps"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/delta/action"
)

// The table features that can be read and written.
const (
	AllowColumnDefaults         = "allowColumnDefaults"
	AppendOnly                  = "appendOnly"
	ChangeDataFeed              = "changeDataFeed"
	CheckConstraints            = "checkConstraints"
	CheckpointProtection        = "checkpointProtection"
	Clustering                  = "clustering"
	ColumnMapping               = "columnMapping"
	DeletionVectors             = "deletionVectors"
	DomainMetadata              = "domainMetadata"
	GeneratedColumns            = "generatedColumns"
	IcebergCompatV1             = "icebergCompatV1"
	IcebergCompatV2             = "icebergCompatV2"
	IcebergCompatV3             = "icebergCompatV3"
	IdentityColumns             = "identityColumns"
	InCommitTimestamp           = "inCommitTimestamp"
	Invariants                  = "invariants"
	MaterializePartitionColumns = "materializePartitionColumns"
	RowTracking                 = "rowTracking"
	TimestampNTZ                = "timestampNtz"
	TypeWidening                = "typeWidening"
	TypeWideningPreview         = "typeWidening-preview"
	V2Checkpoint                = "v2Checkpoint"
	VacuumProtocolCheck         = "vacuumProtocolCheck"
	VariantShredding            = "variantShredding"
	VariantShreddingPreview     = "variantShredding-preview"
	VariantType                 = "variantType"
	VariantTypePreview          = "variantType-preview"
)

type feature struct {
	// forReaders marks a feature that readers must support too.
	forReaders bool
	// legacyWriter is the writer version that implies the feature, or 0.
	legacyWriter int32
	requires     []string
}

// legacyColumnMappingReader is the only reader version that implies a feature.
const legacyColumnMappingReader = 2

var supported = map[string]feature{
	AppendOnly:                  {legacyWriter: 2},
	Invariants:                  {legacyWriter: 2},
	CheckConstraints:            {legacyWriter: 3},
	ChangeDataFeed:              {legacyWriter: 4},
	GeneratedColumns:            {legacyWriter: 4},
	ColumnMapping:               {legacyWriter: 5, forReaders: true},
	IdentityColumns:             {legacyWriter: 6},
	AllowColumnDefaults:         {},
	CheckpointProtection:        {},
	Clustering:                  {requires: []string{DomainMetadata}},
	DeletionVectors:             {forReaders: true},
	DomainMetadata:              {},
	IcebergCompatV1:             {requires: []string{ColumnMapping}},
	IcebergCompatV2:             {requires: []string{ColumnMapping}},
	IcebergCompatV3:             {requires: []string{ColumnMapping, RowTracking}},
	InCommitTimestamp:           {},
	MaterializePartitionColumns: {},
	RowTracking:                 {requires: []string{DomainMetadata}},
	TimestampNTZ:                {forReaders: true},
	TypeWidening:                {forReaders: true},
	TypeWideningPreview:         {forReaders: true},
	V2Checkpoint:                {forReaders: true},
	VacuumProtocolCheck:         {forReaders: true},
	VariantShredding:            {forReaders: true, requires: []string{VariantType}},
	VariantShreddingPreview:     {forReaders: true},
	VariantType:                 {forReaders: true},
	VariantTypePreview:          {forReaders: true},
}

// Supported returns the names of the features that can be read and written, sorted.
func Supported() []string { return slices.Sorted(maps.Keys(supported)) }

// Lookup returns the protocol's spelling of a supported feature named in any letter case.
func Lookup(name string) (string, bool) {
	if _, ok := supported[name]; ok {
		return name, true
	}
	for known := range supported {
		if strings.EqualFold(known, name) {
			return known, true
		}
	}
	return name, false
}

// Features returns the features that p lists or implies, sorted.
func Features(p action.Protocol) []string {
	var names []string
	for _, listed := range slices.Concat(p.ReaderFeatures, p.WriterFeatures) {
		name, _ := Lookup(listed)
		names = append(names, name)
	}
	if p.MinWriterVersion < action.WriterVersionWithFeatures {
		for name, known := range supported {
			readable := !known.forReaders || p.MinReaderVersion >= legacyColumnMappingReader
			if known.legacyWriter != 0 && known.legacyWriter <= p.MinWriterVersion && readable {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Has reports whether p lists or implies a feature.
func Has(p action.Protocol, name string) bool { return slices.Contains(Features(p), name) }
