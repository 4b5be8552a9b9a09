package shell

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/functions"
	"github.com/lakesql/lakesql/internal/grammar"
	"github.com/lakesql/lakesql/internal/procedure"
	"github.com/lakesql/lakesql/internal/render"
	"github.com/lakesql/lakesql/internal/settings"
	"github.com/lakesql/lakesql/internal/table"
)

// lookupTimeout bounds how long Tab waits for the catalog.
const lookupTimeout = 2 * time.Second

var wordPattern = regexp.MustCompile("\\\\?(?:[\\pL\\pN_.]|`[^`]*(?:`|$))+|\\\\")

// beforeTable maps each word that a table may follow to the keywords that may too.
var beforeTable = map[string][]string{
	"FROM": nil, "JOIN": nil, "OPTIMIZE": nil, "VACUUM": nil, "HISTORY": nil, "DETAIL": nil,
	"EXTENDED": nil, "EXISTS": nil, "TBLPROPERTIES": nil, "HEALTH": nil, "VERSIONS": {"IN"}, "TAGS": {"IN"}, "STORAGE": {"IN"},
	"EXPIRE": nil, "EXPIRE_SNAPSHOTS": nil, "COMPACT": nil, "REWRITE_DATA_FILES": nil, "REWRITE_MANIFESTS": nil,
	"TABLE": {"IF", "EXTENDED"}, "INTO": {"TABLE"}, "OVERWRITE": {"TABLE"},
	"DESCRIBE": {"TABLE", "HISTORY", "DETAIL", "HEALTH", "STORAGE", "EXTENDED", "CATALOG", "SCHEMA"},
}

// verbs are the keywords that can start a statement.
var verbs = sync.OnceValue(func() []string {
	return slices.DeleteFunc(grammar.Keywords(), func(keyword string) bool {
		_, err := grammar.Parse([]byte(keyword), grammar.Options{})
		return err != nil && fault.From(err).Position.Column == 1
	})
})

// completer proposes what the word at the cursor may become, in any letter case.
type completer struct {
	session session
	// earlier is the unfinished statement above the line being edited.
	earlier string
	// names are those that the last completion offered.
	names []string
}

// complete returns the word that ends before, and its sorted completions.
func (c *completer) complete(before, after string) (word string, candidates []string) {
	word = lastWord(before)
	var names, keywords []string
	// This runs in readline's goroutine, where a panic would end the process.
	if err := fault.Guard(func() error {
		names, keywords = c.vocabulary(c.earlier+strings.TrimSuffix(before, word), word, after)
		return nil
	})(); err != nil {
		return word, nil
	}
	c.names = slices.DeleteFunc(names, func(name string) bool { return !startsWith(name, word) || render.Printable(name) != name })
	candidates = slices.Clone(c.names)
	for _, keyword := range keywords {
		isName := slices.ContainsFunc(c.names, func(name string) bool { return strings.EqualFold(name, keyword) })
		if word == "" || !startsWith(keyword, word) || isName {
			continue
		}
		if word == strings.ToLower(word) {
			keyword = strings.ToLower(keyword)
		}
		candidates = append(candidates, keyword)
	}
	slices.Sort(candidates)
	return word, slices.Compact(candidates)
}

// respell gives the last word the letter case of the name that it was completed to.
func (c *completer) respell(before string) string {
	word := lastWord(before)
	index := slices.IndexFunc(c.names, func(name string) bool { return strings.EqualFold(name, word) })
	if index < 0 || slices.Contains(c.names, word) {
		return before
	}
	return strings.TrimSuffix(before, word) + c.names[index]
}

// vocabulary returns what may stand between two parts of the input, where typed does.
func (c *completer) vocabulary(before, typed, after string) (names, keywords []string) {
	ctx, cancel := context.WithTimeout(context.Background(), lookupTimeout)
	defer cancel()
	if strings.TrimSpace(before) == "" {
		return nil, append(commandNames(), verbs()...)
	}
	if command, _, ok := findCommand(before); ok {
		if command.complete == nil {
			return nil, nil
		}
		return command.complete(ctx, c.session), nil
	}
	words := wordPattern.FindAllString(before[strings.LastIndex(before, ";")+1:], -1)
	if len(words) == 0 {
		return nil, verbs()
	}
	if strings.EqualFold(words[0], "DESC") { // anywhere else it is an order
		words[0] = "DESCRIBE"
	}
	if strings.EqualFold(words[0], "CALL") {
		return callNames(words[1:], typed), nil
	}
	previous := strings.ToUpper(words[len(words)-1])
	if len(words) == 1 && (previous == "SET" || previous == "RESET") {
		return settings.Keys(), []string{"TIME"}
	}
	if keywords, ok := beforeTable[previous]; ok {
		return tableNames(ctx, c.session), keywords
	}
	words = append(words, wordPattern.FindAllString(after, -1)...)
	for i, word := range words[1:] {
		if _, ok := beforeTable[strings.ToUpper(words[i])]; ok {
			for _, column := range c.session.ColumnNames(ctx, strings.ReplaceAll(word, "`", "")) {
				names = append(names, table.QuoteName(column))
			}
		}
	}
	return names, append(slices.Clone(grammar.Keywords()), functionNames()...)
}

// callNames lists the procedures, under the catalog that is being typed, or else
// the parameters of the one that the words after CALL name.
func callNames(words []string, typed string) (names []string) {
	if len(words) > 0 {
		if called := procedure.Find(words[0][strings.LastIndex(words[0], ".")+1:]); called != nil {
			names = called.ParameterNames()
		}
		return names
	}
	prefix := procedure.Namespace + "."
	if catalog, _, qualified := strings.Cut(typed, "."); qualified && !strings.EqualFold(catalog, procedure.Namespace) {
		prefix = catalog + "." + prefix
	}
	for _, name := range procedure.Names() {
		names = append(names, prefix+name)
	}
	return names
}

// tableNames lists the tables as SQL spells them.
func tableNames(ctx context.Context, s session) []string {
	var names []string
	for _, name := range s.TableNames(ctx) {
		names = append(names, table.Path(strings.Split(name, ".")).String())
	}
	return names
}

func lastWord(text string) string {
	if spans := wordPattern.FindAllStringIndex(text, -1); len(spans) > 0 && spans[len(spans)-1][1] == len(text) {
		return text[spans[len(spans)-1][0]:]
	}
	return ""
}

func startsWith(candidate, word string) bool {
	runes, typed := []rune(candidate), len([]rune(word))
	return typed <= len(runes) && strings.EqualFold(string(runes[:typed]), word)
}

// functionNames spells the functions as keywords are, so that they follow the typed case.
func functionNames() []string {
	names := functions.Names()
	for i, name := range names {
		names[i] = strings.ToUpper(name)
	}
	return names
}
