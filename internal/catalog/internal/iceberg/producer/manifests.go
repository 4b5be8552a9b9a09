package producer

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/apache/iceberg-go"
	icetable "github.com/apache/iceberg-go/table"

	"github.com/lakesql/lakesql/internal/fault"
)

// Kind is what all the entries of one manifest share.
type Kind struct {
	Content iceberg.ManifestContent
	Spec    int32
}

// KindOf returns a manifest's kind.
func KindOf(manifest iceberg.ManifestFile) Kind {
	return Kind{manifest.ManifestContent(), manifest.PartitionSpecID()}
}

func kindFor(file iceberg.DataFile) Kind {
	if file.ContentType() == iceberg.EntryContentData {
		return Kind{iceberg.ManifestContentData, file.SpecID()}
	}
	return Kind{iceberg.ManifestContentDeletes, file.SpecID()}
}

// Entry is a line of a new manifest. The Status is what this snapshot does with
// the file, whatever an earlier one did.
type Entry struct {
	Status iceberg.ManifestEntryStatus
	Listed iceberg.ManifestEntry
}

// TargetSize is the size in bytes that manifests aim at.
func TargetSize(metadata icetable.Metadata) int64 {
	return max(1, int64(metadata.Properties().GetInt(icetable.ManifestTargetSizeBytesKey, icetable.ManifestTargetSizeBytesDefault)))
}

// Write stores entries as manifests of the target size, each in the order given.
func (s *Snapshot) Write(kind Kind, entries []Entry) ([]iceberg.ManifestFile, error) {
	if len(entries) == 0 {
		return nil, nil
	}
	spec := s.metadata.PartitionSpecByID(int(kind.Spec))
	if spec == nil {
		return nil, unwritable("a manifest", fmt.Errorf("the table has no partition spec %d", kind.Spec))
	}
	schema := schemaFor(s.metadata, spec)
	if schema == nil {
		return nil, unwritable("a manifest", fmt.Errorf("no schema of the table has the columns of partition spec %d", kind.Spec))
	}
	var manifests []iceberg.ManifestFile
	for _, left := range splitByOrder(spec.PartitionType(schema), entries) {
		for len(left) > 0 {
			uri := fmt.Sprintf("%s/%s-m%d.avro", s.directory, s.attempt, len(s.written))
			var out bytes.Buffer
			manifest, taken, err := s.encode(&out, uri, kind.Content, spec, schema, left)
			if err != nil {
				return nil, cmp.Or(nameClash(spec.PartitionType(schema)), unwritable(uri, err))
			}
			if err := s.put(uri, out.Bytes()); err != nil {
				return nil, err
			}
			for _, entry := range left[:taken] {
				s.tally.count(entry)
			}
			manifests, left = append(manifests, manifest), left[taken:]
		}
	}
	return manifests, nil
}

// nameClash explains a spec that iceberg-go cannot write, since two of its fields get one Avro type name.
func nameClash(partition *iceberg.StructType) error {
	fieldOf := map[string]string{}
	for _, field := range partition.FieldList {
		switch field.Type.(type) {
		case iceberg.DecimalType, iceberg.UUIDType, iceberg.FixedType:
			name, _, _ := strings.Cut(field.Type.String(), "(")
			if first, taken := fieldOf[name]; taken {
				return fault.New("ICEBERG_UNSUPPORTED_PARTITIONING", "lakesql cannot write partitions with two %s values, %s and %s", name, first, field.Name).
					WithKind(fault.Refused).WithNext("partition by a bucket of one of them, or change this table with Spark")
			}
			fieldOf[name] = field.Name
		}
	}
	return nil
}

// encode takes entries until the manifest is full, and returns how many it took.
func (s *Snapshot) encode(
	out *bytes.Buffer, uri string, content iceberg.ManifestContent, spec *iceberg.PartitionSpec, schema *iceberg.Schema, entries []Entry,
) (_ iceberg.ManifestFile, taken int, err error) {
	writer, err := iceberg.NewManifestWriter(s.metadata.Version(), out, withAvroNames(spec), schema, s.id, iceberg.WithManifestWriterContent(content))
	if err != nil {
		return nil, 0, err
	}
	for target := TargetSize(s.metadata); taken < len(entries) && (taken == 0 || int64(out.Len()) < target); taken++ {
		switch entry := entries[taken]; entry.Status {
		case iceberg.EntryStatusADDED:
			err = writer.Add(entry.Listed)
		case iceberg.EntryStatusDELETED:
			err = writer.Delete(entry.Listed)
		default:
			err = writer.Existing(entry.Listed)
		}
		if err != nil {
			return nil, 0, err
		}
	}
	if err := writer.Close(); err != nil {
		return nil, 0, err
	}
	manifest, err := writer.ToManifestFile(uri, int64(out.Len()))
	if err != nil {
		return nil, 0, err
	}
	return withEmptyBounds(manifest), taken, nil
}

// withEmptyBounds mends a new manifest's summaries. iceberg-go would store an
// empty bound as none, by which other engines take every value to be NULL and
// skip the whole manifest.
func withEmptyBounds(m iceberg.ManifestFile) iceberg.ManifestFile {
	summaries := m.Partitions()
	for _, summary := range summaries {
		for _, bound := range []*[]byte{summary.LowerBound, summary.UpperBound} {
			if bound != nil && *bound == nil {
				*bound = []byte{}
			}
		}
	}
	return iceberg.NewManifestFile(m.Version(), m.FilePath(), m.Length(), m.PartitionSpecID(), m.SnapshotID()).
		Content(m.ManifestContent()).SequenceNum(m.SequenceNum(), m.MinSequenceNum()).
		AddedFiles(m.AddedDataFiles()).ExistingFiles(m.ExistingDataFiles()).DeletedFiles(m.DeletedDataFiles()).
		AddedRows(m.AddedRows()).ExistingRows(m.ExistingRows()).DeletedRows(m.DeletedRows()).
		Partitions(summaries).Build()
}

// schemaFor returns the newest schema that has every column of a spec, or nil.
// With any other, the values of a dropped column would be written as NULL.
func schemaFor(metadata icetable.Metadata, spec *iceberg.PartitionSpec) *iceberg.Schema {
	for _, schema := range slices.Backward(slices.Concat(metadata.Schemas(), []*iceberg.Schema{metadata.CurrentSchema()})) {
		if Binds(spec, schema) {
			return schema
		}
	}
	return nil
}

// Binds reports whether a schema has every column that a spec takes values from.
func Binds(spec *iceberg.PartitionSpec, schema *iceberg.Schema) bool {
	for _, field := range spec.Fields() {
		_, void := field.Transform.(iceberg.VoidTransform)
		if _, found := schema.FindFieldByID(field.SourceID()); !found && !void {
			return false
		}
	}
	return true
}

// withAvroNames escapes the names that Avro forbids. Readers go by field id.
func withAvroNames(spec *iceberg.PartitionSpec) iceberg.PartitionSpec {
	var fields []iceberg.PartitionField
	for _, field := range spec.Fields() {
		var name strings.Builder
		for i, r := range field.Name {
			switch digit := r >= '0' && r <= '9'; {
			case digit && i == 0:
				name.WriteString("_" + string(r))
			case digit, r == '_', r >= 'a' && r <= 'z', r >= 'A' && r <= 'Z':
				name.WriteRune(r)
			default:
				fmt.Fprintf(&name, "_x%X", r)
			}
		}
		fields = append(fields, iceberg.PartitionField{SourceIDs: field.SourceIDs, FieldID: field.FieldID, Name: name.String(), Transform: field.Transform})
	}
	return iceberg.NewPartitionSpecID(spec.ID(), fields...)
}
