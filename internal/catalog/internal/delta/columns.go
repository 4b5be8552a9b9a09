package delta

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/lakesql/lakesql/internal/delta/action"
	"github.com/lakesql/lakesql/internal/delta/property"
	"github.com/lakesql/lakesql/internal/delta/protocol"
	"github.com/lakesql/lakesql/internal/delta/schema"
	"github.com/lakesql/lakesql/internal/deltalog"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

func (t *deltaTable) PreviewColumns(base *table.Snapshot, change table.ColumnChange) (table.ColumnPreview, error) {
	e, err := t.evolve(base, change)
	if err != nil {
		return table.ColumnPreview{}, err
	}
	return table.ColumnPreview{Steps: e.steps, Required: e.required, Protocol: presentProtocol(e.protocol), Notices: e.notices}, nil
}

func (t *deltaTable) AlterColumns(ctx context.Context, base *table.Snapshot, change table.ColumnChange, userMetadata string) (table.Receipt, error) {
	e, err := t.evolve(base, change)
	if err != nil {
		return table.Receipt{}, err
	}
	e.operation.UserMetadata = userMetadata
	actions := action.Set{CommitInfo: commitInfo(e.operation), Metadata: &e.metadata}
	if !protocol.Equal(e.protocol, e.before.logged.Protocol) {
		actions.Protocol = &e.protocol
	}
	transaction := deltalog.Transaction{Actions: actions}
	if len(e.required) > 0 {
		transaction.Read = everyPartition
	}
	return presentReceipt(e.before.commit(ctx, transaction))
}

func (t *deltaTable) Evolve(_ context.Context, base *table.Snapshot, change table.ColumnChange) (*table.Snapshot, error) {
	e, err := t.evolve(base, change)
	if err != nil {
		return nil, err
	}
	logged := *e.before.logged
	logged.Protocol, logged.Metadata = e.protocol, e.metadata
	evolved, err := t.present(&logged)
	if err == nil {
		evolved.Source.(*state).evolvedFrom = e.before
	}
	return evolved, err
}

// evolution is a table's definition while its columns are being changed.
type evolution struct {
	before *state
	// name is how advice names the table.
	name     string
	document *schema.Document
	metadata action.Metadata
	protocol action.Protocol

	operation table.Operation
	steps     []string
	required  []table.Path
	notices   []fault.Notice
}

func (t *deltaTable) evolve(base *table.Snapshot, change table.ColumnChange) (*evolution, error) {
	s, err := t.stateOf(base)
	if err != nil {
		return nil, err
	}
	if err := s.Allows(table.AlterMetadata); err != nil {
		return nil, err
	}
	e := &evolution{before: s, name: change.Table, metadata: s.logged.Metadata, protocol: s.logged.Protocol}
	// The snapshot's own document is shared, so change a second one.
	if e.document, err = schema.Parse(e.metadata.SchemaString); err != nil {
		return nil, err
	}
	switch {
	case len(change.Add) > 0:
		err = cmp.Or(e.alter(base, change.Alter), e.add(change.Add))
	case len(change.Alter) > 0:
		err = e.alter(base, change.Alter)
	case change.Rename != nil:
		err = e.rename(*change.Rename)
	default:
		err = e.drop(change.Drop, change.IfExists)
	}
	if err != nil {
		return nil, err
	}
	if e.metadata.SchemaString, err = e.document.Encode(); err != nil {
		return nil, err
	}
	if e.metadata, err = property.Conform(e.protocol, e.metadata); err != nil {
		return nil, err
	}
	return e, e.checkOutcome()
}

// addedColumn is how the history shows a new column.
type addedColumn struct {
	Column   json.RawMessage `json:"column"`
	Position string          `json:"position,omitempty"`
}

func (e *evolution) add(columns []table.NewColumn) error {
	numbering, err := e.numbering()
	if err != nil {
		return err
	}
	history := make([]addedColumn, len(columns))
	for i, column := range columns {
		if err := cmp.Or(checkNullable(column.Field), e.allowTypes(column.Field)); err != nil {
			return err
		}
		place, described, err := e.document.Add(column, numbering)
		if fault.ClassOf(err) == schema.InvalidName && numbering == nil {
			return fault.From(err).WithNext("choose another name, or first run %s", e.mappingStatement())
		} else if err != nil {
			return err
		}
		step := fmt.Sprintf("add column %s %s", place.Path, column.Field.Type)
		if history[i] = (addedColumn{described, positionOf(column.First, column.After)}); column.First {
			step += " first"
		} else if column.After != "" {
			step += " after " + table.QuoteName(column.After)
		}
		e.steps = append(e.steps, step)
	}
	if numbering != nil {
		e.metadata = property.WithLastColumnID(e.metadata, numbering.Last)
	}
	text, err := json.Marshal(history)
	e.operation = table.Operation{Name: "ADD COLUMNS", Parameters: map[string]string{"columns": string(text)}}
	return err
}

// numbering returns nil without column mapping.
func (e *evolution) numbering() (*schema.Numbering, error) {
	if e.before.mapping == property.Unmapped {
		return nil, nil
	}
	last, known, err := property.LastColumnID(e.metadata)
	if err != nil {
		return nil, err
	}
	if !known {
		return nil, fault.New("DELTA_COLUMN_MAPPING_MAX_COLUMN_ID_NOT_SET", "the table does not record its highest column id, so a new column could take a dropped one's").
			WithKind(fault.Refused).WithNext("add the column with the engine that wrote the table")
	}
	return &schema.Numbering{Last: max(last, e.document.HighestID())}, nil
}

// allowTypes raises the protocol for the types in a new field.
func (e *evolution) allowTypes(field table.Field) error {
	needed, err := protocolForTypes(table.Schema{field})
	for _, feature := range needed.ReaderFeatures {
		if err == nil && !protocol.Has(e.protocol, feature) && !protocol.Has(e.protocol, feature+"-preview") {
			e.protocol, err = protocol.WithFeature(e.protocol, feature)
			e.notices = append(e.notices, fault.Noticef("the type of %s adds the table feature %s for good; older engines may refuse the table",
				table.QuoteName(field.Name), feature))
		}
	}
	return err
}

func (e *evolution) rename(renaming table.Renaming) error {
	place, err := e.document.Locate(renaming.Column)
	if err != nil {
		return err
	}
	parent := place.Path[:len(place.Path)-1]
	renamed := append(slices.Clone(parent), renaming.To)
	err = cmp.Or(e.requireMapping("DELTA_UNSUPPORTED_RENAME_COLUMN", "renaming"), e.checkUnused(place))
	if err != nil {
		return err
	}
	if err := e.document.Rename(place.Path, renaming.To); err != nil {
		return err
	}
	if i := e.partitionIndex(place.Path); i >= 0 {
		e.metadata.PartitionColumns = slices.Clone(e.metadata.PartitionColumns)
		e.metadata.PartitionColumns[i] = renaming.To
	}
	e.steps = []string{fmt.Sprintf("rename column %s to %s", place.Path, renamed)}
	e.operation = table.Operation{Name: "RENAME COLUMN", Parameters: map[string]string{"oldColumnPath": place.Path.String(), "newColumnPath": renamed.String()}}
	e.warnOfChangeFeed("renaming or dropping")
	e.metadata, err = property.MoveStatsColumn(e.metadata, place.Path, renamed)
	return err
}

func (e *evolution) drop(paths []table.Path, ifExists bool) error {
	var dropped []schema.Place
	var names []string
	for _, path := range paths {
		place, err := e.document.Locate(path)
		if ifExists && fault.ClassOf(err) == schema.ColumnNotFound {
			e.notices = append(e.notices, fault.Noticef("%s has no column %s", e.name, path))
			continue
		} else if err != nil {
			return err
		}
		if err := cmp.Or(e.checkDroppable(place), e.requireMapping("DELTA_UNSUPPORTED_DROP_COLUMN", "dropping"), e.document.Drop(place.Path)); err != nil {
			return err
		}
		if e.metadata, err = property.MoveStatsColumn(e.metadata, place.Path, nil); err != nil {
			return err
		}
		dropped, names = append(dropped, place), append(names, place.Path.String())
		e.steps = append(e.steps, "drop column "+place.Path.String())
	}
	// Judged last, so that a generated column may go together with its source.
	for _, place := range dropped {
		if err := e.checkUnused(place); err != nil {
			return err
		}
	}
	if len(dropped) > 0 {
		e.warnOfChangeFeed("renaming or dropping")
	}
	text, err := json.Marshal(names)
	e.operation = table.Operation{Name: "DROP COLUMNS", Parameters: map[string]string{"columns": string(text)}}
	return err
}
