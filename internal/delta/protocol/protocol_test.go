package protocol

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/lakesql/lakesql/internal/delta/action"
	"github.com/lakesql/lakesql/internal/fault"
)

func of(reader, writer int32, readerFeatures, writerFeatures string) action.Protocol {
	return action.Protocol{
		MinReaderVersion: reader, MinWriterVersion: writer,
		ReaderFeatures: strings.Fields(readerFeatures), WriterFeatures: strings.Fields(writerFeatures),
	}
}

func TestLegacyVersionsImplyFeatures(t *testing.T) {
	const fourth = "appendOnly changeDataFeed checkConstraints generatedColumns invariants"
	for _, test := range []struct {
		protocol action.Protocol
		want     string
	}{
		{of(1, 1, "", ""), ""},
		{of(1, 2, "", ""), "appendOnly invariants"},
		{of(1, 4, "", ""), fourth},
		{of(1, 5, "", ""), fourth},
		{of(2, 6, "", ""), "appendOnly changeDataFeed checkConstraints columnMapping generatedColumns identityColumns invariants"},
		{of(3, 7, "v2Checkpoint", "v2Checkpoint novel"), "novel v2Checkpoint"},
	} {
		if got := strings.Join(Features(test.protocol), " "); got != test.want {
			t.Errorf("%v has %q, want %q", test.protocol, got, test.want)
		}
	}
}

func TestWhatIsUnsupportedIsRefusedByName(t *testing.T) {
	const version, read, write = "DELTA_INVALID_PROTOCOL_VERSION", "DELTA_UNSUPPORTED_FEATURES_FOR_READ", "DELTA_UNSUPPORTED_FEATURES_FOR_WRITE"
	for _, test := range []struct {
		protocol           action.Protocol
		read, write, named string
	}{
		{of(3, 7, "deletionVectors", "deletionVectors rowTracking"), "", "", ""},
		{of(4, 7, "", ""), version, version, "reader version 4"},
		{of(0, 0, "", ""), version, version, "reader version 0"},
		{of(1, 8, "", ""), "", version, "writer version 8"},
		{of(1, 7, "", "collations appendOnly"), "", write, "collations"},
		{of(3, 7, "catalogManaged", "catalogManaged"), read, read, "catalogManaged"},
	} {
		readErr, writeErr := CheckRead(test.protocol), CheckWrite(test.protocol)
		if fault.ClassOf(readErr) != test.read || fault.ClassOf(writeErr) != test.write || (writeErr != nil && !strings.Contains(writeErr.Error(), test.named)) {
			t.Errorf("%v: reading gave %v, writing %v", test.protocol, readErr, writeErr)
		}
		if writeErr != nil && fault.From(writeErr).Kind != fault.Refused {
			t.Errorf("%v: the exit code is not that of a refusal", test.protocol)
		}
	}
}

func TestUpgradesKeepEveryFeature(t *testing.T) {
	feature := func(p action.Protocol, name string) action.Protocol {
		upgraded, err := WithFeature(p, name)
		if err != nil {
			t.Fatal(err)
		}
		return upgraded
	}
	versions := func(p action.Protocol, reader, writer int32) action.Protocol {
		upgraded, err := WithVersions(p, reader, writer)
		if err != nil {
			t.Fatal(err)
		}
		return upgraded
	}
	const fifth = "appendOnly changeDataFeed checkConstraints columnMapping generatedColumns invariants"
	for i, test := range [][2]action.Protocol{
		{feature(Default(), AppendOnly), Default()},
		{feature(Default(), "CHANGEDATAFEED"), of(1, 4, "", "")},
		{feature(Default(), ColumnMapping), of(2, 5, "", "")},
		{feature(Default(), DeletionVectors), of(3, 7, "deletionVectors", "appendOnly deletionVectors invariants")},
		{feature(Default(), RowTracking), of(1, 7, "", "appendOnly domainMetadata invariants rowTracking")},
		{feature(of(1, 7, "", ""), ChangeDataFeed), of(1, 7, "", "changeDataFeed")},
		{feature(of(1, 7, "", ""), ColumnMapping), of(2, 7, "", "columnMapping")},
		{feature(of(2, 5, "", ""), TimestampNTZ), of(3, 7, "columnMapping timestampNtz", fifth+" timestampNtz")},
		{versions(Default(), 1, 1), Default()},
		{versions(Default(), 0, 7), of(1, 7, "", "appendOnly invariants")},
		{versions(Default(), 3, 0), of(3, 7, "", "appendOnly invariants")},
		{versions(of(1, 7, "", ""), 2, 5), of(2, 7, "", fifth)},
		{Merge(of(3, 7, "novel", "novel"), Default()), of(3, 7, "novel", "appendOnly invariants novel")},
	} {
		if diff := cmp.Diff(test[1], test[0], cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("case %d: %s", i, diff)
		}
	}
}

func TestUnknownVersionsAndFeaturesCannotBeAdded(t *testing.T) {
	if _, err := WithVersions(Default(), 0, 101); fault.ClassOf(err) != "DELTA_INVALID_PROTOCOL_VERSION" {
		t.Errorf("writer version 101 gave %v", err)
	}
	if _, err := WithFeature(Default(), "collations"); fault.ClassOf(err) != "DELTA_UNSUPPORTED_FEATURES_IN_CONFIG" {
		t.Errorf("collations gave %v", err)
	}
}
