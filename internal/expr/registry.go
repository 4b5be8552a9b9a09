package expr

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// Function describes a scalar function, for listings, completion and the manual.
type Function struct {
	Name      string
	Signature string
	Doc       string
}

// definition is an entry of the registry. The signature gives the name and the
// number of arguments: brackets mark optional ones, and "..." any number more.
type definition struct {
	signature string
	doc       string
	build     builder
}

// builder checks the types of a call's arguments and returns its expression.
type builder func(s site, args []Expr) (Expr, error)

func (d definition) name() string {
	name, _, _ := strings.Cut(d.signature, "(")
	return name
}

func (d definition) takes(count int) bool {
	words := func(text string) int {
		return len(strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("()[],. ", r) }))
	}
	parameters := d.signature[len(d.name()):]
	before, optional, _ := strings.Cut(parameters, "[")
	_, after, _ := strings.Cut(optional, "]")
	most := words(parameters)
	if strings.Contains(parameters, "...") {
		most = math.MaxInt
	}
	return count >= words(before)+words(after) && count <= most
}

var aliases = map[string]string{
	"lcase": "lower", "ucase": "upper", "len": "length", "char_length": "length", "character_length": "length", "position": "locate",
	"char": "chr", "sha": "sha1", "regexp": "regexp_like", "rlike": "regexp_like", "power": "pow", "signum": "sign", "ceiling": "ceil",
	"cardinality": "size", "dateadd": "date_add", "date_diff": "datediff", "date_part": "extract", "datepart": "extract",
}

var functions = sync.OnceValue(func() map[string]definition {
	byName := map[string]definition{}
	for _, d := range slices.Concat(conditionalFunctions(), mathFunctions(), stringFunctions(), timeFunctions(), calendarFunctions(), nestedFunctions(),
		nullFunctions(), castFunctions(), realFunctions(), textFunctions(), regexpFunctions(), encodingFunctions(), clockFunctions(), arrayFunctions()) {
		byName[d.name()] = d
	}
	for alias, name := range aliases {
		d := byName[name]
		byName[alias] = definition{alias + d.signature[len(name):], "Is another name for " + name + ".", d.build}
	}
	return byName
})

// Functions lists the scalar functions by name.
func Functions() []Function {
	var listed []Function
	for _, name := range slices.Sorted(maps.Keys(functions())) {
		d := functions()[name]
		listed = append(listed, Function{Name: name, Signature: d.signature, Doc: d.doc})
	}
	return listed
}

// CheckFunction returns an error unless there is a function with that lower-case name.
func CheckFunction(pos fault.Position, name string) error {
	if _, ok := functions()[name]; ok {
		return nil
	}
	return fault.New("UNRESOLVED_ROUTINE", "there is no scalar function %s", name).At(pos).
		WithNext("check the spelling; lakesql has only some of Spark's functions").Suggest(name, slices.Sorted(maps.Keys(functions())))
}

// Call applies the function with that lower-case name.
func Call(env Env, pos fault.Position, name string, args ...Expr) (Expr, error) {
	if err := CheckFunction(pos, name); err != nil {
		return nil, err
	}
	d := functions()[name]
	if !d.takes(len(args)) {
		return nil, fault.New("WRONG_NUM_ARGS", "%s was given the wrong number of arguments: %d", name, len(args)).At(pos).
			WithNext("call it as %s", d.signature)
	}
	return d.build(siteOf(env, pos, name), args)
}

// site is the place where a function or operator is applied.
type site struct {
	Env
	pos  fault.Position
	name string
}

func siteOf(env Env, pos fault.Position, name string) site {
	env.Zone = cmp.Or(env.Zone, time.UTC)
	return site{Env: env, pos: pos, name: name}
}

func (s site) named(name string) site {
	s.name = name
	return s
}

func (s site) node(result table.Type, k kernel, args ...Expr) *call {
	return &call{name: s.name, pos: s.pos, result: result, kernel: k, args: args}
}

// apply returns the expression that runs a kernel on arguments of the right types.
func (s site) apply(result table.Type, k kernel, args ...Expr) (Expr, error) {
	return fold(s.node(result, k, args...)), nil
}

// mismatch reports arguments of the wrong types, under a subclass of Spark's.
func (s site) mismatch(subclass, wanted string, args ...Expr) error {
	given := make([]string, len(args))
	for i, arg := range args {
		given[i] = arg.Type().String()
	}
	return fault.New("DATATYPE_MISMATCH."+subclass, "%s needs %s, but was given %s", s.name, wanted, strings.Join(given, " and ")).
		At(s.pos).WithNext("convert with CAST(value AS type)")
}

func (s site) unexpected(wanted string, args ...Expr) error {
	return s.mismatch("UNEXPECTED_INPUT_TYPE", wanted, args...)
}

// typed builds a function whose parameters have fixed types.
func typed(result table.Type, k kernel, parameters ...table.Type) builder {
	return func(s site, args []Expr) (Expr, error) {
		args, err := s.expect(args, parameters...)
		if err != nil {
			return nil, err
		}
		return s.apply(result, k, args...)
	}
}

// converting casts the arguments before it builds.
func (build builder) converting(parameters ...table.Type) builder {
	return func(s site, args []Expr) (Expr, error) {
		args, err := s.expect(args, parameters...)
		if err != nil {
			return nil, err
		}
		return build(s, args)
	}
}

// byCount chooses one builder for that many arguments, and another for any other number.
func byCount(count int, exactly, otherwise builder) builder {
	return func(s site, args []Expr) (Expr, error) {
		if len(args) == count {
			return exactly(s, args)
		}
		return otherwise(s, args)
	}
}

// renamed builds under the name of an operator or another function.
func renamed(name string, build builder) builder {
	return func(s site, args []Expr) (Expr, error) { return build(s.named(name), args) }
}

// errUnsupported refuses what Spark would answer in a way that lakesql cannot copy.
func errUnsupported(format string, args ...any) *fault.Error {
	return fault.New("UNSUPPORTED_FEATURE", "lakesql cannot handle "+format, args...)
}

// withDefault supplies the last of count arguments when it is left out.
func withDefault(count int, fallback Expr, build builder) builder {
	return func(s site, args []Expr) (Expr, error) {
		if len(args) < count {
			args = append(slices.Clone(args), fallback)
		}
		return build(s, args)
	}
}
