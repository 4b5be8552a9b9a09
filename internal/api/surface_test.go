package api

import (
	"fmt"
	"go/types"
	"regexp"
	"strings"
)

// surface lists what other modules can name: a line for each constant, variable,
// function, type, field and method. Types are spelled by their public names, and
// without the names of parameters, so that only a real change alters a line.
type surface struct {
	lines []string
	// leaks are the lines that mention a type which no other module can name.
	leaks []string
}

var internalType = regexp.MustCompile(regexp.QuoteMeta(module) + `/(\w+/)*internal/`)

func (s *surface) addPackage(pkg *types.Package) {
	scope := pkg.Scope()
	for _, name := range scope.Names() {
		object := scope.Lookup(name)
		if !object.Exported() {
			continue
		}
		switch object := object.(type) {
		case *types.Const:
			s.add(pkg, "const %s %s = %s", name, spell(pkg, object.Type()), object.Val().ExactString())
		case *types.Var:
			s.add(pkg, "var %s %s", name, spell(pkg, object.Type()))
		case *types.Func:
			s.add(pkg, "func %s%s", name, strings.TrimPrefix(spell(pkg, object.Type()), "func"))
		case *types.TypeName:
			s.addType(pkg, name, types.Unalias(object.Type()))
		}
	}
}

// addType follows an alias, since the fields and methods of its target are public too.
func (s *surface) addType(pkg *types.Package, name string, typ types.Type) {
	receiver := types.Type(types.NewPointer(typ))
	switch underlying := typ.Underlying().(type) {
	case *types.Struct:
		s.add(pkg, "type %s struct", name)
		for field := range underlying.Fields() {
			if field.Exported() {
				s.add(pkg, "type %s, field %s %s", name, field.Name(), spell(pkg, field.Type()))
			}
		}
	case *types.Interface:
		// One more method would break whoever implements it.
		s.add(pkg, "type %s interface of %d methods", name, underlying.NumMethods())
		receiver = typ
	default:
		s.add(pkg, "type %s %s", name, spell(pkg, underlying))
	}
	onValue := types.NewMethodSet(typ)
	for method := range types.NewMethodSet(receiver).Methods() {
		if !method.Obj().Exported() {
			continue
		}
		kind := "method"
		if onValue.Lookup(nil, method.Obj().Name()) == nil {
			kind = "pointer method"
		}
		s.add(pkg, "type %s, %s %s%s", name, kind, method.Obj().Name(), strings.TrimPrefix(spell(pkg, method.Type()), "func"))
	}
}

func (s *surface) add(pkg *types.Package, format string, args ...any) {
	line := strings.TrimPrefix(pkg.Path(), module+"/") + ": " + fmt.Sprintf(format, args...)
	if s.lines = append(s.lines, line); internalType.MatchString(line) {
		s.leaks = append(s.leaks, line)
	}
}

func spell(pkg *types.Package, typ types.Type) string {
	text := types.TypeString(unnamed(typ), types.RelativeTo(pkg))
	for _, name := range pkg.Scope().Names() {
		if alias, ok := pkg.Scope().Lookup(name).(*types.TypeName); ok && alias.Exported() && alias.IsAlias() {
			target := regexp.QuoteMeta(types.TypeString(types.Unalias(alias.Type()), nil))
			text = regexp.MustCompile(target+`\b`).ReplaceAllLiteralString(text, name)
		}
	}
	return text
}

// unnamed drops the names of a function's parameters and results.
func unnamed(typ types.Type) types.Type {
	signature, ok := typ.(*types.Signature)
	if !ok {
		return typ
	}
	strip := func(tuple *types.Tuple) *types.Tuple {
		var variables []*types.Var
		for variable := range tuple.Variables() {
			variables = append(variables, types.NewParam(0, nil, "", unnamed(variable.Type())))
		}
		return types.NewTuple(variables...)
	}
	return types.NewSignatureType(nil, nil, nil, strip(signature.Params()), strip(signature.Results()), signature.Variadic())
}
