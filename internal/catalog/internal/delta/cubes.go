package delta

import (
	"encoding/json"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/lakesql/lakesql/internal/delta/action"
	"github.com/lakesql/lakesql/internal/table"
)

// The tags by which Spark knows the files that were clustered together.
const (
	cubeIDTag = "ZCUBE_ID"
	// cubeColumnsTag is a JSON array of logical names, spelled as in SQL.
	cubeColumnsTag = "ZCUBE_ZORDER_BY"
)

// markCube gives a clustered file its provider and Spark's tags. A cube whose
// columns have been dropped is none any more.
func markCube(add *action.Add, ordering table.Ordering) error {
	if ordering.Provider != table.Liquid {
		add.ClusteringProvider = ordering.Provider
	}
	if ordering.Provider == "" || ordering.Run == "" || len(ordering.ZOrderBy) == 0 {
		return nil
	}
	names := make([]string, len(ordering.ZOrderBy))
	for i, path := range ordering.ZOrderBy {
		names[i] = path.String()
	}
	text, err := json.Marshal(names)
	add.ClusteringProvider, add.Tags[cubeIDTag], add.Tags[cubeColumnsTag] = ordering.Provider, new(ordering.Run), new(string(text))
	return err
}

// of prefers lakesql's own tags to Spark's, since they survive a rename.
func (r orderingReader) of(add *action.Add) table.Ordering {
	ordering := r.read(add.Tags)
	if ordering.Provider = add.ClusteringProvider; ordering.Provider == "" || add.Tags.Get(zOrderByTag) != "" {
		return ordering
	}
	text := add.Tags.Get(cubeColumnsTag)
	paths, ok := r.cubes[text]
	if !ok {
		paths = r.parseCube(text)
		r.cubes[text] = paths
	}
	ordering.ZOrderBy, ordering.Run = paths, add.Tags.Get(cubeIDTag)
	return ordering
}

// namePart is one part of a dotted name: in backticks, or bare.
var namePart = regexp.MustCompile("`((?:[^`]|``)*)`|[^.`]+")

// parseCube returns nil if a column has since been dropped or renamed.
func (r orderingReader) parseCube(text string) []table.Path {
	var paths []table.Path
	for _, name := range texts(gjson.Parse(text)) {
		var parts table.Path
		for _, match := range namePart.FindAllStringSubmatch(name, -1) {
			if strings.HasPrefix(match[0], "`") {
				match[0] = strings.ReplaceAll(match[1], "``", "`")
			}
			parts = append(parts, match[0])
		}
		_, path, found := r.state.columns.Find(parts)
		if !found || len(path) == 0 {
			return nil
		}
		paths = append(paths, path)
	}
	return paths
}
