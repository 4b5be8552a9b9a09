package action

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/goccy/go-json"
)

// Parse reads a commit or a JSON checkpoint: one action on each line. Unknown
// actions and fields are skipped, as the protocol asks.
func Parse(data []byte) (Set, error) {
	parser := parser{partitions: map[string]NullableMap{}}
	number, empty := 0, true
	for text := range bytes.Lines(data) {
		number++
		if text = bytes.TrimSpace(text); len(text) == 0 {
			continue
		}
		empty = false
		if err := parser.parseLine(text); err != nil {
			return Set{}, fmt.Errorf("line %d: %w", number, err)
		}
	}
	if empty {
		return Set{}, errors.New("the file is empty")
	}
	return parser.set, parser.set.Validate()
}

type parser struct {
	set Set
	// partitions lets the files of one partition share a map.
	partitions map[string]NullableMap
}

type parsedLine struct {
	Add                *parsedAdd          `json:"add"`
	Remove             *parsedRemove       `json:"remove"`
	ChangeFile         *ChangeFile         `json:"cdc"`
	CommitInfo         *CommitInfo         `json:"commitInfo"`
	Protocol           *Protocol           `json:"protocol"`
	Metadata           *Metadata           `json:"metaData"`
	Transaction        *Transaction        `json:"txn"`
	Domain             *Domain             `json:"domainMetadata"`
	CheckpointMetadata *CheckpointMetadata `json:"checkpointMetadata"`
	Sidecar            *Sidecar            `json:"sidecar"`
}

type parsedAdd struct {
	Add
	PartitionValues json.RawMessage `json:"partitionValues"`
}

type parsedRemove struct {
	Remove
	PartitionValues json.RawMessage `json:"partitionValues"`
}

func (p *parser) parseLine(text []byte) (err error) {
	// A crash can leave a run of zeros, at which the decoder would stop content.
	if text[0] != '{' || bytes.IndexByte(text, 0) >= 0 {
		return errors.New("not a JSON object")
	}
	var line parsedLine
	if err := json.Unmarshal(text, &line); err != nil {
		return err
	}
	set := &p.set
	if line.Add != nil {
		add := &line.Add.Add
		if add.PartitionValues, err = p.partition(line.Add.PartitionValues); err != nil {
			return err
		}
		set.Adds = append(set.Adds, add)
	}
	if line.Remove != nil {
		remove := &line.Remove.Remove
		if remove.PartitionValues, err = p.partition(line.Remove.PartitionValues); err != nil {
			return err
		}
		set.Removes = append(set.Removes, remove)
	}
	if line.ChangeFile != nil {
		set.ChangeFiles = append(set.ChangeFiles, line.ChangeFile)
	}
	if line.CommitInfo != nil && set.CommitInfo == nil {
		set.CommitInfo = line.CommitInfo
	}
	if line.Protocol != nil {
		set.Protocol = line.Protocol
	}
	if line.Metadata != nil {
		set.Metadata = line.Metadata
	}
	if line.Transaction != nil {
		set.Transactions = append(set.Transactions, *line.Transaction)
	}
	if line.Domain != nil {
		set.Domains = append(set.Domains, *line.Domain)
	}
	if line.CheckpointMetadata != nil {
		set.CheckpointMetadata = line.CheckpointMetadata
	}
	if line.Sidecar != nil {
		set.Sidecars = append(set.Sidecars, *line.Sidecar)
	}
	return nil
}

func (p *parser) partition(text []byte) (NullableMap, error) {
	values, seen := p.partitions[string(text)]
	if seen || len(text) == 0 {
		return values, nil
	}
	if err := json.Unmarshal(text, &values); err != nil {
		return nil, fmt.Errorf("partitionValues: %w", err)
	}
	p.partitions[string(text)] = values
	return values, nil
}

// Validate refuses actions that lack what identifies them.
func (s *Set) Validate() error {
	for _, add := range s.Adds {
		if add.Path == "" {
			return errors.New("an add action has no path")
		}
		if add.Size < 0 {
			return fmt.Errorf("the size of %s is negative", add.Path)
		}
	}
	for _, remove := range s.Removes {
		if remove.Path == "" {
			return errors.New("a remove action has no path")
		}
	}
	for _, file := range s.ChangeFiles {
		if file.Path == "" {
			return errors.New("a cdc action has no path")
		}
	}
	for _, sidecar := range s.Sidecars {
		if sidecar.Path == "" {
			return errors.New("a sidecar action has no path")
		}
	}
	return nil
}
