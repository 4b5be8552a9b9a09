package manual

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/lakesql/lakesql/internal/fault"
)

var kinds = map[string]fault.Kind{
	"Failed": fault.Failed, "Usage": fault.Usage, "Refused": fault.Refused, "Conflict": fault.Conflict, "Interrupted": fault.Interrupted,
}

// site is an expression, the directory of its package, and the nodes around it, outermost first.
type site struct {
	ast.Expr
	directory string
	around    []ast.Node
}

func (s site) part(e ast.Expr) site { return site{e, s.directory, s.around} }

// origin is a class that is put straight into an Error's field.
type origin struct {
	class  site
	raised []fault.Kind
}

// classFinder follows the class of each fault.New back to a literal: through
// constants, variables and the parameters of wrappers. It goes by names, as
// checking types would take many times as long.
type classFinder struct {
	t     *testing.T
	files *token.FileSet
	// calls and globals are by unqualified name.
	calls, globals map[string][]site
	origins        []origin
	found          map[string][]fault.Kind
}

// classesInCode returns each class, without its subclass, and the kinds that it is raised with.
func classesInCode(t *testing.T) map[string][]fault.Kind {
	f := &classFinder{t: t, files: token.NewFileSet(), calls: map[string][]site{}, globals: map[string][]site{}, found: map[string][]fault.Kind{}}
	for _, top := range []string{"cmd", "executor", "internal"} {
		must(t, filepath.WalkDir(filepath.Join(moduleRoot(t), top), func(name string, _ fs.DirEntry, err error) error {
			if err == nil && strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") {
				f.index(name)
			}
			return err
		}))
	}
	for _, call := range f.calls["New"] {
		if called := call.Expr.(*ast.CallExpr); packageOf(call.part(called.Fun)) == "fault" {
			f.follow(call.part(called.Args[0]), kindsOf(call), 0)
		}
	}
	for _, origin := range f.origins {
		f.follow(origin.class, origin.raised, 0)
	}
	return f.found
}

func (f *classFinder) index(name string) {
	file, err := parser.ParseFile(f.files, name, nil, parser.SkipObjectResolution)
	must(f.t, err)
	directory := filepath.ToSlash(filepath.Dir(name))
	ast.PreorderStack(file, nil, func(node ast.Node, around []ast.Node) bool {
		switch node := node.(type) {
		case *ast.CallExpr:
			f.calls[nameOf(node.Fun)] = append(f.calls[nameOf(node.Fun)], site{node, directory, slices.Clone(around)})
		case *ast.ValueSpec:
			for i, value := range node.Values {
				if len(around) == 2 {
					f.globals[node.Names[i].Name] = append(f.globals[node.Names[i].Name], site{value, directory, nil})
				}
			}
		case *ast.AssignStmt:
			if field, ok := node.Lhs[0].(*ast.SelectorExpr); ok && field.Sel.Name == "Class" {
				f.origins = append(f.origins, origin{class: site{node.Rhs[0], directory, slices.Clone(around)}})
			}
		case *ast.CompositeLit:
			if class := fieldOf(node, "Class"); class != nil && nameOf(node.Type) == "Error" && path.Base(directory) != "fault" {
				f.origins = append(f.origins, origin{site{class, directory, slices.Clone(around)}, []fault.Kind{kinds[nameOf(fieldOf(node, "Kind"))]}})
			}
		}
		return true
	})
}

// follow records the classes that an expression may hold.
func (f *classFinder) follow(s site, raised []fault.Kind, depth int) {
	var sources []site
	switch e := s.Expr.(type) {
	case *ast.BasicLit:
		text, _ := strconv.Unquote(e.Value)
		class, _, _ := strings.Cut(text, ".")
		f.found[class] = append(f.found[class], or(raised, []fault.Kind{fault.Failed})...)
		return
	case *ast.BinaryExpr:
		sources = []site{s.part(e.X)} // the rest is a subclass
	case *ast.IndexExpr:
		sources = []site{s.part(e.X)}
	case *ast.KeyValueExpr:
		sources = []site{s.part(e.Value)}
	case *ast.CompositeLit:
		for _, element := range e.Elts {
			sources = append(sources, s.part(element))
		}
	case *ast.SelectorExpr:
		if e.Sel.Name == "Class" {
			return // passed on from another error
		}
		sources = f.global(s)
	case *ast.Ident:
		if f.followParameter(s, raised, depth) {
			return
		}
		if sources = assignedTo(s); sources == nil {
			sources = f.global(s)
		}
	case *ast.CallExpr:
		if path.Base(s.directory) == "connect" {
			return // Spark's own class, from its reply
		}
	}
	if sources == nil || depth > 10 {
		f.t.Errorf("%s: cannot tell which class this is; use a literal or a constant", f.files.Position(s.Pos()))
		return
	}
	for _, source := range sources {
		f.follow(source, raised, depth+1)
	}
}

func (f *classFinder) global(s site) []site {
	return slices.DeleteFunc(slices.Clone(f.globals[nameOf(s.Expr)]), func(declared site) bool { return !refersTo(s, declared.directory) })
}

// followParameter goes on at the callers of a wrapper, if the name is its parameter.
func (f *classFinder) followParameter(s site, raised []fault.Kind, depth int) bool {
	for i, node := range slices.Backward(s.around) {
		var name string
		var signature *ast.FuncType
		var local ast.Node
		isMethod := false
		switch function := node.(type) {
		case *ast.FuncDecl:
			name, signature, isMethod = function.Name.Name, function.Type, function.Recv != nil
		case *ast.FuncLit:
			assignment, ok := s.around[i-1].(*ast.AssignStmt)
			if !ok {
				continue
			}
			name, signature, local = nameOf(assignment.Lhs[0]), function.Type, s.around[1]
		default:
			continue
		}
		var parameters []string
		for _, field := range signature.Params.List {
			for _, parameter := range field.Names {
				parameters = append(parameters, parameter.Name)
			}
		}
		position := slices.Index(parameters, nameOf(s.Expr))
		if position < 0 {
			continue
		}
		for _, call := range f.calls[name] {
			called := call.Expr.(*ast.CallExpr)
			_, selected := called.Fun.(*ast.SelectorExpr)
			reaches := refersTo(call.part(called.Fun), s.directory) && (local == nil || local == call.around[1])
			if isMethod {
				reaches = selected && call.directory == s.directory
			}
			if reaches && position < len(called.Args) {
				f.follow(call.part(called.Args[position]), or(kindsOf(call), raised), depth+1)
			}
		}
		return true
	}
	return false
}

// assignedTo returns what the enclosing declaration gives to a variable or constant.
func assignedTo(s site) (values []site) {
	if len(s.around) < 2 {
		return nil
	}
	note := func(i int, target ast.Expr, from []ast.Expr) {
		if name, ok := target.(*ast.Ident); ok && name.Name == nameOf(s.Expr) && i < len(from) {
			values = append(values, s.part(from[i]))
		}
	}
	for node := range ast.Preorder(s.around[1]) {
		switch node := node.(type) {
		case *ast.AssignStmt:
			for i, target := range node.Lhs {
				if node.Tok != token.ADD_ASSIGN {
					note(i, target, node.Rhs)
				}
			}
		case *ast.ValueSpec:
			for i, target := range node.Names {
				note(i, target, node.Values)
			}
		}
	}
	return values
}

// kindsOf returns the kinds that WithKind gives to a call's result, at once or through a variable.
func kindsOf(call site) (raised []fault.Kind) {
	var result ast.Node = call.Expr
	for _, node := range slices.Backward(call.around) {
		switch node := node.(type) {
		case *ast.SelectorExpr:
		case *ast.CallExpr:
			if node.Fun != result {
				return raised
			}
			raised = or(givenBy(node), raised)
		case *ast.AssignStmt:
			return or(raised, kindsOfVariable(call.part(node.Lhs[0])))
		default:
			return raised
		}
		result = node
	}
	return raised
}

func kindsOfVariable(variable site) (raised []fault.Kind) {
	returnedAsItIs := false
	for node := range ast.Preorder(variable.around[1]) {
		switch use := node.(type) {
		case *ast.CallExpr:
			if packageOf(variable.part(use.Fun)) == nameOf(variable.Expr) {
				raised = append(raised, givenBy(use)...)
			}
		case *ast.ReturnStmt:
			returnedAsItIs = returnedAsItIs || len(use.Results) > 0 && nameOf(use.Results[len(use.Results)-1]) == nameOf(variable.Expr)
		}
	}
	if raised != nil && returnedAsItIs {
		raised = append(raised, fault.Failed)
	}
	return raised
}

// givenBy returns the kinds that a call of WithKind may give, and nil for another call.
func givenBy(call *ast.CallExpr) []fault.Kind {
	if nameOf(call.Fun) != "WithKind" {
		return nil
	}
	if kind, constant := kinds[nameOf(call.Args[0])]; constant {
		return []fault.Kind{kind}
	}
	return []fault.Kind{fault.Failed, fault.Refused, fault.Conflict} // that of the failures which it sums up
}

func or(first, otherwise []fault.Kind) []fault.Kind {
	if first != nil {
		return first
	}
	return otherwise
}

func fieldOf(literal *ast.CompositeLit, name string) ast.Expr {
	for _, element := range literal.Elts {
		if field, ok := element.(*ast.KeyValueExpr); ok && nameOf(field.Key) == name {
			return field.Value
		}
	}
	return nil
}

func nameOf(e ast.Expr) string {
	switch e := e.(type) {
	case *ast.Ident:
		return e.Name
	case *ast.SelectorExpr:
		return e.Sel.Name
	default:
		return ""
	}
}

// packageOf returns what qualifies a name, or else the package in which it stands.
func packageOf(s site) string {
	if qualified, ok := s.Expr.(*ast.SelectorExpr); ok {
		return nameOf(qualified.X)
	}
	return path.Base(s.directory)
}

// refersTo reports whether a name may be one of the package in a directory.
func refersTo(s site, directory string) bool {
	if _, qualified := s.Expr.(*ast.SelectorExpr); qualified {
		return packageOf(s) == path.Base(directory)
	}
	return s.directory == directory
}
