package protocol

import (
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/delta/action"
	"github.com/lakesql/lakesql/internal/fault"
)

// CheckRead refuses a protocol that cannot be read, naming the version or features.
func CheckRead(p action.Protocol) error {
	if p.MinReaderVersion < 1 || p.MinReaderVersion > action.ReaderVersionWithFeatures {
		return unsupportedVersion("reader", p.MinReaderVersion, action.ReaderVersionWithFeatures)
	}
	if names := unsupported(p.ReaderFeatures); names != "" {
		return fault.New("DELTA_UNSUPPORTED_FEATURES_FOR_READ", "reading the table needs features that lakesql does not support: %s", names).
			WithKind(fault.Refused).WithNext("read it with an engine that supports them")
	}
	return nil
}

// CheckWrite refuses a protocol under which nothing may be written or deleted.
// Passing it does not excuse a writer from the duties of each feature.
func CheckWrite(p action.Protocol) error {
	if err := CheckRead(p); err != nil {
		return err
	}
	if p.MinWriterVersion < 1 || p.MinWriterVersion > action.WriterVersionWithFeatures {
		return unsupportedVersion("writer", p.MinWriterVersion, action.WriterVersionWithFeatures)
	}
	if names := unsupported(p.WriterFeatures); names != "" {
		return fault.New("DELTA_UNSUPPORTED_FEATURES_FOR_WRITE", "changing the table needs features that lakesql does not support: %s", names).
			WithKind(fault.Refused).WithNext("change it with an engine that supports them; lakesql can still read it")
	}
	return nil
}

func unsupportedVersion(role string, version, highest int32) error {
	return fault.New("DELTA_INVALID_PROTOCOL_VERSION", "the table needs Delta %s version %d, and lakesql supports 1 to %d", role, version, highest).
		WithKind(fault.Refused).WithNext("use an engine that supports that version")
}

func unsupported(listed []string) string {
	names := slices.DeleteFunc(slices.Clone(listed), func(name string) bool {
		_, ok := Lookup(name)
		return ok
	})
	slices.Sort(names)
	return strings.Join(names, ", ")
}
