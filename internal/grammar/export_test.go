package grammar

import "regexp"

// KeywordsByOpening gives, for each way in which a statement may start, the words of its rule.
func KeywordsByOpening() map[string][]string {
	words := map[string][]string{"EXPLAIN": nil, "SET": nil, "RESET": nil}
	for _, form := range forms {
		if form.rule == nil {
			continue
		}
		// What a rule looks ahead for in order to refuse it is no part of the statement.
		taken := regexp.MustCompile(`"(PRIMARY|FOREIGN|KEY|UNIQUE|LATERAL|RECURSIVE)"`).ReplaceAllString(form.rule.ebnf(), "")
		for _, opening := range form.openings {
			words[opening] = regexp.MustCompile(`"[A-Z_]+"`).FindAllString(taken, -1)
		}
	}
	delete(words, "(")
	return words
}
