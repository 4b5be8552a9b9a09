package grammar_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/grammar"
	"github.com/lakesql/lakesql/internal/help"
)

func TestHelpKnowsEveryStatementAndKeyword(t *testing.T) {
	var names, words []string
	for _, topic := range help.Statements() {
		names = append(append(names, topic.Name), topic.Aliases...)
		words = append(words, regexp.MustCompile(`[A-Z_]+`).FindAllString(topic.Syntax, -1)...)
	}
	for opening, keywords := range grammar.KeywordsByOpening() {
		if !slices.Contains(names, opening) {
			t.Errorf("HELP has no topic for %s", opening)
		}
		for _, keyword := range keywords {
			if keyword = strings.Trim(keyword, `"`); !slices.Contains(words, keyword) && !slices.Contains(words, keyword+"S") {
				t.Errorf("no syntax in HELP has %s, which %s takes", keyword, opening)
			}
		}
	}
}
