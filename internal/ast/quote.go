package ast

import "strings"

var stringEscapes = strings.NewReplacer(`\`, `\\`, `'`, `\'`, "\n", `\n`, "\r", `\r`, "\t", `\t`)

// QuoteString spells text as a SQL string literal.
func QuoteString(text string) string { return "'" + stringEscapes.Replace(text) + "'" }
