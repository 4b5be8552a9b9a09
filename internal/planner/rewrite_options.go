package planner

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/fault"
)

// rewriteOptions reads the options of a procedure that rewrites files. It keeps
// the first error, and what it was asked for is what the procedure knows.
type rewriteOptions struct {
	call  invocation
	given map[string]string
	known []string
	err   error
}

func optionsOf(call invocation) *rewriteOptions {
	return &rewriteOptions{call: call, given: call.stringMap("options")}
}

func (o *rewriteOptions) has(name string) bool {
	_, given := o.given[name]
	return given
}

func (o *rewriteOptions) text(name string) (string, bool) {
	o.known = append(o.known, name)
	return strings.TrimSpace(o.given[name]), o.has(name)
}

func (o *rewriteOptions) fail(name, next string) {
	if o.err == nil {
		o.err = o.call.invalid("options", "the option %s cannot be %s", name, ast.QuoteString(o.given[name])).WithNext("%s", next)
	}
}

func (o *rewriteOptions) number(name string, least, usual int64) int64 {
	text, given := o.text(name)
	if !given {
		return usual
	}
	number, err := strconv.ParseInt(text, 10, 64)
	if err != nil || number < least {
		o.fail(name, "give a whole number of at least "+strconv.FormatInt(least, 10))
		return usual
	}
	return number
}

func (o *rewriteOptions) count(name string, least, usual int) int {
	return int(min(o.number(name, int64(least), int64(usual)), math.MaxInt32))
}

func (o *rewriteOptions) share(name string, usual float64) float64 {
	text, given := o.text(name)
	if !given {
		return usual
	}
	share, err := strconv.ParseFloat(text, 64)
	if valid := err == nil && share > 0 && share <= 1; !valid {
		o.fail(name, "give a number above 0 and at most 1")
	}
	return share
}

// choice returns one of the choices, of which the first is the usual one.
func (o *rewriteOptions) choice(name string, choices ...string) string {
	text, given := o.text(name)
	if !given {
		return choices[0]
	}
	if text = strings.ToLower(text); !slices.Contains(choices, text) {
		o.fail(name, "choose among "+strings.Join(choices, ", "))
	}
	return text
}

func (o *rewriteOptions) flag(name string) bool { return o.choice(name, "false", "true") == "true" }

// fixed takes an option only at Spark's default, and otherwise says why not.
func (o *rewriteOptions) fixed(name, usual, reason string) {
	text, given := o.text(name)
	number, err := strconv.ParseFloat(text, 64)
	if err == nil {
		text = strconv.FormatFloat(number, 'f', -1, 64)
	}
	if given && !strings.EqualFold(text, usual) && o.err == nil {
		o.err = fault.New("UNSUPPORTED_FEATURE.PROCEDURE_OPTION", "lakesql does not support the option %s, except as %s: %s", name, usual, reason).
			At(o.call.at("options")).WithNext("leave it out")
	}
}

// finish refuses the options that were never asked for.
func (o *rewriteOptions) finish(work string) error {
	for _, name := range slices.Sorted(maps.Keys(o.given)) {
		if !slices.Contains(o.known, name) {
			return o.call.invalid("options", "%s has no option %s", work, ast.QuoteString(name)).
				WithNext("the options are %s", strings.Join(slices.Sorted(slices.Values(o.known)), ", ")).Suggest(name, o.known)
		}
	}
	return o.err
}
