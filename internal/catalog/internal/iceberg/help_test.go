package iceberg

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/lakesql/lakesql/internal/help"
)

func TestHelpDescribesTheKnownProperties(t *testing.T) {
	forOthers, described := map[string]bool{commentKey: false}, map[string]bool{}
	for _, known := range knownProperties {
		forOthers[known.key] = known.forOthers
	}
	for _, property := range help.Properties() {
		if strings.Contains(property.Format, "Iceberg") {
			described[property.Key] = property.Doc == help.ForOthers
		}
	}
	if diff := cmp.Diff(forOthers, described); diff != "" {
		t.Errorf("whether only other engines act on a key (-known +help):\n%s", diff)
	}
}
