package deltalog

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/delta/action"
	"github.com/lakesql/lakesql/internal/delta/protocol"
	"github.com/lakesql/lakesql/internal/fault"
)

// rowTrackingDomain is written by nearly every commit, and Prepare recomputes it.
const rowTrackingDomain = "delta.rowTracking"

// fileTimeSlack is how much older than its writer's clock a new file may look:
// file systems keep coarse times, and a server has a clock of its own.
const fileTimeSlack = time.Minute

func conflict(class, format string, args ...any) *fault.Error {
	return fault.New(class, format, args...).WithKind(fault.Conflict).WithState(nothingCommitted).
		WithNext("run the statement again to start from the latest version")
}

// conflictChecker judges whether a transaction still holds after another's commit.
// It knows files by path alone, so that a new deletion vector counts as a change.
type conflictChecker struct {
	base        *Snapshot
	transaction *Transaction
	// read tells the partitions whose rows the transaction depended on, or is nil.
	read func(action.NullableMap) bool
	// readPaths are the base's files in those partitions.
	readPaths map[string]bool
	// ownPaths are the files that the transaction adds or removes.
	ownPaths map[string]bool
}

func newConflictChecker(base *Snapshot, transaction *Transaction) *conflictChecker {
	c := &conflictChecker{base: base, transaction: transaction, readPaths: map[string]bool{}, ownPaths: map[string]bool{}}
	for _, add := range transaction.Actions.Adds {
		c.ownPaths[add.Key().Path] = true
	}
	for _, remove := range transaction.Actions.Removes {
		c.ownPaths[remove.Key().Path] = true
	}
	if transaction.Read == nil || transaction.onlyRearranges() {
		return c
	}
	c.read = transaction.Read
	for _, add := range base.Files {
		if c.read(add.PartitionValues) {
			c.readPaths[add.Key().Path] = true
		}
	}
	return c
}

func (c *conflictChecker) check(winner *Commit) error {
	for _, check := range []func(*Commit) error{c.checkDefinition, c.checkNames, c.checkFiles, c.checkVacuum} {
		if err := check(winner); err != nil {
			return err
		}
	}
	return nil
}

// checkDefinition takes any new protocol as a conflict, since a new feature
// brings duties that the transaction was not planned with.
func (c *conflictChecker) checkDefinition(winner *Commit) error {
	if changed := winner.Actions.Protocol; changed != nil {
		if err := protocol.CheckWrite(*changed); err != nil {
			return err
		}
		if !c.transaction.Independent && !protocol.Equal(*changed, c.base.Protocol) {
			return conflict("DELTA_PROTOCOL_CHANGED", "%s changed the table's protocol", winner.describe())
		}
	}
	if changed := winner.Actions.Metadata; changed != nil && !c.survives(*changed) {
		return conflict("DELTA_METADATA_CHANGED", "%s changed the table's schema or properties", winner.describe())
	}
	return nil
}

// survives reports whether the transaction holds under another's metadata.
func (c *conflictChecker) survives(changed action.Metadata) bool {
	ours, base := c.transaction, c.base.Metadata
	if ours.onlyRearranges() && ours.Actions.Metadata == nil {
		base, changed = bindingOnFiles(base), bindingOnFiles(changed)
	}
	return ours.Independent || reflect.DeepEqual(base, changed)
}

// harmlessProperties start the names of the Delta properties that cannot make a
// file of existing rows invalid. An unknown one might.
var harmlessProperties = []string{
	"delta.appendonly", "delta.autooptimize", "delta.checkpoint", "delta.constraints.", "delta.dataskipping",
	"delta.deletedfileretentionduration", "delta.enablechangedatafeed", "delta.enableexpiredlogcleanup",
	"delta.logretentionduration", "delta.settransactionretentionduration", "delta.targetfilesize",
}

// bindingOnFiles returns the part of metadata that rewritten files must agree with.
func bindingOnFiles(metadata action.Metadata) action.Metadata {
	binding := map[string]string{}
	for key, value := range metadata.Configuration {
		starts := func(prefix string) bool { return strings.HasPrefix(strings.ToLower(key), prefix) }
		if starts("delta.") && !slices.ContainsFunc(harmlessProperties, starts) {
			binding[key] = value
		}
	}
	return action.Metadata{
		ID: metadata.ID, Format: action.Format{Provider: metadata.Format.Provider}, SchemaString: metadata.SchemaString,
		PartitionColumns: append([]string{}, metadata.PartitionColumns...), Configuration: binding,
	}
}

func (c *conflictChecker) checkNames(winner *Commit) error {
	for _, ours := range c.transaction.Actions.Domains {
		recomputed := ours.Domain == rowTrackingDomain && c.transaction.Prepare != nil
		if !recomputed && slices.ContainsFunc(winner.Actions.Domains, func(d action.Domain) bool { return d.Domain == ours.Domain }) {
			return conflict("DELTA_CONCURRENT_TRANSACTION", "%s also changed the metadata domain %q", winner.describe(), ours.Domain)
		}
	}
	for _, ours := range c.transaction.Actions.Transactions {
		if slices.ContainsFunc(winner.Actions.Transactions, func(t action.Transaction) bool { return t.AppID == ours.AppID }) {
			return conflict("DELTA_CONCURRENT_TRANSACTION", "%s was also written by the application %q", winner.describe(), ours.AppID)
		}
	}
	return nil
}

func (c *conflictChecker) checkFiles(winner *Commit) error {
	adds, removes := winner.Actions.Adds, winner.Actions.Removes
	for _, add := range adds {
		if c.read != nil && c.read(add.PartitionValues) {
			return conflict("DELTA_CONCURRENT_APPEND", "%s added %s where this statement had read", winner.describe(), add.Path)
		}
	}
	for _, remove := range removes {
		if c.readPaths[remove.Key().Path] {
			return conflict("DELTA_CONCURRENT_DELETE_READ", "%s removed or changed %s, which this statement had read", winner.describe(), remove.Path)
		}
	}
	for _, remove := range removes {
		if c.ownPaths[remove.Key().Path] {
			return conflict("DELTA_CONCURRENT_DELETE_DELETE", "%s removed or changed %s, which this statement replaces", winner.describe(), remove.Path)
		}
	}
	for _, add := range adds {
		if c.ownPaths[add.Key().Path] {
			return conflict("DELTA_CONCURRENT_APPEND", "%s added %s anew, which this statement replaces", winner.describe(), add.Path)
		}
	}
	return nil
}

// checkVacuum protects new files, which a VACUUM cannot tell from litter.
func (c *conflictChecker) checkVacuum(winner *Commit) error {
	info, ours := winner.Actions.CommitInfo, c.transaction
	if info == nil || info.Operation != VacuumStart || ours.Started.IsZero() || len(ours.Actions.Adds)+len(ours.Actions.ChangeFiles) == 0 {
		return nil
	}
	if vacuumCutoff(winner) < ours.Started.Add(-fileTimeSlack).UnixMilli() {
		return nil
	}
	return conflict("DELTA_CONCURRENT_VACUUM", "%s has so short a retention that it may have deleted this statement's new files", winner.describe())
}

// vacuumCutoff returns the latest cutoff that a VACUUM START can have had.
// Other engines record only the retention.
func vacuumCutoff(start *Commit) int64 {
	parameters := start.Actions.CommitInfo.OperationParameters
	if cutoff, err := strconv.ParseInt(parameters[VacuumCutoff], 10, 64); err == nil {
		return cutoff
	}
	for _, key := range []string{"specifiedRetentionMillis", "defaultRetentionMillis"} {
		if retention, err := strconv.ParseInt(parameters[key], 10, 64); err == nil {
			return start.Time.UnixMilli() - retention
		}
	}
	return start.Time.UnixMilli()
}

func (c *Commit) describe() string {
	text := "version " + strconv.FormatInt(c.Version, 10)
	if info := c.Actions.CommitInfo; info != nil && info.Operation != "" {
		text += " (" + info.Operation + ")"
	}
	return text
}
