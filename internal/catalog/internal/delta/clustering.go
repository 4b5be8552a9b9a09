package delta

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	"github.com/lakesql/lakesql/internal/delta/action"
	"github.com/lakesql/lakesql/internal/delta/property"
	"github.com/lakesql/lakesql/internal/delta/protocol"
	"github.com/lakesql/lakesql/internal/delta/stats"
	"github.com/lakesql/lakesql/internal/deltalog"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

const (
	clusteringDomain     = "delta.clustering"
	maxClusteringColumns = 4
)

// clustering is the checked outcome of a CLUSTER BY.
type clustering struct {
	columns  []table.Path
	protocol action.Protocol
	domain   action.Domain
}

func (t *deltaTable) PreviewClustering(base *table.Snapshot, columns []table.Path) (table.ClusteringPreview, error) {
	s, err := t.stateOf(base)
	if err != nil {
		return table.ClusteringPreview{}, err
	}
	outcome, err := s.alterClustering(columns)
	if err != nil {
		return table.ClusteringPreview{}, err
	}
	preview := table.ClusteringPreview{Columns: outcome.columns, Protocol: presentProtocol(outcome.protocol)}
	if !protocol.Equal(outcome.protocol, s.logged.Protocol) {
		preview.Notices = append(preview.Notices, fault.Noticef(
			"this adds the table feature clustering, which CLUSTER BY NONE does not undo; engines that lack it can no longer write to the table"))
	}
	return preview, nil
}

func (t *deltaTable) SetClustering(ctx context.Context, base *table.Snapshot, columns []table.Path, operation table.Operation) (table.Receipt, error) {
	s, err := t.stateOf(base)
	if err != nil {
		return table.Receipt{}, err
	}
	outcome, err := s.alterClustering(columns)
	if err != nil {
		return table.Receipt{}, err
	}
	// The metadata is unchanged. Writing it again, as Spark does, is what stops a
	// writer that has checked a change of its own against the old columns.
	actions := action.Set{CommitInfo: commitInfo(operation), Metadata: new(s.logged.Metadata), Domains: []action.Domain{outcome.domain}}
	if !protocol.Equal(outcome.protocol, s.logged.Protocol) {
		actions.Protocol = &outcome.protocol
	}
	return presentReceipt(s.commit(ctx, deltalog.Transaction{Actions: actions}))
}

func (s *state) alterClustering(columns []table.Path) (clustering, error) {
	if err := s.Allows(table.AlterMetadata); err != nil {
		return clustering{}, err
	}
	if len(s.partitionColumns) > 0 {
		return clustering{}, fault.New("DELTA_ALTER_TABLE_CLUSTER_BY_ON_PARTITIONED_TABLE_NOT_ALLOWED", "a partitioned table cannot be clustered").
			WithNext("use OPTIMIZE … ZORDER BY, or copy the rows with CREATE TABLE … CLUSTER BY … AS SELECT")
	}
	return s.clusterBy(columns)
}

// draftClustering returns a drafted table's snapshot with its clustering columns, if any.
func (t *deltaTable) draftClustering(drafted *table.Snapshot, columns []table.Path) (*table.Snapshot, error) {
	s, err := t.stateOf(drafted)
	if err != nil || len(columns) == 0 {
		return drafted, err
	}
	if len(s.partitionColumns) > 0 {
		return nil, fault.New("DELTA_CLUSTER_BY_WITH_PARTITIONED_BY", "a table cannot be both partitioned and clustered").
			WithNext("keep either PARTITIONED BY or CLUSTER BY")
	}
	outcome, err := s.clusterBy(columns)
	if err != nil {
		return nil, err
	}
	head := s.logged.Head
	head.Protocol, head.Domains = outcome.protocol, map[string]action.Domain{clusteringDomain: outcome.domain}
	return t.present(&deltalog.Snapshot{Head: head, Notices: s.logged.Notices})
}

// draftedDomains returns the domains of a table's first commit.
func (s *state) draftedDomains() []action.Domain {
	return slices.Collect(maps.Values(s.logged.Domains))
}

func (s *state) clusterBy(columns []table.Path) (outcome clustering, err error) {
	if outcome.columns, err = s.spellClustering(columns); err != nil {
		return clustering{}, err
	}
	if err := s.checkClusteringStats(s.logged.Metadata, outcome.columns); err != nil {
		return clustering{}, err
	}
	if outcome.protocol = s.logged.Protocol; len(columns) > 0 {
		if outcome.protocol, err = protocol.WithFeature(outcome.protocol, protocol.Clustering); err != nil {
			return clustering{}, err
		}
	}
	stored := make([][]string, len(columns))
	for i, path := range outcome.columns {
		stored[i], _ = s.storedPath(path) // spellClustering has found it
	}
	configuration, err := json.Marshal(struct {
		Columns [][]string `json:"clusteringColumns"`
		Domain  string     `json:"domainName"`
	}{stored, clusteringDomain})
	outcome.domain = action.Domain{Domain: clusteringDomain, Configuration: string(configuration)}
	return outcome, err
}

// spellClustering returns the columns as the schema spells them.
func (s *state) spellClustering(columns []table.Path) ([]table.Path, error) {
	if len(columns) > maxClusteringColumns {
		return nil, fault.New("DELTA_CLUSTER_BY_INVALID_NUM_COLUMNS", "CLUSTER BY takes at most %d columns, not %d", maxClusteringColumns, len(columns)).
			WithNext("keep those that queries filter on most")
	}
	everything := stats.NewIndex(s.columns, stats.Policy{Leading: -1})
	var spelled []table.Path
	for _, column := range columns {
		field, path, found := s.columns.Find(column)
		switch {
		case !found:
			var names []string
			for _, leaf := range s.columns.Leaves() {
				names = append(names, leaf.String())
			}
			return nil, fault.New("DELTA_COLUMN_NOT_FOUND_IN_SCHEMA", "there is no column %s to cluster by", column).
				WithNext("name a column, or a field of a struct").Suggest(column.String(), names)
		case !everything.HasBounds(path):
			return nil, fault.New("DELTA_CLUSTERING_COLUMNS_DATATYPE_NOT_SUPPORTED", "%s has the type %s, for which files keep no bounds", path, field.Type).
				WithNext("cluster by numbers, strings, dates or timestamps")
		case slices.ContainsFunc(spelled, func(earlier table.Path) bool { return slices.Equal(earlier, path) }):
			return nil, fault.New("DELTA_DUPLICATE_COLUMNS_FOUND", "CLUSTER BY names %s twice", path).WithNext("name it once")
		}
		spelled = append(spelled, path)
	}
	return spelled, nil
}

// checkClusteringStats refuses clustering columns that the properties leave without statistics.
func (s *state) checkClusteringStats(metadata action.Metadata, columns []table.Path) error {
	if len(columns) == 0 {
		return nil
	}
	policy, err := property.StatsPolicy(metadata)
	if err != nil {
		return err
	}
	index := stats.NewIndex(s.columns, policy)
	for _, path := range columns {
		if !index.HasBounds(path) {
			return fault.New("DELTA_CLUSTERING_COLUMN_MISSING_STATS", "files would keep no bounds for the clustering column %s, so no reader could skip by it", path).
				WithNext("list it in the table property delta.dataSkippingStatsColumns, or raise delta.dataSkippingNumIndexedCols")
		}
	}
	return nil
}

// checkKeepsClusteringStats refuses new properties that take statistics from a
// clustering column. A table that lacks them already is not stopped from changing.
func (s *state) checkKeepsClusteringStats(changed action.Metadata) error {
	columns := s.clusteringColumns()
	if hadThem := s.checkClusteringStats(s.logged.Metadata, columns) == nil; !hadThem {
		return nil
	}
	return s.checkClusteringStats(changed, columns)
}

// withClusteringStats adds the clustering columns to a policy, since the protocol
// asks for their statistics whatever the properties say.
func (s *state) withClusteringStats(policy stats.Policy, dataColumns table.Schema) stats.Policy {
	columns := s.clusteringColumns()
	if len(columns) == 0 || policy.Named == nil && policy.Leading < 0 {
		return policy
	}
	if policy.Named == nil {
		leaves := dataColumns.Leaves()
		policy.Named = leaves[:min(len(leaves), policy.Leading)]
	}
	policy.Named = slices.Concat(policy.Named, columns)
	return policy
}
