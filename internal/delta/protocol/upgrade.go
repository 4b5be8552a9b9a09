package protocol

import (
	"slices"

	"github.com/lakesql/lakesql/internal/delta/action"
	"github.com/lakesql/lakesql/internal/fault"
)

// Default returns the protocol of a new table that uses no feature.
func Default() action.Protocol { return action.Protocol{MinReaderVersion: 1, MinWriterVersion: 2} }

// Equal reports whether two protocols ask for the same.
func Equal(a, b action.Protocol) bool {
	return a.MinReaderVersion == b.MinReaderVersion && a.MinWriterVersion == b.MinWriterVersion &&
		slices.Equal(Features(a), Features(b))
}

// WithFeature returns the least protocol that has p's features, the named one
// and those that it depends on. A legacy feature raises a legacy version.
func WithFeature(p action.Protocol, name string) (action.Protocol, error) {
	name, ok := Lookup(name)
	if !ok {
		return p, fault.New("DELTA_UNSUPPORTED_FEATURES_IN_CONFIG", "lakesql does not support a table feature named %q", name).
			WithNext("check its spelling, or add it with an engine that supports it")
	}
	return Merge(p, minimal(name, p.MinWriterVersion >= action.WriterVersionWithFeatures)), nil
}

func minimal(name string, listed bool) action.Protocol {
	known := supported[name]
	if listed || known.legacyWriter == 0 {
		return listing(1, withDependencies(name))
	}
	p := action.Protocol{MinReaderVersion: 1, MinWriterVersion: known.legacyWriter}
	if known.forReaders {
		p.MinReaderVersion = legacyColumnMappingReader
	}
	return p
}

func withDependencies(name string) []string {
	names := []string{name}
	for _, required := range supported[name].requires {
		names = append(names, withDependencies(required)...)
	}
	return names
}

// WithVersions returns p raised to at least these versions; 0 asks for nothing.
func WithVersions(p action.Protocol, reader, writer int32) (action.Protocol, error) {
	if reader < 0 || reader > action.ReaderVersionWithFeatures {
		return p, invalidVersion("delta.minReaderVersion", reader, action.ReaderVersionWithFeatures)
	}
	if writer < 0 || writer > action.WriterVersionWithFeatures {
		return p, invalidVersion("delta.minWriterVersion", writer, action.WriterVersionWithFeatures)
	}
	if reader == action.ReaderVersionWithFeatures {
		writer = action.WriterVersionWithFeatures
	}
	return Merge(p, action.Protocol{MinReaderVersion: max(reader, p.MinReaderVersion), MinWriterVersion: writer}), nil
}

func invalidVersion(property string, version, highest int32) error {
	return fault.New("DELTA_INVALID_PROTOCOL_VERSION", "%s cannot be %d", property, version).
		WithNext("choose a version from 1 to %d", highest)
}

// Merge returns the least protocol that allows all that a and b do.
func Merge(a, b action.Protocol) action.Protocol {
	merged := action.Protocol{
		MinReaderVersion: max(a.MinReaderVersion, b.MinReaderVersion),
		MinWriterVersion: max(a.MinWriterVersion, b.MinWriterVersion),
	}
	if merged.MinWriterVersion >= action.WriterVersionWithFeatures {
		merged = listing(merged.MinReaderVersion, slices.Concat(Features(a), Features(b)), slices.Concat(a.ReaderFeatures, b.ReaderFeatures)...)
	}
	if Equal(merged, a) {
		return a
	}
	return merged
}

// listing returns a protocol that lists features by name. forReaders tells
// which of the unknown ones bind readers.
func listing(reader int32, names []string, forReaders ...string) action.Protocol {
	slices.Sort(names)
	p := action.Protocol{MinReaderVersion: reader, MinWriterVersion: action.WriterVersionWithFeatures, WriterFeatures: slices.Compact(names)}
	for _, name := range p.WriterFeatures {
		if !supported[name].forReaders && !slices.Contains(forReaders, name) {
			continue
		}
		p.ReaderFeatures = append(p.ReaderFeatures, name)
		needed := int32(action.ReaderVersionWithFeatures)
		if name == ColumnMapping {
			needed = legacyColumnMappingReader
		}
		p.MinReaderVersion = max(p.MinReaderVersion, needed)
	}
	return p.Normalized()
}
