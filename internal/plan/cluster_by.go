package plan

import (
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/table"
)

// ClusterBy sets a table's clustering columns, or takes them away.
type ClusterBy struct {
	Target  Target
	Preview table.ClusteringPreview
}

// Explain implements Plan.
func (p *ClusterBy) Explain() Step {
	columns := "none"
	if len(p.Preview.Columns) > 0 {
		columns = "(" + strings.Join(PathNames(p.Preview.Columns), ", ") + ")"
	}
	step := Step{Title: "Alter table " + p.Target.String(), Details: []string{"cluster by " + columns, "no file is rewritten"}}
	for _, feature := range p.Preview.Protocol.Features {
		if !slices.Contains(p.Target.Snapshot.Protocol.Features, feature) {
			step.Details = append(step.Details, "add the feature "+feature)
		}
	}
	return step
}
