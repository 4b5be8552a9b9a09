package grammar

import (
	"slices"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/grammar/scan"
)

// Expectation is what may come next in an unfinished statement.
type Expectation struct {
	// Keywords are sorted and in upper case. A word that would only pass for a name is not among them.
	Keywords []string
	// Name is any name, and Table and Expression say more about it.
	Name, Table, Expression bool
}

// LastStatement returns the offset of the statement that text leaves unfinished, or its length if there is none.
func LastStatement(text string) int {
	start := len(text)
	for piece := range split(text) {
		if piece.end.Kind == scan.End && piece.text != "" {
			start = piece.offset
		}
	}
	return start
}

// Expect says what may follow the beginning of one statement, and looks only at
// keywords that start with a prefix. Like an error's message, it asks the parser,
// and so cannot drift from it.
func Expect(beginning, prefix string) Expectation {
	source := newSource(beginning, "")
	source.resolve = func(string, int) (string, error) { return "variable", nil }
	tokens, err := source.tokenize(piece{text: beginning})
	if err != nil {
		return Expectation{}
	}
	tokens = tokens[:len(tokens)-1]
	var known []string
	if len(tokens) == 0 {
		known = []string{"EXPLAIN", "RESET"}
	} else if is(&tokens[0], "EXPLAIN") {
		tokens = tokens[1:]
	}
	p := prober{diagnosis{tokens: tokens, wrong: len(tokens), budget: probeBudget / 4, parse: func(probe []token) error {
		_, _, err := recognize(probe)
		return err
	}}}
	expected := Expectation{
		Name:       p.accepts(quotedToken, textMark+"name"),
		Table:      p.takesTable(),
		Expression: p.accepts(symbolToken, "~"),
	}
	if known = append(known, nextOpeningWords(tokens)...); expected.Expression {
		known = slices.Concat(known, valueWords, []string{"CAST", "TRY_CAST", "EXISTS", "CASE", "NOT"})
	}
	asName := p.fingerprint("any_name")
	candidates := slices.Concat(known, keywords())
	slices.Sort(candidates)
	for _, keyword := range slices.Compact(candidates) {
		if strings.HasPrefix(keyword, strings.ToUpper(prefix)) && (slices.Contains(known, keyword) || p.actsAsKeyword(keyword, asName)) {
			expected.Keywords = append(expected.Keywords, keyword)
		}
	}
	return expected
}

// nextOpeningWords returns the words that go on with the opening of a statement that lakesql has.
func nextOpeningWords(tokens []token) (words []string) {
	for _, form := range forms {
		for _, opening := range form.openings {
			if count, all := matchedWords(tokens, opening); form.rule != nil && !all && count == len(tokens) && opening != "(" {
				words = append(words, strings.Fields(opening)[count])
			}
		}
	}
	return words
}

// prober tries tokens after the last of a statement.
type prober struct{ diagnosis }

// takesTable relies on tableName being the only rule that refuses an empty string as it reads it.
func (p *prober) takesTable() bool {
	err := p.parse(append(slices.Clone(p.tokens), token{Type: stringToken, Value: textMark}, token{Type: lexer.EOF}))
	return fault.ClassOf(err) == "INVALID_EMPTY_LOCATION"
}

// sequels are what is tried after a word, to see whether the parser treats it as it does any name.
var sequels = [...][]token{
	{},
	{{Type: quotedToken, Value: textMark + "name"}},
	{{Type: stringToken, Value: textMark + "1"}},
	{{Type: symbolToken, Value: ")"}},
	{{Type: wordToken, Value: "AS"}, {Type: wordToken, Value: "OF"}},
}

// fingerprint is how far the parser gets with a word and each sequel.
type fingerprint [len(sequels)]int

func (p *prober) fingerprint(word string) (reached fingerprint) {
	for i, sequel := range sequels {
		reached[i] = p.reach(slices.Concat(p.tokens, []token{{Type: wordToken, Value: word}}, sequel, []token{{Type: lexer.EOF}}))
	}
	return reached
}

func (p *prober) actsAsKeyword(word string, asName fingerprint) bool {
	if p.budget < 0 {
		return false
	}
	for i, reached := range p.fingerprint(word) {
		if reached > p.wrong && reached != asName[i] {
			return true
		}
	}
	return false
}
