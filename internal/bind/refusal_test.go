package bind_test

import (
	"testing"

	"github.com/lakesql/lakesql/internal/bind"
	"github.com/lakesql/lakesql/internal/fault"
)

func TestWhatCannotBeAnsweredAsInSparkIsRefusedWithItsPosition(t *testing.T) {
	for class, texts := range map[string][]string{
		"INVALID_PARAMETER_VALUE": {
			`'a' RLIKE '(?=a)'`, `'aa' RLIKE '(a)\\1'`, `'a' RLIKE 'a++'`, `'a' RLIKE '[a-z&&[^b]]'`, `'a' RLIKE '[[:alpha:]]'`,
			`'a' RLIKE '\\v'`, `'a' RLIKE '(?U)a'`, `'a' RLIKE '\\p{Alpha}'`, `regexp_extract('a', '(a*)*')`,
		},
		"UNSUPPORTED_FEATURE": {
			`'ab\n' RLIKE 'b$'`, `'É' RLIKE '(?i)é'`, `split('é a', '\\b')`, `'a\rb' RLIKE '(?m)^b'`,
			`get_json_object('[1]', '$[*]')`, `get_json_object("{'a': 1}", '$.a')`,
		},
		"INVALID_DATETIME_PATTERN": {`to_date('1', 'D')`, `to_date('2024', 'yyyy[-MM]')`, `to_date('111', 'Md')`, `date_format(now(), 'zzz')`},
		"CONVERSION_INVALID_INPUT": {`unbase64('Y!Q')`},
	} {
		for _, text := range texts {
			if _, _, err := bind.Constant(env, parse(t, text)); err == nil || mainClass(err) != class || !fault.From(err).Position.Known() {
				t.Errorf("%s: got %v, want %s with a position", text, err, class)
			}
		}
	}
}
