package delta

import (
	"encoding/json"

	"github.com/tidwall/gjson"

	"github.com/lakesql/lakesql/internal/delta/action"
	"github.com/lakesql/lakesql/internal/table"
)

// The tags that lakesql puts on the files that it adds. Other engines ignore them.
const (
	// zOrderByTag is a JSON array of paths. They are physical, so a rename does not undo the order.
	zOrderByTag  = "lakesql.zOrderBy"
	zOrderRunTag = "lakesql.zOrderRun"
	vOrderTag    = "lakesql.vOrder"
	// nanCoveredTag promises that a column with a maximum holds no NaN.
	nanCoveredTag = "lakesql.maxCoversNaN"
)

func (s *state) tags(ordering table.Ordering) (action.NullableMap, error) {
	tags := action.NullableMap{}
	if s.index.HasFloats() {
		tags[nanCoveredTag] = new("true")
	}
	if ordering.VOrder {
		tags[vOrderTag] = new("true")
	}
	if ordering.Run != "" {
		tags[zOrderRunTag] = new(ordering.Run)
	}
	if len(ordering.ZOrderBy) == 0 {
		return tags, nil
	}
	paths := make([][]string, len(ordering.ZOrderBy))
	for i, path := range ordering.ZOrderBy {
		var ok bool
		if paths[i], ok = s.storedPath(path); !ok {
			return nil, inconsistent("a file is ordered by %s, which is not a column", path)
		}
	}
	text, err := json.Marshal(paths)
	tags[zOrderByTag] = new(string(text))
	return tags, err
}

// orderingReader parses each distinct list of columns once.
type orderingReader struct {
	state *state
	// known is keyed by the text of zOrderByTag, and cubes by that of cubeColumnsTag.
	known, cubes map[string][]table.Path
}

func (s *state) newOrderingReader() orderingReader {
	return orderingReader{state: s, known: map[string][]table.Path{"": nil}, cubes: map[string][]table.Path{}}
}

func (r orderingReader) read(tags action.NullableMap) table.Ordering {
	text := tags.Get(zOrderByTag)
	paths, ok := r.known[text]
	if !ok {
		paths = r.parse(text)
		r.known[text] = paths
	}
	return table.Ordering{ZOrderBy: paths, Run: tags.Get(zOrderRunTag), VOrder: tags.Get(vOrderTag) == "true"}
}

// parse returns nil if a column has since been dropped.
func (r orderingReader) parse(text string) []table.Path {
	var paths []table.Path
	for _, stored := range gjson.Parse(text).Array() {
		path, ok := r.state.logicalPath(texts(stored))
		if !ok {
			return nil
		}
		paths = append(paths, path)
	}
	return paths
}
