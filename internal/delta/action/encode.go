package action

import (
	"bytes"
	"encoding/json"
)

// Encode returns the text of a commit, with its commitInfo first.
func (s *Set) Encode() ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	for _, line := range s.lines() {
		if err := encoder.Encode(line); err != nil {
			return nil, err
		}
	}
	return text.Bytes(), nil
}

type encodedLine struct {
	CommitInfo  *CommitInfo      `json:"commitInfo,omitempty"`
	Protocol    *encodedProtocol `json:"protocol,omitempty"`
	Metadata    *Metadata        `json:"metaData,omitempty"`
	Transaction *Transaction     `json:"txn,omitempty"`
	Domain      *Domain          `json:"domainMetadata,omitempty"`
	Remove      *Remove          `json:"remove,omitempty"`
	Add         *Add             `json:"add,omitempty"`
	ChangeFile  *ChangeFile      `json:"cdc,omitempty"`
}

// encodedProtocol leaves out a nil list but keeps an empty one.
type encodedProtocol struct {
	MinReaderVersion int32    `json:"minReaderVersion"`
	MinWriterVersion int32    `json:"minWriterVersion"`
	ReaderFeatures   []string `json:"readerFeatures,omitzero"`
	WriterFeatures   []string `json:"writerFeatures,omitzero"`
}

// lines spells out the required maps and lists, which other readers refuse as null.
func (s *Set) lines() []encodedLine {
	var lines []encodedLine
	if s.CommitInfo != nil {
		lines = append(lines, encodedLine{CommitInfo: s.CommitInfo})
	}
	if s.Protocol != nil {
		lines = append(lines, encodedLine{Protocol: new(encodedProtocol(s.Protocol.Normalized()))})
	}
	if s.Metadata != nil {
		metadata := *s.Metadata
		metadata.Format.Options = orEmpty(metadata.Format.Options)
		metadata.Configuration = orEmpty(metadata.Configuration)
		metadata.PartitionColumns = append([]string{}, metadata.PartitionColumns...)
		lines = append(lines, encodedLine{Metadata: &metadata})
	}
	for _, transaction := range s.Transactions {
		lines = append(lines, encodedLine{Transaction: &transaction})
	}
	for _, domain := range s.Domains {
		lines = append(lines, encodedLine{Domain: &domain})
	}
	for _, remove := range s.Removes {
		lines = append(lines, encodedLine{Remove: remove})
	}
	for _, original := range s.Adds {
		add := *original
		add.PartitionValues = orEmpty(add.PartitionValues)
		lines = append(lines, encodedLine{Add: &add})
	}
	for _, original := range s.ChangeFiles {
		file := *original
		file.PartitionValues = orEmpty(file.PartitionValues)
		lines = append(lines, encodedLine{ChangeFile: &file})
	}
	return lines
}

// Normalized returns p with each feature list non-nil exactly at the version that has one.
func (p Protocol) Normalized() Protocol {
	normal := Protocol{MinReaderVersion: p.MinReaderVersion, MinWriterVersion: p.MinWriterVersion}
	if p.MinReaderVersion >= ReaderVersionWithFeatures {
		normal.ReaderFeatures = append([]string{}, p.ReaderFeatures...)
	}
	if p.MinWriterVersion >= WriterVersionWithFeatures {
		normal.WriterFeatures = append([]string{}, p.WriterFeatures...)
	}
	return normal
}

func orEmpty[M ~map[string]V, V string | *string](values M) M {
	if values == nil {
		return M{}
	}
	return values
}
