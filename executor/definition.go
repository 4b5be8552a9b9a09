package executor

import (
	"context"
	"encoding/json"
	"strconv"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/table"
)

func (s *Session) createTable(ctx context.Context, planned *plan.CreateTable) error {
	return s.catalog.Create(ctx, planned.Site, func() error {
		if planned.Load != nil {
			_, err := s.insert(ctx, planned.Load)
			return err
		}
		snapshot := planned.Target.Snapshot
		_, err := s.commit(ctx, planned.Target, table.Change{Operation: table.Operation{Name: "CREATE TABLE", Parameters: map[string]string{
			"partitionBy": jsonList(plan.PartitionTitles(snapshot)),
			"clusterBy":   jsonList(plan.PathNames(snapshot.ClusteringColumns)),
			"properties":  jsonMap(snapshot.Properties),
		}}})
		return err
	})
}

func (s *Session) forgetTable(ctx context.Context, planned *plan.ForgetTable) error {
	if err := s.catalog.Forget(ctx, planned.Entry); err != nil {
		return err
	}
	s.notify(fault.Noticef("only the name %s was dropped; %s", planned.Entry.Name, planned.Outcome()))
	return nil
}

func (s *Session) purgeTable(ctx context.Context, planned *plan.PurgeTable) error {
	advance, finish := s.startTask(Progress{Task: "Deleting " + planned.Entry.Name, Total: planned.Purge.Files})
	defer finish()
	return planned.Purge.Delete(ctx, advance)
}

func (s *Session) alterProperties(ctx context.Context, planned *plan.AlterProperties) error {
	operation := table.Operation{Name: "SET TBLPROPERTIES", Parameters: map[string]string{"properties": jsonMap(planned.Preview.Set)}}
	if len(planned.Change.Unset) > 0 {
		operation = table.Operation{Name: "UNSET TBLPROPERTIES", Parameters: map[string]string{
			"properties": jsonList(planned.Change.Unset),
			"ifExists":   strconv.FormatBool(planned.Change.IfExists),
		}}
	}
	_, err := s.commit(ctx, planned.Target, table.Change{Operation: operation, Properties: planned.Change})
	return err
}

// jsonList spells a list as an operation's parameter.
func jsonList(items []string) string {
	text, _ := json.Marshal(append([]string{}, items...)) // strings always encode
	return string(text)
}

// jsonMap spells a map as an operation's parameter.
func jsonMap(entries map[string]string) string {
	if len(entries) == 0 {
		return "{}"
	}
	text, _ := json.Marshal(entries) // strings always encode
	return string(text)
}
