package settings

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/internal/fault"
)

// Values is one session's settings. The zero value holds the defaults.
type Values struct{ changed map[string]string }

// Definitions lists every setting in order of key.
func Definitions() []Definition {
	return slices.SortedFunc(slices.Values(definitions), func(a, b Definition) int { return strings.Compare(a.Key, b.Key) })
}

// Keys lists every setting's key in order.
func Keys() []string {
	var keys []string
	for _, definition := range Definitions() {
		keys = append(keys, definition.Key)
	}
	return keys
}

// Set checks and stores a value. A key that only tunes Spark is not stored, and
// gives a notice.
func (v *Values) Set(key, text string) ([]fault.Notice, error) {
	definition, ok := find(key)
	if !ok {
		return foreignSetting(key, text)
	}
	if err := definition.check(text); err != nil {
		shown := strconv.Quote(text)
		if definition.Key == Remote.Key {
			shown = "the address" // it may hold a token
		}
		return nil, fault.New("INVALID_CONF_VALUE", "%s is not a valid value of %s", shown, definition.Key).WithNext("%v", err)
	}
	// Copied, so that a plan made earlier keeps the values that it saw.
	changed := map[string]string{}
	maps.Copy(changed, v.changed)
	changed[definition.Key] = text
	v.changed = changed
	return nil, nil
}

// Reset restores one setting's default, or every default if key is empty.
func (v *Values) Reset(key string) error {
	if key == "" {
		v.changed = nil
		return nil
	}
	definition, ok := find(key)
	if !ok {
		return checkForeignKey(key)
	}
	v.changed = maps.Clone(v.changed)
	delete(v.changed, definition.Key)
	return nil
}

// Lookup returns a setting's definition and its text in this session.
func (v *Values) Lookup(key string) (Definition, string, error) {
	definition, ok := find(key)
	if !ok {
		return Definition{Key: key}, "<undefined>", checkForeignKey(key)
	}
	if text, ok := v.changed[definition.Key]; ok {
		return definition, text, nil
	}
	return definition, definition.Default, nil
}

// Changed lists, in order, the keys that have been set.
func (v *Values) Changed() []string { return slices.Sorted(maps.Keys(v.changed)) }

func find(key string) (Definition, bool) {
	index := slices.IndexFunc(definitions, func(d Definition) bool { return strings.EqualFold(d.Key, key) })
	if index < 0 {
		return Definition{}, false
	}
	return definitions[index], true
}
