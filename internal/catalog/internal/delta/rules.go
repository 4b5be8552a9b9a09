package delta

import (
	"maps"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/delta/action"
	"github.com/lakesql/lakesql/internal/delta/property"
	"github.com/lakesql/lakesql/internal/delta/protocol"
	"github.com/lakesql/lakesql/internal/delta/schema"
	"github.com/lakesql/lakesql/internal/table"
)

// Rules holds a writer to every rule that the metadata has, whether or not the
// protocol lists its feature.
func (s *state) Rules() (table.Rules, error) {
	rules, err := s.document.Rules(s.columns)
	rules.EmptyPartitionIsNull = true
	properties := s.logged.Metadata.Configuration
	for _, key := range slices.Sorted(maps.Keys(properties)) {
		if name, ok := strings.CutPrefix(strings.ToLower(key), property.ConstraintPrefix); ok {
			rules.Checks = append(rules.Checks, table.Check{Title: "CHECK constraint " + name, Condition: properties[key], Name: name})
		}
	}
	return rules, err
}

// declareRules gives a new table's columns their rules, and its protocol the features for them.
func declareRules(versions *action.Protocol, metadata *action.Metadata, rules map[string]table.ColumnRule) (err error) {
	for _, rule := range rules {
		feature := protocol.AllowColumnDefaults
		if rule.Generated != "" {
			feature = protocol.GeneratedColumns
		} else if rule.Identity != nil {
			feature = protocol.IdentityColumns
		}
		// As in Spark the feature is listed, since its legacy version would bring others.
		if *versions, err = protocol.WithVersions(*versions, 0, action.WriterVersionWithFeatures); err == nil {
			*versions, err = protocol.WithFeature(*versions, feature)
		}
		if err != nil {
			return err
		}
	}
	return editRules(metadata, func(document *schema.Document) error {
		document.DeclareRules(rules)
		return nil
	})
}

// advanceIdentities adds new high-water marks to a commit. That changes the
// metadata, so of two writers that drew the same values only one can commit.
func (s *state) advanceIdentities(actions *action.Set, marks map[string]int64) error {
	if len(marks) == 0 {
		return nil
	}
	if actions.Metadata == nil {
		actions.Metadata = new(s.logged.Metadata)
	}
	return editRules(actions.Metadata, func(document *schema.Document) error {
		for column, mark := range marks {
			if err := document.AdvanceIdentity(column, mark); err != nil {
				return inconsistent("%v", err)
			}
		}
		return nil
	})
}

func editRules(metadata *action.Metadata, edit func(*schema.Document) error) error {
	document, err := schema.Parse(metadata.SchemaString)
	if err == nil {
		err = edit(document)
	}
	if err == nil {
		metadata.SchemaString, err = document.Encode()
	}
	return err
}
