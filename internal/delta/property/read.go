package property

import (
	"cmp"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/internal/delta/action"
	"github.com/lakesql/lakesql/internal/delta/interval"
	"github.com/lakesql/lakesql/internal/delta/protocol"
	"github.com/lakesql/lakesql/internal/delta/stats"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
	"github.com/lakesql/lakesql/internal/units"
)

// DefaultFileRetention holds for VACUUM, and for the tombstones of checkpoints.
const DefaultFileRetention = 7 * interval.Day

const (
	defaultLogRetention = 30 * interval.Day
	invalidValue        = "DELTA_INVALID_TABLE_PROPERTY_VALUE"
)

// read returns a property's value, or fallback if it is not set.
func read[T any](metadata action.Metadata, key string, fallback T, parse func(string) (T, error)) (T, error) {
	text, ok := metadata.Property(key)
	if !ok {
		return fallback, nil
	}
	value, err := parse(text)
	if err != nil {
		return value, badValue(key, text, err).WithNext("correct it with ALTER TABLE … SET TBLPROPERTIES ('%s' = …)", key)
	}
	return value, nil
}

func badValue(key, text string, problem error) *fault.Error {
	if class := fault.ClassOf(problem); class != "" {
		explained := fault.From(problem)
		explained.Message = key + ": " + explained.Message
		return explained
	}
	return fault.New(invalidValue, "%q is not a valid value of %s", text, key).WithCause(problem)
}

func readCount(metadata action.Metadata, key string, fallback, least int) (int, error) {
	return read(metadata, key, fallback, func(text string) (int, error) { return parseCount(text, least) })
}

// Retention returns how long a table keeps removed files and commits.
func Retention(metadata action.Metadata) (table.Retention, error) {
	files, filesErr := read(metadata, FileRetention, DefaultFileRetention, interval.Parse)
	log, logErr := read(metadata, LogRetention, defaultLogRetention, interval.Parse)
	if err := cmp.Or(filesErr, logErr); err != nil {
		return table.Retention{}, err
	}
	return table.Retention{Files: files, FilesProperty: FileRetention, DefaultFiles: DefaultFileRetention, Log: log}, nil
}

// TargetFileSize returns the size of data file that a table asks for, or 0.
func TargetFileSize(metadata action.Metadata) (int64, error) {
	return read(metadata, targetFileSize, 0, units.ParseBytes)
}

// RandomPrefixLength returns the length of the names of random data directories.
func RandomPrefixLength(metadata action.Metadata) (int, error) {
	return readCount(metadata, randomPrefixLength, 2, 1)
}

// StatsPolicy returns which statistics a table's writers keep.
func StatsPolicy(metadata action.Metadata) (stats.Policy, error) {
	named, namedErr := read(metadata, statsColumns, nil, parseColumnList)
	leading, leadingErr := readCount(metadata, indexedColumnCount, 32, -1)
	prefixLength, prefixErr := readCount(metadata, statsPrefixLength, 32, 0)
	return stats.Policy{Named: named, Leading: leading, PrefixLength: prefixLength}, cmp.Or(namedErr, leadingErr, prefixErr)
}

// Mapping is how a table finds its columns in data files.
type Mapping string

// The modes of column mapping.
const (
	Unmapped Mapping = "none"
	ByName   Mapping = "name"
	ByID     Mapping = "id"
)

// ColumnMapping returns the mode in force, which is none unless the protocol supports another.
func ColumnMapping(versions action.Protocol, metadata action.Metadata) (Mapping, error) {
	if versions.MinReaderVersion != 2 && !protocol.Has(versions, protocol.ColumnMapping) {
		return Unmapped, nil
	}
	return read(metadata, ColumnMappingMode, Unmapped, func(text string) (Mapping, error) {
		mode := Mapping(strings.ToLower(text))
		if !slices.Contains([]Mapping{Unmapped, ByName, ByID}, mode) {
			return mode, fault.New("DELTA_UNSUPPORTED_COLUMN_MAPPING_MODE", "the mode %q is not known", text)
		}
		return mode, nil
	})
}

// Listed returns the rows of SHOW TBLPROPERTIES: what is stored, and the protocol.
func Listed(versions action.Protocol, metadata action.Metadata) map[string]string {
	listed := map[string]string{}
	maps.Copy(listed, metadata.Configuration)
	listed[minReaderVersion] = strconv.Itoa(int(versions.MinReaderVersion))
	listed[minWriterVersion] = strconv.Itoa(int(versions.MinWriterVersion))
	if versions.MinWriterVersion >= action.WriterVersionWithFeatures {
		for _, feature := range protocol.Features(versions) {
			listed[featurePrefix+feature] = "supported"
		}
	}
	return listed
}

// listedName matches a bare or quoted name, and the separator after it.
var listedName = regexp.MustCompile("^\\s*(?:`((?:[^`]|``)+)`|([^`.,\\s]+))\\s*([.,]|$)")

// parseColumnList reads names such as "a, s.x, `b c`". The result is never nil.
func parseColumnList(text string) ([]table.Path, error) {
	paths, separator := []table.Path{}, ","
	if strings.TrimSpace(text) == "" {
		return paths, nil
	}
	for separator != "" {
		match := listedName.FindStringSubmatch(text)
		if match == nil {
			return nil, errors.New("expected column names with commas between them")
		}
		if separator == "," {
			paths = append(paths, nil)
		}
		last := &paths[len(paths)-1]
		*last = append(*last, strings.ReplaceAll(match[1], "``", "`")+match[2])
		text, separator = text[len(match[0]):], match[3]
	}
	return paths, nil
}
