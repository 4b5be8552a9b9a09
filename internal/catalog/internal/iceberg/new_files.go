package iceberg

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"net/url"
	"strings"
	"time"

	"github.com/apache/iceberg-go"
	icetable "github.com/apache/iceberg-go/table"
	"github.com/google/uuid"

	"github.com/lakesql/lakesql/internal/catalog/internal/iceberg/keeper"
	"github.com/lakesql/lakesql/internal/catalog/internal/iceberg/metrics"
	"github.com/lakesql/lakesql/internal/catalog/internal/iceberg/translate"
	"github.com/lakesql/lakesql/internal/storage"
	"github.com/lakesql/lakesql/internal/table"
)

// maxDirectoryName keeps a partition's directory within what file systems allow.
const maxDirectoryName = 200

func (s *source) NewFileLocation(place table.Placement) string {
	if place.Spec == nil {
		place.Spec = s.specs[int32(s.loaded.Metadata().DefaultPartitionSpec())]
	}
	return s.dataLocation(place, uuid.NewString()+translate.FileSuffix(place.Ordering, s.columns))
}

// NewChangeFileLocation is never asked for, since no layout of Iceberg's records changes.
func (s *source) NewChangeFileLocation(place table.Placement) string { return s.NewFileLocation(place) }

// dataLocation places a file as Spark would. Without a spec it is in no partition's directory.
func (s *source) dataLocation(place table.Placement, name string) string {
	properties := s.properties
	location, _ := keeper.Location(s.dataURI()) // Allows has checked it
	partitioned := place.Spec != nil
	if properties.GetBool(icetable.ObjectStoreEnabledKey, false) {
		location = storage.Join(location, fmt.Sprintf("%04b/%04b/%04b/%08b", rand.N(16), rand.N(16), rand.N(16), rand.N(256)))
		partitioned = partitioned && properties.GetBool(icetable.WriteObjectStorePartitionedPathsKey, true)
	}
	if partitioned {
		for i, field := range place.Spec.Fields {
			directory := storage.FitName(url.QueryEscape(field.Name) + "=" + url.QueryEscape(partitionText(field, place.Partition[i])))
			location = storage.Join(location, directory[:min(len(directory), maxDirectoryName)])
		}
	}
	return storage.Join(location, name)
}

// dataPath also takes the two older names of write.data.path.
func dataPath(properties iceberg.Properties) string {
	return cmp.Or(properties[icetable.WriteDataPathKey], properties["write.object-storage.path"], properties["write.folder-storage.path"])
}

// directoryURI returns the directory that a property has chosen, or else the usual one in the table.
func (t *icebergTable) directoryURI(metadata icetable.Metadata, chosen, usual string) string {
	return cmp.Or(strings.TrimRight(chosen, "/"), keeper.URI(storage.Join(t.root, usual), metadata.Location()))
}

func (s *source) dataURI() string {
	return s.table.directoryURI(s.loaded.Metadata(), dataPath(s.properties), "data")
}

// partitionText is only for people: readers take partition values from manifests.
func partitionText(field table.PartitionField, value table.Value) string {
	epoch, count := time.Unix(0, 0).UTC(), int(value.Int())
	switch {
	case value.IsNull():
		return "null"
	case field.Transform == "year":
		return epoch.AddDate(count, 0, 0).Format("2006")
	case field.Transform == "month":
		return epoch.AddDate(0, count, 0).Format("2006-01")
	case field.Transform == "hour":
		return time.Date(1970, time.January, 1, count, 0, 0, 0, time.UTC).Format("2006-01-02-15")
	default:
		return value.Text(field.Type, time.UTC)
	}
}

// dataFilesOf describes new files for a manifest.
func dataFilesOf(base *table.Snapshot, files []table.NewFile) ([]iceberg.DataFile, error) {
	s := sourceOf(base)
	directory := s.dataURI()
	modes, described := metrics.Of(s.schema, s.properties), make([]iceberg.DataFile, len(files))
	for i, file := range files {
		spec := cmp.Or(file.Spec, base.Spec)
		partition, err := translate.PartitionData(spec, file.Partition)
		if err != nil {
			return nil, err
		}
		entry, err := iceberg.NewDataFileBuilder(*s.loaded.Metadata().PartitionSpecByID(int(spec.ID)), iceberg.EntryContentData,
			keeper.URI(file.Location, directory), iceberg.ParquetFile, partition, nil, nil, file.Rows, file.Size)
		if err != nil {
			return nil, err
		}
		modes.Record(entry, base.Schema, file.Columns)
		if file.Ordering.TableOrder {
			entry.SortOrderID(s.loaded.Metadata().DefaultSortOrder())
		}
		described[i] = entry.Build()
	}
	return described, nil
}
