package property

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/internal/delta/action"
)

// Restored returns the properties of a table that goes back from present to past.
// It also lists those of the user's that differ in past and yet stay as they are.
func Restored(present, past action.Metadata) (properties map[string]string, kept []string, err error) {
	properties = map[string]string{}
	maps.Copy(properties, past.Configuration)
	keep := func(key string) {
		maps.DeleteFunc(properties, func(other, _ string) bool { return strings.EqualFold(other, key) })
		for other, value := range present.Configuration {
			if strings.EqualFold(other, key) {
				properties[other] = value
			}
		}
	}
	for _, key := range Differing(present.Configuration, past.Configuration) {
		if protectsHistory(key) {
			keep(key)
			kept = append(kept, key)
		}
	}
	// These describe the log, which does not go back.
	keep(checkpointProtection)
	if past.Enabled(inCommitTimestamps) {
		keep(enablementVersion)
		keep(enablementTimestamp)
	}
	// New names would hide the row ids that files hold under the present ones.
	for key, name := range present.Configuration {
		if _, named := past.Property(key); !named && strings.HasPrefix(strings.ToLower(key), "delta.rowtracking.materialized") {
			properties[key] = name
		}
	}
	// The id of a column that goes away must never be given to another.
	presentID, presentErr := readCount(present, maxColumnID, 0, 0)
	pastID, pastErr := readCount(past, maxColumnID, 0, 0)
	if presentID > pastID {
		maps.DeleteFunc(properties, func(key, _ string) bool { return strings.EqualFold(key, maxColumnID) })
		properties[maxColumnID] = strconv.Itoa(presentID)
	}
	return properties, kept, cmp.Or(presentErr, pastErr)
}

// protectsHistory reports whether an old value could let the next clean-up
// delete what the user has since asked to keep.
func protectsHistory(key string) bool {
	return strings.HasPrefix(strings.ToLower(key), ownPrefix) ||
		slices.ContainsFunc([]string{FileRetention, LogRetention, expiredLogCleanup}, func(other string) bool { return strings.EqualFold(key, other) })
}

// Differing lists, in order, the keys that only one of a and b has, or that have different values.
func Differing(a, b map[string]string) []string {
	either := map[string]string{}
	maps.Copy(either, a)
	maps.Copy(either, b)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(either)), func(key string) bool {
		first, inA := a[key]
		second, inB := b[key]
		return inA && inB && first == second
	})
}
