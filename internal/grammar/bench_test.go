package grammar_test

import (
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/grammar"
)

func BenchmarkParseLongValues(b *testing.B) {
	script := []byte("INSERT INTO t VALUES " + strings.Repeat("(12345, 'north', 19.99, DATE '2026-01-01'),\n", 100_000) + "(1, '', 1, NULL)")
	b.ReportAllocs()
	for b.Loop() {
		if _, err := grammar.Parse(script, grammar.Options{File: "rows.sql"}); err != nil {
			b.Fatal(err)
		}
	}
}
