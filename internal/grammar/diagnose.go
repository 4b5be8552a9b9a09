package grammar

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/lakesql/lakesql/internal/fault"
)

// probeBudget bounds the tokens parsed again to explain one error. Deep in a
// long statement the message lists fewer of the things that were expected.
const probeBudget = 1_000_000

// diagnosis explains a syntax error by asking the parser itself: it puts other
// tokens in the place of the wrong one and sees which of them get further. So no
// list of expectations has to be kept in step with the rules.
type diagnosis struct {
	tokens []token
	// wrong is the index of the first token that cannot be right.
	wrong  int
	parse  func([]token) error
	budget int
}

// diagnose turns a bare "unexpected token" into an explanation. Other errors pass through.
func diagnose(err error, tokens []token, lacks []string, parse func([]token) error) error {
	wrong, ok := wrongToken(err, tokens)
	if !ok {
		return err
	}
	d := &diagnosis{tokens: tokens, wrong: wrong, parse: parse, budget: probeBudget}
	if lacking := d.lackingClause(lacks); lacking != nil {
		return lacking
	}
	found := &tokens[wrong]
	explained := syntaxError(position(found.Pos), "unexpected %s", describeToken(found))
	explained.Next = d.hint()
	if expected := d.expected(); len(expected) > 0 {
		explained.Message += "; expected " + listChoices(expected)
	}
	return explained
}

// wrongToken finds the token that err is about. Tokens are told apart by their
// whole value, since those from one variable share a position.
func wrongToken(err error, tokens []token) (int, bool) {
	unexpected, ok := errors.AsType[*participle.UnexpectedTokenError](err)
	if !ok {
		return 0, false
	}
	index := slices.IndexFunc(tokens, func(t token) bool {
		return t.Pos.Offset == unexpected.Unexpected.Pos.Offset && t == unexpected.Unexpected
	})
	return index, index >= 0
}

// lackingClause looks for a clause of Spark's at the wrong token, or just before
// it, where its first word may have passed for a name.
func (d *diagnosis) lackingClause(lacks []string) error {
	for start := max(d.wrong-1, 0); start <= d.wrong; start++ {
		for _, phrase := range lacks {
			words, what, named := strings.Cut(phrase, ": ")
			words, asName := strings.CutSuffix(words, " …")
			if count, all := matchedWords(d.tokens[start:], words); all && (start+count > d.wrong || asName) {
				if !named {
					what = words + " in this statement"
				}
				return unsupported(position(d.tokens[start].Pos), what).WithNext("do without it, or run the statement in Spark")
			}
		}
	}
	return nil
}

// reach parses tokens and returns the index of the first wrong one, their
// number if none is, or -1 if they fail in another way.
func (d *diagnosis) reach(tokens []token) int {
	if d.budget -= len(tokens); d.budget < 0 {
		return -1
	}
	for i := range tokens {
		tokens[i].Pos.Offset = i
	}
	err := d.parse(tokens)
	if err == nil {
		return len(tokens)
	}
	if index, ok := wrongToken(err, tokens); ok {
		return index
	}
	return -1
}

// accepts reports whether a token could stand in the place of the wrong one.
func (d *diagnosis) accepts(kind lexer.TokenType, value string) bool {
	if d.budget <= d.wrong {
		return false
	}
	probe := append(slices.Clone(d.tokens[:d.wrong]), token{Type: kind, Value: value}, token{Type: lexer.EOF})
	return d.reach(probe) > d.wrong
}

func (d *diagnosis) expected() []string {
	if d.wrong == 0 && d.accepts(wordToken, "VACUUM") && !d.accepts(numberToken, "1") {
		return []string{"a statement, such as SELECT, OPTIMIZE, VACUUM or DESCRIBE"}
	}
	if d.accepts(symbolToken, "~") {
		return []string{"an expression"}
	}
	var choices []string
	offer := func(choice string, kind lexer.TokenType, value string) bool {
		accepted := d.accepts(kind, value)
		if accepted {
			choices = append(choices, choice)
		}
		return accepted
	}
	operator := offer("an operator", symbolToken, "||")
	name := offer("a name", quotedToken, textMark+"name")
	if !name && offer("a type", quotedToken, textMark+"int") {
		name = true
	}
	offer("a string", stringToken, textMark+"00")
	offer("a number", numberToken, "1")
	for _, symbol := range []string{"(", ")", ",", "]", "=", "<", ">"} {
		if !operator || strings.ContainsAny(symbol, "),]") {
			offer("'"+symbol+"'", symbolToken, symbol)
		}
	}
	// A keyword that is accepted only as a name is not worth listing.
	anyWord := name && d.accepts(wordToken, "THEN")
	for _, keyword := range keywords() {
		passesForName := name && (anyWord || !slices.Contains(clauseWords, keyword))
		if !passesForName && (!operator || !slices.Contains(operatorWords, keyword)) {
			offer(keyword, wordToken, keyword)
		}
	}
	offer("the end of the statement", lexer.EOF, "")
	return choices
}

// hint guesses at the mistake.
func (d *diagnosis) hint() string {
	found := &d.tokens[d.wrong]
	before := &d.tokens[max(d.wrong-1, 0)]
	// A statement that lacks its semicolon may have taken the next one's verb for an alias.
	for _, i := range []int{d.wrong, d.wrong - 1} {
		if i > 0 && d.tokens[i].Type == wordToken && isVerb(d.tokens[i].Value) && d.tokens[i].Pos.Line > d.tokens[i-1].Pos.Line {
			return fmt.Sprintf("if %s starts a new statement, put a semicolon before it", d.tokens[i].Value)
		}
	}
	if advice := d.habitHint(); advice != "" {
		return advice
	}
	if keyword, misspelt := d.nearMiss(); misspelt == found {
		return fmt.Sprintf("did you mean %s?", keyword)
	} else if misspelt != nil {
		return fmt.Sprintf("did you mean %s instead of %s?", keyword, misspelt.Value)
	}
	if d.namesColumn() {
		return "DESCRIBE shows every column, and takes no column's name"
	}
	return d.spellingHint(found, before)
}

// spellingHint knows the ways to miswrite a name, a path, a comment or a list.
func (d *diagnosis) spellingHint(found, before *token) string {
	switch {
	case isArgument(found) && d.accepts(quotedToken, textMark+"name"):
		return "an argument is a value; to use it as a name, write IDENTIFIER(?)"
	case found.Type == openVariableToken:
		return "a name with other characters than letters, digits and _ needs backticks: `" + found.Value + "`"
	case is(found, "/", `\`, ":", ".", "~") && !d.accepts(symbolToken, "||"):
		return "a path needs quotes: '/data/orders' or delta.`/data/orders`"
	case is(found, "-") && before.Type == wordToken && before.Pos.Offset+len(before.Value) == found.Pos.Offset:
		return "a name with a hyphen needs backticks, as in `my-table`"
	case d.wrong == 2 && is(&d.tokens[0], "VACUUM", "OPTIMIZE") && is(before, "TABLE", "RETAIN", "DRY", "WHERE", "ZORDER"):
		return "the table's name comes directly after " + d.tokens[0].Value
	case d.wrong > 1 && is(&d.tokens[d.wrong-2], "AS") && is(before, "OF") && !d.accepts(symbolToken, "~"):
		return "write VERSION AS OF or TIMESTAMP AS OF, directly after the table's name"
	case is(found, "#", "–", "—"):
		return "a comment starts with two hyphens: --"
	case is(found, "$"):
		return "a variable is written ${name}"
	case is(before, ",") && (found.EOF() || is(found, ")", "FROM")):
		return "remove the comma before it"
	case is(found, reservedWords...) && d.accepts(quotedToken, textMark+"name"):
		return "if it is a name, put it in backticks: `" + found.Value + "`"
	}
	return ""
}

// nearMiss looks for a misspelt keyword at the wrong token or just before it,
// where it may have passed for a name. A guess counts only if it parses further
// than the word, and than any name would.
func (d *diagnosis) nearMiss() (string, *token) {
	for i := d.wrong; i >= max(d.wrong-2, 0); i-- {
		word := &d.tokens[i]
		if word.Type != wordToken {
			continue
		}
		candidates := slices.DeleteFunc(Keywords(), func(keyword string) bool { return is(word, keyword) })
		floor := max(d.wrong, d.reachWith(i, "any_name"))
		if len(candidates) < len(keywords()) && !d.tokens[d.wrong].EOF() {
			floor++ // a word that is spelt right takes more proof
		}
		for {
			keyword, ok := fault.Closest(word.Value, candidates)
			if !ok {
				break
			}
			if i == 0 && isVerb(keyword) && !isVerb(word.Value) || d.reachWith(i, keyword) > floor {
				return keyword, word
			}
			candidates = slices.DeleteFunc(candidates, func(candidate string) bool { return candidate == keyword })
		}
	}
	return "", nil
}

// reachWith is reach with another word at an index, over a few tokens past the wrong one.
func (d *diagnosis) reachWith(index int, word string) int {
	if d.budget <= d.wrong {
		return -1
	}
	probe := slices.Clone(d.tokens[:min(d.wrong+4, len(d.tokens)-1)])
	probe[index].Value = word
	return d.reach(append(probe, token{Type: lexer.EOF}))
}

// describeToken never shows a string, which may be a secret.
func describeToken(t *token) string {
	const longest = 40
	if name, ok := argumentTypes[t.Type]; ok {
		return name + " argument"
	}
	switch t.Type {
	case lexer.EOF:
		return "end of the statement"
	case stringToken:
		return "string"
	case quotedToken:
		return fmt.Sprintf("name %.*q", longest, textOf(t))
	case givenToken:
		return fmt.Sprintf("name %.*q from a variable", longest, textOf(t))
	case openVariableToken, closeVariableToken:
		return "expression from " + t.Value
	case symbolToken:
		if r, _ := utf8.DecodeRuneInString(t.Value); r < ' ' || r > '~' {
			return fmt.Sprintf("character %q (%U)", r, r)
		}
	}
	return fmt.Sprintf("'%.*s'", longest, t.Value)
}

func listChoices(choices []string) string {
	last := len(choices) - 1
	if last == 0 {
		return choices[0]
	}
	return strings.Join(choices[:last], ", ") + " or " + choices[last]
}
