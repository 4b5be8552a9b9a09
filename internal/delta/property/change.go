package property

import (
	"maps"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/delta/action"
	"github.com/lakesql/lakesql/internal/delta/protocol"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// Outcome is a table's definition after a change of properties.
type Outcome struct {
	Protocol action.Protocol
	Metadata action.Metadata
	// Set and Unset are the change, spelled as it is stored.
	Set     map[string]string
	Unset   []string
	Notices []fault.Notice
}

// Alter checks a change to an existing table, and returns its outcome.
func Alter(versions action.Protocol, metadata action.Metadata, change table.PropertyChange) (Outcome, error) {
	return apply(versions, metadata, change, true)
}

// Define checks the properties of a new table, and returns its definition.
func Define(versions action.Protocol, metadata action.Metadata, properties map[string]string) (Outcome, error) {
	return apply(versions, metadata, table.PropertyChange{Set: properties}, false)
}

// edit is an Outcome in the making.
type edit struct {
	Outcome
	// features are those that the protocol must gain.
	features []string
}

func apply(versions action.Protocol, metadata action.Metadata, change table.PropertyChange, tableExists bool) (Outcome, error) {
	e := &edit{Outcome: Outcome{Protocol: versions, Metadata: metadata, Set: map[string]string{}}}
	e.Metadata.Configuration = map[string]string{}
	maps.Copy(e.Metadata.Configuration, metadata.Configuration)
	for _, key := range change.Unset {
		if err := e.unset(key, change.IfExists); err != nil {
			return Outcome{}, err
		}
	}
	for _, key := range slices.Sorted(maps.Keys(change.Set)) {
		if err := e.set(key, change.Set[key]); err != nil {
			return Outcome{}, err
		}
	}
	if err := e.startIceberg(metadata, tableExists); err != nil {
		return Outcome{}, err
	}
	if err := e.raiseProtocol(); err != nil {
		return Outcome{}, err
	}
	// An unreadable mode is no valid one, which is all that matters below.
	before, _ := ColumnMapping(versions, metadata)
	if err := e.reconcile(before, tableExists); err != nil {
		return Outcome{}, err
	}
	e.explainRetention()
	return e.Outcome, nil
}

func (e *edit) set(key, text string) error {
	known, isKnown := lookup(key)
	_, isDelta := cutPrefix(key, deltaPrefix)
	_, isConstraint := cutPrefix(key, ConstraintPrefix)
	feature, isFeature := cutPrefix(key, featurePrefix)
	switch {
	case isKnown:
		return e.setKnown(known, text)
	case isFeature:
		return e.addFeature(feature, text)
	case isConstraint:
		return fault.New("DELTA_ADD_CONSTRAINTS", "%s cannot be set as a property, since the rows would not be checked", key).
			WithNext("use ALTER TABLE … ADD CONSTRAINT name CHECK (condition)")
	case isDelta:
		return fault.New("DELTA_UNKNOWN_CONFIGURATION", "Delta has no table property %s", key).
			WithNext("give a property of your own a name that does not start with delta.").Suggest(key, knownKeys())
	case strings.TrimSpace(key) == "":
		return fault.New(invalidValue, "a table property needs a name").WithNext("write 'name' = 'value'")
	case key == comment:
		e.Metadata.Description = text
	default:
		e.warnOfNearMiss(key)
		e.Metadata.Configuration[key] = text
	}
	e.Set[key] = text
	return nil
}

// warnOfNearMiss catches a Delta property whose prefix is missing or misspelled.
func (e *edit) warnOfNearMiss(key string) {
	_, afterPrefix, _ := strings.Cut(key, ".")
	for _, candidate := range []string{strings.TrimSpace(key), deltaPrefix + key, deltaPrefix + afterPrefix, ownPrefix + key, ownPrefix + afterPrefix} {
		if known, ok := lookup(candidate); ok && known.support != maintained {
			e.notify(fault.Warningf("%s is stored, but means nothing to Delta; did you mean %s?", key, known.key))
			return
		}
	}
	if _, isOwn := cutPrefix(key, ownPrefix); isOwn {
		if meant, ok := fault.Closest(key, knownKeys()); ok {
			e.notify(fault.Warningf("%s is stored, but means nothing to lakesql; did you mean %s?", key, meant))
		}
	}
}

func (e *edit) setKnown(known definition, text string) error {
	if known.support == maintained {
		return notByHand(known.key)
	}
	value, err := known.normalize(text)
	if err != nil {
		return badValue(known.key, text, err)
	}
	if earlier, ok := e.Set[known.key]; ok && earlier != value {
		return fault.New("DUPLICATE_KEY", "%s is given two values", known.key).WithNext("keep one of them")
	}
	if known.feature != "" && turnsOn(value) {
		if known.support == onlyOff {
			return notHonoured(known.key, known.feature)
		}
		e.features = append(e.features, known.feature)
	}
	if known.support == forOthers {
		e.notify(fault.Noticef("%s is stored for other engines; lakesql does not act on it", known.key))
	}
	e.Set[known.key] = value
	e.remove(known.key)
	if known.key != minReaderVersion && known.key != minWriterVersion {
		e.Metadata.Configuration[known.key] = value
	}
	return nil
}

func (e *edit) addFeature(name, text string) error {
	name, _ = protocol.Lookup(name)
	if _, err := oneOf("supported", "enabled")(text); err != nil {
		return fault.New("DELTA_UNSUPPORTED_FEATURE_STATUS", "%q is not a valid value of %s", text, featurePrefix+name).WithNext("set it to 'supported'")
	}
	if name == protocol.Clustering && !protocol.Has(e.Protocol, name) {
		return fault.New("DELTA_CREATE_TABLE_SET_CLUSTERING_TABLE_FEATURE_NOT_ALLOWED", "%s cannot be set as a property", featurePrefix+name).WithNext("use CLUSTER BY")
	}
	// Naming a feature asks for a protocol that lists features.
	raised, err := protocol.WithVersions(e.Protocol, 0, action.WriterVersionWithFeatures)
	if err == nil {
		raised, err = protocol.WithFeature(raised, name)
	}
	if err != nil {
		return fault.From(err).Suggest(name, protocol.Supported())
	}
	e.Protocol, e.Set[featurePrefix+name] = raised, "supported"
	return nil
}

func (e *edit) unset(key string, ifExists bool) error {
	known, isKnown := lookup(key)
	if isKnown {
		key = known.key
	}
	_, isFeature := cutPrefix(key, featurePrefix)
	switch {
	case isFeature, key == minReaderVersion, key == minWriterVersion:
		return fault.New(cannotModify, "%s is part of the protocol, which lakesql never lowers", key).
			WithNext("turn the feature's own property off, or use ALTER TABLE … DROP FEATURE in Spark")
	case known.support == maintained:
		return notByHand(key)
	case slices.Contains(e.Unset, key):
		return nil
	}
	existed := e.remove(key)
	if key == comment && e.Metadata.Description != "" {
		e.Metadata.Description, existed = "", true
	}
	if !existed && !ifExists {
		return fault.New("DELTA_UNSET_NON_EXISTENT_PROPERTY", "the table has no property %s", key).
			WithNext("use UNSET TBLPROPERTIES IF EXISTS").Suggest(key, slices.Sorted(maps.Keys(e.Metadata.Configuration)))
	}
	if existed {
		e.Unset = append(e.Unset, key)
		if name, ok := cutPrefix(key, ConstraintPrefix); ok {
			e.notify(fault.Warningf("this drops the CHECK constraint %s", name))
		}
	}
	return nil
}

// remove deletes a property, in any letter case if it is Delta's or ours, and reports whether it was set.
func (e *edit) remove(key string) bool {
	_, isDelta := cutPrefix(key, deltaPrefix)
	_, isKnown := lookup(key)
	before := len(e.Metadata.Configuration)
	maps.DeleteFunc(e.Metadata.Configuration, func(stored, _ string) bool {
		return stored == key || (isDelta || isKnown) && strings.EqualFold(stored, key)
	})
	return len(e.Metadata.Configuration) < before
}

func (e *edit) touched(key string) bool {
	_, set := e.Set[key]
	return set || slices.Contains(e.Unset, key)
}

func (e *edit) notify(notice fault.Notice) { e.Notices = append(e.Notices, notice) }

const cannotModify = "DELTA_CANNOT_MODIFY_TABLE_PROPERTY"

func notByHand(key string) error {
	return fault.New(cannotModify, "%s is kept by the feature that it belongs to, and cannot be changed by hand", key).WithNext("leave it out")
}

func notHonoured(key, feature string) error {
	return fault.New("DELTA_UNSUPPORTED_FEATURES_IN_CONFIG", "%s turns on %s, which lakesql does not support when it writes", key, feature).
		WithNext("leave it out, or turn it on with an engine that supports it")
}
