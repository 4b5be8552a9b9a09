package property

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/lakesql/lakesql/internal/help"
)

func TestHelpDescribesTheKnownProperties(t *testing.T) {
	onlyForOthers, described := map[string]bool{comment: false}, map[string]bool{}
	for _, known := range definitions {
		if known.support != maintained {
			onlyForOthers[known.key] = known.support == forOthers
		}
	}
	for _, property := range help.Properties() {
		if strings.Contains(property.Format, "Delta") {
			described[property.Key] = property.Doc == help.ForOthers
		}
	}
	if diff := cmp.Diff(onlyForOthers, described); diff != "" {
		t.Errorf("whether only other engines act on a key (-known +help):\n%s", diff)
	}
}
