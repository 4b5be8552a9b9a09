package action

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const everyAction = `{"commitInfo":{"inCommitTimestamp":2,"timestamp":1,"operation":"WRITE","operationParameters":{},"readVersion":0,"isBlindAppend":false}}
{"protocol":{"minReaderVersion":3,"minWriterVersion":7,"readerFeatures":[],"writerFeatures":["appendOnly"]}}
{"metaData":{"id":"t","name":"n","description":"a < b","format":{"provider":"parquet","options":{}},"schemaString":"{}","partitionColumns":[],"configuration":{},"createdTime":0}}
{"txn":{"appId":"app","version":9007199254740993,"lastUpdated":0}}
{"domainMetadata":{"domain":"d","configuration":"","removed":true}}
{"remove":{"path":"bare","dataChange":true}}
{"remove":{"path":"r","deletionTimestamp":1,"dataChange":false,"extendedFileMetadata":true,"partitionValues":{},"size":0,"deletionVector":{"storageType":"i","pathOrInlineDv":"<x>","sizeInBytes":4,"cardinality":1}}}
{"add":{"path":"p=%2520/é","partitionValues":{"n":null,"p":"","q":"\u0001\""},"size":1,"modificationTime":2,"dataChange":true,"stats":"{\"numRecords\":1}","tags":{"k":null},"deletionVector":{"storageType":"u","pathOrInlineDv":"v","offset":0,"sizeInBytes":4,"cardinality":1},"baseRowId":0,"defaultRowCommitVersion":0,"clusteringProvider":"liquid"}}
{"cdc":{"path":"c","partitionValues":{},"size":1,"dataChange":false}}
`

func encode(t *testing.T, set Set) string {
	t.Helper()
	text, err := set.Encode()
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func parse(t *testing.T, text string) Set {
	t.Helper()
	set, err := Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func TestParsingAndEncodingLoseNothing(t *testing.T) {
	for _, text := range []string{everyAction, strings.ReplaceAll(everyAction, "\n", "\r\n\r\n"), strings.TrimSpace(everyAction)} {
		if diff := cmp.Diff(everyAction, encode(t, parse(t, text))); diff != "" {
			t.Error(diff)
		}
	}
}

func TestRequiredCollectionsAreNeverNull(t *testing.T) {
	got := encode(t, Set{
		Protocol: &Protocol{MinReaderVersion: 1, MinWriterVersion: 7, ReaderFeatures: []string{}},
		Metadata: &Metadata{}, Adds: []*Add{{Path: "a"}}, ChangeFiles: []*ChangeFile{{Path: "c"}},
	})
	if strings.Contains(got, "null") || !strings.Contains(got, `{"minReaderVersion":1,"minWriterVersion":7,"writerFeatures":[]}`) {
		t.Error(got)
	}
}

func TestARemoveRepeatsItsAdd(t *testing.T) {
	add := parse(t, everyAction).Adds[0]
	want := `{"remove":{"path":"p=%2520/é","deletionTimestamp":5,"dataChange":false,"extendedFileMetadata":true,` +
		`"partitionValues":{"n":null,"p":"","q":"\u0001\""},"size":1,"stats":"{\"numRecords\":1}","tags":{"k":null},` +
		`"deletionVector":{"storageType":"u","pathOrInlineDv":"v","offset":0,"sizeInBytes":4,"cardinality":1},"baseRowId":0,"defaultRowCommitVersion":0}}` + "\n"
	if diff := cmp.Diff(want, encode(t, Set{Removes: []*Remove{add.Remove(5, false)}})); diff != "" {
		t.Error(diff)
	}
}

func TestCommitInfoMayBeAnyJSON(t *testing.T) {
	for text, want := range map[string]CommitInfo{
		`7`: {},
		`{"timestamp":"yesterday","readVersion":"3","userId":12,"job":[],"isBlindAppend":1.5}`: {ReadVersion: new(int64(3)), UserID: "12"},
		`{"operationParameters":{"s":"a\n","b":true,"o":{"k":[1]},"n":null}}`: {
			OperationParameters: map[string]string{"s": "a\n", "b": "true", "o": `{"k":[1]}`},
		},
	} {
		if diff := cmp.Diff(&want, parse(t, `{"commitInfo":`+text+`}`).CommitInfo); diff != "" {
			t.Errorf("%s: %s", text, diff)
		}
	}
}

func FuzzWhatParsesEncodesToTheSameActions(f *testing.F) {
	for line := range strings.Lines(everyAction) {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, text string) {
		set, err := Parse([]byte(text))
		if err != nil || encode(t, set) == "" {
			return
		}
		again := parse(t, encode(t, set))
		if len(again.Adds) != len(set.Adds) || len(again.Removes) != len(set.Removes) {
			t.Errorf("%q became %q", text, encode(t, again))
		}
	})
}
