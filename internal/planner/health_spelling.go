package planner

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/table"
)

// awkwardWords are the keywords that a fix would not read as a name.
var awkwardWords = []string{"IF", "LATERAL", "TABLE", "VALUES"}

func spellPath(path table.Path) string {
	parts := make([]string, len(path))
	for i, name := range path {
		if parts[i] = table.QuoteName(name); slices.Contains(awkwardWords, strings.ToUpper(parts[i])) {
			parts[i] = "`" + name + "`"
		}
	}
	return strings.Join(parts, ".")
}

func spellPaths(paths []table.Path) string {
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = spellPath(path)
	}
	return strings.Join(names, ", ")
}

func spellTable(name ast.TableName) string {
	switch {
	case name.Parts != nil:
		return spellPath(name.Parts)
	case name.Format == "" || strings.Contains(name.Path, "${"):
		return spellText(name.Path)
	default:
		return name.String()
	}
}

func spellPartitioning(fields []table.PartitionField) string {
	titles := make([]string, len(fields))
	for i, field := range fields {
		if titles[i] = field.Title; field.Transform == table.IdentityTransform && field.Source != nil {
			titles[i] = spellPath(field.Source)
		}
	}
	return strings.Join(titles, ", ")
}

func spellProperties(properties map[string]string) string {
	return "TBLPROPERTIES (" + strings.Join(propertyPairs(properties), ", ") + ")"
}

func propertyPairs(properties map[string]string) (pairs []string) {
	for _, key := range slices.Sorted(maps.Keys(properties)) {
		pairs = append(pairs, spellText(key)+" = "+spellText(properties[key]))
	}
	return pairs
}

// spellText also escapes what would read as a variable, and what a terminal would not show as it is.
func spellText(text string) string {
	var spelled strings.Builder
	for _, r := range strings.ReplaceAll(ast.QuoteString(text), "${", `$\{`) {
		if unicode.IsControl(r) {
			fmt.Fprintf(&spelled, `\u%04x`, r)
		} else {
			spelled.WriteRune(r)
		}
	}
	return spelled.String()
}
