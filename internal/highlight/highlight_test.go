package highlight

import (
	"strings"
	"testing"
)

func TestColoursFollowTheScanner(t *testing.T) {
	names := map[string]string{keywordStyle: "keyword", stringStyle: "string", numberStyle: "number", commentStyle: "comment", variableStyle: "variable"}
	for text, want := range map[string]string{
		"select 1.5e3, x2, 2024_sales":  "keyword select|number 1.5e3",
		"'it''s -- 1\nfrom' -- a 'b\n2": "string 'it''s -- 1\nfrom'|comment -- a 'b|number 2",
		`'a\'' r'\' 3`:                  `string 'a\''|string r'\'|number 3`,
		"/* a /* b */\nselect */ 1":     "comment /* a /* b */\nselect */|number 1",
		"`from` t.day ${n} `open from":  "variable ${n}",
		"FROM 'open\nselect":            "keyword FROM|string 'open\nselect",
		"/* open":                       "comment /* open",
	} {
		var got []string
		for _, span := range SQL(text) {
			got = append(got, names[span.Style]+" "+text[span.Start:span.End])
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%q: got %q", text, got)
		}
	}
}
