package planner

import (
	"slices"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/grammar"
	"github.com/lakesql/lakesql/internal/table"
)

func TestFixesTakeAnyKeywordAsAName(t *testing.T) {
	const script = `OPTIMIZE @ ZORDER BY (@, @); OPTIMIZE @; OPTIMIZE @ FULL; REORG TABLE @ APPLY (PURGE); CHECKPOINT @;
		ANALYZE TABLE @ COMPUTE DELTA STATISTICS; ALTER TABLE @ CLUSTER BY (@); ALTER TABLE @ SET TBLPROPERTIES ('a' = 'b');
		REPLACE TABLE @ USING delta PARTITIONED BY (@) AS SELECT * FROM @`
	for _, word := range append(grammar.Keywords(), "a b", "a`b", "1x", "a.b", "<script>") {
		statements, err := grammar.Parse([]byte(strings.ReplaceAll(script, "@", spellPath(table.Path{word}))), grammar.Options{})
		if err != nil {
			t.Errorf("%s: %v", word, err)
			continue
		}
		for _, statement := range statements[:3] {
			if got := statement.(*ast.Optimize).Table.Parts; !slices.Equal(got, []string{word}) {
				t.Errorf("%s was read as %q", word, got)
			}
		}
	}
}
