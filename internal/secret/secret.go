// Package secret keeps passwords, keys and tokens out of what is logged or saved.
//
// A secret is known by the name that it is given under, or by its place in a URL.
package secret

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/lakesql/lakesql/internal/ast"
)

const (
	// sureWord marks a secret in any name.
	sureWord = `secret|passw|passphrase|pwd|token|credential|authorization|connection.?string|\bsas\b|(?:api|access|account|private)[._ -]?key`
	// keyWord marks one in the key of a setting, where a bare "key" is no sort key.
	keyWord = `(?:` + sureWord + `|(?:[._-]|\b)key(?:\b|_))`
	// urlPassword captures what comes before a password. Either may hold an unescaped @.
	urlPassword = `(://[^\s/:]*:)\S[^\s@]*(?:@[^\s/@]*)*@`
)

var (
	statementPattern = regexp.MustCompile(`(?is)` +
		// A setting, option or property with such a name.
		`(?:\bSET|PROPERTIES|\bOPTIONS|%configure)\b.*` + keyWord +
		// A catalog's definition, even without OPTIONS, with such a name, or with a user or a query in an address.
		`|\bCREATE\s+CATALOG\b.*(?:` + keyWord + `|://[^\s'"]*[@?])` +
		// A quoted or dotted key that is given a value, even in a mistyped statement.
		`|['"][\w.-]*` + keyWord + `[\w.-]*['"]\s*[=:]` +
		`|\w\.[\w-]+\.[\w.-]*` + keyWord + `[\w.-]*\s*=|\bfs\.[\w.-]*` + keyWord +
		// A password or a signature in a URL.
		`|` + urlPassword + `|[?&;](?:sig|[\w-]*(?:signature|` + keyWord + `))=`)
	variablePattern  = regexp.MustCompile(`(?i)` + sureWord)
	keyPattern       = regexp.MustCompile(`(?i)` + keyWord)
	passwordPattern  = regexp.MustCompile(urlPassword)
	parameterPattern = regexp.MustCompile(`(?i)([?&;](?:sig|[\w-]*(?:signature|` + keyWord + `))=)[^\s&;'"` + "`]+")
)

// MayBeIn reports whether SQL text may hold a secret. It errs towards yes, which
// costs only an echo or a history entry.
func MayBeIn(text string) bool { return statementPattern.MatchString(text) }

// NamedBy reports whether a variable's name marks its value as a secret.
func NamedBy(variable string) bool { return variablePattern.MatchString(variable) }

// IsProperty reports whether a property surely holds a secret, and so must not be stored.
func IsProperty(key, value string) bool {
	return variablePattern.MatchString(key) || passwordPattern.MatchString(value) || parameterPattern.MatchString(value)
}

const (
	mask = "[redacted]"
	// shortest keeps a value such as 1 from being struck out of every message.
	shortest = 4
)

// Redactor strikes secrets out of text. The zero value is ready, and may be used concurrently.
type Redactor struct {
	mutex sync.Mutex
	// values has the longest first, as one may hold another.
	values []string
}

func (r *Redactor) learn(value string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	value = strings.TrimSpace(value)
	if _, notSwitch := strconv.ParseBool(value); len(value) < shortest || notSwitch == nil {
		return
	}
	// Messages fold names to lower case, and quote values as Go or SQL does.
	inGo, inSQL := strconv.Quote(value), ast.QuoteString(value)
	for _, spelling := range []string{value, strings.ToLower(value), inGo[1 : len(inGo)-1], inSQL[1 : len(inSQL)-1]} {
		if !slices.Contains(r.values, spelling) {
			r.values = append(r.values, spelling)
			slices.SortFunc(r.values, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
		}
	}
}

// LearnVariables remembers the values whose names mark them as secrets.
func (r *Redactor) LearnVariables(variables map[string]string) {
	for name, value := range variables {
		if NamedBy(name) {
			r.learn(value)
		}
	}
}

// LearnSetting remembers a value if its key marks it as a secret.
func (r *Redactor) LearnSetting(key, value string) {
	if keyPattern.MatchString(key) {
		r.learn(value)
	}
}

// LearnStatement remembers the secrets among a statement's settings, options and properties.
func (r *Redactor) LearnStatement(statement ast.Statement) {
	var properties []ast.Property
	switch statement := statement.(type) {
	case *ast.Set:
		if statement.Value != nil {
			r.LearnSetting(statement.Key, *statement.Value)
		}
	case *ast.CreateCatalog:
		properties = statement.Options
	case *ast.AlterScope:
		properties = statement.Set
	case *ast.CreateTable:
		properties = statement.Properties
	case *ast.SetProperties:
		properties = statement.Properties
	case *ast.CopyInto:
		properties = slices.Concat(statement.FormatOptions, statement.CopyOptions)
	case *ast.CopyTo:
		properties = statement.Options
	}
	for _, property := range properties {
		r.LearnSetting(property.Key, property.Value)
	}
}

// Redact replaces the values that were learned, and the passwords and signatures of URLs.
func (r *Redactor) Redact(text string) string {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for _, value := range r.values {
		text = strings.ReplaceAll(text, value, mask)
	}
	return parameterPattern.ReplaceAllString(passwordPattern.ReplaceAllString(text, "${1}"+mask+"@"), "${1}"+mask)
}
