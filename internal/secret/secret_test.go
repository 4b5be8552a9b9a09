package secret

import (
	"testing"

	"github.com/lakesql/lakesql/internal/ast"
)

func TestRedact(t *testing.T) {
	var r Redactor
	r.LearnVariables(map[string]string{"sort_key": "customer_id", "Password": "hunter2", "token": "1", "use_token": "true", "pwd": `Ab"c`})
	r.LearnStatement(&ast.CreateCatalog{Options: []ast.Property{{Key: "credential", Value: "id:hunter2:more"}, {Key: "uri", Value: "localhost"}}})
	for text, want := range map[string]string{
		"customer_id 1 localhost":            "customer_id 1 localhost",
		`true "Ab\"c" ab"c`:                  `true "[redacted]" [redacted]`,
		"a hunter2, id:hunter2:more":         "a [redacted], [redacted]",
		"'postgres://me:pw@db/x'":            "'postgres://me:[redacted]@db/x'",
		"'postgres://me:p@ss@db/x@y'":        "'postgres://me:[redacted]@db/x@y'",
		"'postgres://me:@pw@db/x'":           "'postgres://me:[redacted]@db/x'",
		"'https://me@corp.com:pw@db/x'":      "'https://me@corp.com:[redacted]@db/x'",
		"'https://h/t?sv=1&sig=a%2Fb&se=2'":  "'https://h/t?sv=1&sig=[redacted]&se=2'",
		"abfss://container@account.net/path": "abfss://container@account.net/path",
	} {
		if got := r.Redact(text); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
