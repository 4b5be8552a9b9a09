package grammar

import (
	"fmt"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/lakesql/lakesql/internal/fault"
)

const syntaxErrorClass = "PARSE_SYNTAX_ERROR"

func usage(class string, at fault.Position, format string, args ...any) *fault.Error {
	return fault.New(class, format, args...).WithKind(fault.Usage).At(at)
}

func syntaxError(at fault.Position, format string, args ...any) *fault.Error {
	return usage(syntaxErrorClass, at, format, args...)
}

// unsupported refuses SQL that Spark would take.
func unsupported(at fault.Position, what string) *fault.Error {
	return usage("UNSUPPORTED_FEATURE", at, "lakesql does not support %s", what)
}

func tooDeep(at fault.Position) error {
	return usage("STATEMENT_TOO_COMPLEX", at, "the statement nests more than %d levels deep", maxDepth).
		WithNext("flatten it, or split it into several statements")
}

func tooLarge(at fault.Position, format string, limit int) error {
	return usage("STATEMENT_TOO_LARGE", at, "the statement has more than %s", fmt.Sprintf(format, limit)).
		WithNext("split it into several statements")
}

// clauseSet holds the clauses met so far, where they may come in any order but only once.
type clauseSet map[string]bool

func (s clauseSet) add(clause string, at lexer.Position) error {
	if s[clause] {
		return usage("DUPLICATE_CLAUSES", position(at), "%s may be given only once", clause).WithNext("remove one of the two")
	}
	s[clause] = true
	return nil
}
