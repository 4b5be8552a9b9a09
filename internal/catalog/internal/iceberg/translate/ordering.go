package translate

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/internal/table"
)

// A manifest has no room for how a file is clustered, and a snapshot's summary
// expires with it. So the file's name tells, by field ids: as long as the file
// lives, through any engine's rewrite of manifests or renaming of columns.
var orderingMark = regexp.MustCompile(`(?:-zorder((?:_\d+)+)-([0-9a-f]{12}))?(-vorder)?\.parquet$`)

var shortRun = regexp.MustCompile(`^[0-9a-f]{12}$`)

// FileSuffix returns how the name of a data file with an ordering must end.
func FileSuffix(ordering table.Ordering, columns table.Schema) string {
	var suffix strings.Builder
	if len(ordering.ZOrderBy) > 0 {
		suffix.WriteString("-zorder")
		for _, path := range ordering.ZOrderBy {
			field, _, _ := columns.Find(path)
			fmt.Fprintf(&suffix, "_%d", field.ID)
		}
		run := ordering.Run
		if !shortRun.MatchString(run) {
			run = fmt.Sprintf("%.6x", sha256.Sum256([]byte(run)))
		}
		suffix.WriteString("-" + run)
	}
	if ordering.VOrder {
		suffix.WriteString("-vorder")
	}
	return suffix.String() + ".parquet"
}

// Ordering reads what FileSuffix put in a file's location. An order by a column
// that has since been dropped is none.
func Ordering(location string, columns table.Schema) table.Ordering {
	if !strings.Contains(location, "order") {
		return table.Ordering{}
	}
	parts := orderingMark.FindStringSubmatch(location)
	if parts == nil {
		return table.Ordering{}
	}
	ordering := table.Ordering{Run: parts[2], VOrder: parts[3] != ""}
	for _, digits := range strings.Split(parts[1], "_")[1:] {
		id, err := strconv.Atoi(digits)
		_, path, found := FindID(columns, id)
		if err != nil || !found {
			return table.Ordering{VOrder: ordering.VOrder}
		}
		ordering.ZOrderBy = append(ordering.ZOrderBy, path)
	}
	return ordering
}
