package delta

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/delta/action"
	"github.com/lakesql/lakesql/internal/delta/property"
	"github.com/lakesql/lakesql/internal/delta/protocol"
	"github.com/lakesql/lakesql/internal/deltalog"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// lengthCheck is the name under which Spark enforces CHAR and VARCHAR.
const lengthCheck = "__char_varchar_string_length_check__"

// constraintEdit is a table's definition after a change of constraints.
type constraintEdit struct {
	before    *state
	metadata  action.Metadata
	protocol  action.Protocol
	operation table.Operation
	steps     []string
}

func (t *deltaTable) PreviewConstraint(base *table.Snapshot, change table.ConstraintChange) (table.ColumnPreview, error) {
	e, err := t.editConstraints(base, change)
	if err != nil {
		return table.ColumnPreview{}, err
	}
	return table.ColumnPreview{Steps: e.steps, Protocol: presentProtocol(e.protocol)}, nil
}

func (t *deltaTable) AlterConstraint(ctx context.Context, base *table.Snapshot, change table.ConstraintChange, userMetadata string) (table.Receipt, error) {
	e, err := t.editConstraints(base, change)
	if err != nil {
		return table.Receipt{}, err
	}
	e.operation.UserMetadata = userMetadata
	transaction := deltalog.Transaction{Actions: action.Set{CommitInfo: commitInfo(e.operation), Metadata: &e.metadata}}
	if !protocol.Equal(e.protocol, e.before.logged.Protocol) {
		transaction.Actions.Protocol = &e.protocol
	}
	if change.Check != "" {
		transaction.Read = everyPartition
	}
	return presentReceipt(e.before.commit(ctx, transaction))
}

func (t *deltaTable) editConstraints(base *table.Snapshot, change table.ConstraintChange) (*constraintEdit, error) {
	s, err := t.stateOf(base)
	if err != nil {
		return nil, err
	}
	if err := s.Allows(table.AlterMetadata); err != nil {
		return nil, err
	}
	e := &constraintEdit{before: s, metadata: s.logged.Metadata, protocol: s.logged.Protocol}
	e.metadata.Configuration = map[string]string{}
	maps.Copy(e.metadata.Configuration, s.logged.Metadata.Configuration)
	if change.Check == "" {
		return e, e.drop(change.Name, change.IfExists)
	}
	return e, e.add(change.Name, change.Check)
}

// keys returns the property of each constraint, by its name in lower case.
func (e *constraintEdit) keys() map[string]string {
	keys := map[string]string{}
	for key := range e.metadata.Configuration {
		if name, ok := strings.CutPrefix(strings.ToLower(key), property.ConstraintPrefix); ok {
			keys[name] = key
		}
	}
	return keys
}

func (e *constraintEdit) add(name, check string) (err error) {
	stored := strings.ToLower(name)
	if stored == "" || stored == lengthCheck {
		return fault.New("DELTA_INVALID_CONSTRAINT_NAME", "%q cannot name a constraint", name).WithNext("choose another name")
	}
	if key, taken := e.keys()[stored]; taken {
		return fault.New("DELTA_CONSTRAINT_ALREADY_EXISTS", "the constraint %s exists already, as CHECK (%s)", stored, e.metadata.Configuration[key]).
			WithNext("drop it first, or choose another name")
	}
	e.metadata.Configuration[property.ConstraintPrefix+stored] = check
	e.operation = table.Operation{Name: "ADD CONSTRAINT", Parameters: map[string]string{"name": name, "expr": check}}
	e.steps = []string{"add constraint " + stored + " CHECK (" + check + ")"}
	e.protocol, err = protocol.WithFeature(e.protocol, protocol.CheckConstraints)
	return err
}

func (e *constraintEdit) drop(name string, ifExists bool) error {
	keys, stored := e.keys(), strings.ToLower(name)
	key, exists := keys[stored]
	if !exists {
		if ifExists {
			return nil
		}
		return fault.New("DELTA_CONSTRAINT_DOES_NOT_EXIST", "the table has no constraint %s", table.QuoteName(name)).
			WithNext("SHOW TBLPROPERTIES lists the constraints; or add IF EXISTS").Suggest(stored, slices.Sorted(maps.Keys(keys)))
	}
	check := e.metadata.Configuration[key]
	delete(e.metadata.Configuration, key)
	e.operation = table.Operation{Name: "DROP CONSTRAINT", Parameters: map[string]string{"name": name, "expr": check, "existed": "true"}}
	e.steps = []string{"drop constraint " + stored + " CHECK (" + check + ")"}
	return nil
}
