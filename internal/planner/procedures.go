package planner

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/lakesql/lakesql/internal/ast"
	"github.com/lakesql/lakesql/internal/bind"
	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/grammar"
	"github.com/lakesql/lakesql/internal/plan"
	"github.com/lakesql/lakesql/internal/procedure"
	"github.com/lakesql/lakesql/internal/table"
)

// invocation is a CALL with its arguments evaluated.
type invocation struct {
	*ast.CallProcedure
	// table is qualified by the catalog of the call.
	table ast.TableName
	// dryRun covers both the argument and the session.
	dryRun bool
	// values have the types of their parameters, and hold no NULL at any depth.
	// That of a parameter which was not given is NULL.
	values map[string]table.Value
}

func (p *planner) call(ctx context.Context, statement *ast.CallProcedure) (plan.Plan, error) {
	call, err := p.evaluateCall(ctx, statement)
	if err != nil {
		return nil, err
	}
	switch statement.Procedure {
	case procedure.ExpireSnapshots:
		return p.expireSnapshots(ctx, call)
	case procedure.RemoveOrphanFiles:
		return p.removeOrphanFiles(ctx, call)
	case procedure.RewriteDataFiles:
		return p.rewriteDataFiles(ctx, call)
	case procedure.RewriteManifests:
		return p.callRewriteManifests(ctx, call)
	case procedure.RewritePositionDeleteFiles:
		return p.rewritePositionDeletes(ctx, call)
	case procedure.RollbackToSnapshot:
		return p.rollbackToSnapshot(ctx, call)
	case procedure.RegisterTable:
		return p.registerMetadata(ctx, call)
	default:
		return nil, fault.New("INTERNAL_ERROR", "there is no plan for the procedure %s", statement.Procedure.Name)
	}
}

// openForProcedure is openForChange for the work of a procedure, under any spelling.
func (p *planner) openForProcedure(ctx context.Context, called *procedure.Procedure, name ast.TableName, accesses ...table.Access) (plan.Target, error) {
	at := table.AsOf{Unread: called == procedure.ExpireSnapshots || called == procedure.RemoveOrphanFiles || called == procedure.RewriteManifests}
	target, err := p.openAllowing(ctx, name, at, accesses...)
	if target.Table != nil && target.Table.Format() != procedure.Format {
		return plan.Target{}, fault.New("TABLE_FORMAT_MISMATCH", "%s is for Iceberg tables, and %s is a %s table", called.Name, target.Name, target.Table.Format()).
			At(name.Pos).WithNext("use %s", fmt.Sprintf(called.Instead, target.Name))
	}
	return target, err
}

func (p *planner) evaluateCall(ctx context.Context, statement *ast.CallProcedure) (call invocation, err error) {
	call = invocation{CallProcedure: statement, values: map[string]table.Value{}}
	for _, parameter := range statement.Procedure.Parameters {
		if given := statement.Arguments[parameter.Name]; given != nil {
			if call.values[parameter.Name], err = p.argument(parameter, given); err != nil {
				return invocation{}, fault.Locate(err, given.Position())
			}
		}
	}
	call.dryRun = p.dryRun || call.values[procedure.DryRun].Bool()
	call.table, err = p.calledTable(ctx, call)
	return call, err
}

func (p *planner) argument(parameter procedure.Parameter, given ast.Expr) (table.Value, error) {
	invalid := func(format string, args ...any) *fault.Error {
		return fault.New("INVALID_PARAMETER_VALUE", "%s %s", parameter.Name, fmt.Sprintf(format, args...)).
			WithNext("write it as in %s => %s", parameter.Name, exampleOf(parameter.Type))
	}
	if column, ok := given.(*ast.ColumnRef); ok && parameter.Type.Kind == table.String {
		return table.Null, invalid("takes a string").WithNext("put it in quotes: %s", ast.QuoteString(column.String()))
	}
	_, givenType, err := bind.Constant(p.env(), given)
	if err != nil {
		return table.Null, err
	}
	if !convertsExactly(givenType, parameter.Type) {
		return table.Null, invalid("has the type %s, not %s", parameter.Type, givenType)
	}
	value, err := bind.ConstantAs(p.env(), given, parameter.Type)
	if err != nil {
		return table.Null, invalid("is not a valid %s", parameter.Type).WithCause(err)
	}
	// An expression that came to nothing must not pass for the default.
	if holdsNull(value) {
		return table.Null, invalid("is or holds NULL")
	}
	return value, nil
}

// convertsExactly rules out the casts that guess, such as a number to a time, or
// a floating-point number to a snapshot id.
func convertsExactly(from, to table.Type) bool {
	switch {
	case from.Kind == table.Void:
		return true
	case to.Kind == table.Map:
		return from.Kind == table.Map
	case to.Kind == table.Array:
		return from.Kind == table.Array && convertsExactly(from.Fields[0].Type, to.Fields[0].Type)
	case to.Kind.Integral():
		return from.Kind.Integral() || from.Kind == table.String
	case to.Kind == table.Timestamp:
		return from.Kind == table.Timestamp || from.Kind == table.TimestampNTZ || from.Kind == table.Date || from.Kind == table.String
	default:
		return from.Kind == to.Kind
	}
}

func holdsNull(value table.Value) bool {
	return value.IsNull() || slices.ContainsFunc(value.Items(), holdsNull)
}

func exampleOf(wanted table.Type) string {
	switch wanted.Kind {
	case table.Boolean:
		return "true"
	case table.Timestamp:
		return "TIMESTAMP '2026-05-26 14:30:00', or now() - INTERVAL 168 HOURS"
	case table.Map:
		return "map('key', 'value')"
	case table.Array:
		return "array(" + exampleOf(wanted.Fields[0].Type) + ")"
	case table.String:
		return "'text'"
	default:
		return "12"
	}
}

func (p *planner) calledTable(ctx context.Context, call invocation) (ast.TableName, error) {
	text := call.values[procedure.Table].Str()
	name, err := grammar.ParseTableName(text)
	if err != nil {
		return ast.TableName{}, call.invalid(procedure.Table, "%s is neither the name of a table nor a path", ast.QuoteString(text)).
			WithNext("write it as 'schema.table', with backticks around an unusual name, or as './directory'")
	}
	name.Pos = call.at(procedure.Table)
	switch {
	case call.Catalog == "" || name.Parts == nil:
	case len(name.Parts) == 1:
		inCurrentSchema, err := p.catalog.Find(ctx, name)
		if err != nil {
			return ast.TableName{}, err
		}
		name.Parts = append([]string{call.Catalog}, inCurrentSchema.FullName[1:]...)
	case len(name.Parts) == 2 || !strings.EqualFold(name.Parts[0], call.Catalog):
		name.Parts = append([]string{call.Catalog}, name.Parts...)
	}
	return name, nil
}

func (c invocation) given(parameter string) bool { return c.Arguments[parameter] != nil }

// at returns the place of an argument, or else that of the call.
func (c invocation) at(parameter string) fault.Position {
	if !c.given(parameter) {
		return c.Pos
	}
	return c.Arguments[parameter].Position()
}

// invalid starts the error for an argument. It lacks the next step.
func (c invocation) invalid(parameter, format string, args ...any) *fault.Error {
	return fault.New("INVALID_PARAMETER_VALUE", format, args...).At(c.at(parameter))
}

// positive returns a count, or 0 if it was not given.
func (c invocation) positive(parameter string) (int64, error) {
	count := c.values[parameter].Int()
	if c.given(parameter) && count < 1 {
		return 0, c.invalid(parameter, "%s cannot be %d", parameter, count).WithNext("give at least 1, or leave it out")
	}
	return count, nil
}

// instant returns a timestamp, or nil if it was not given.
func (c invocation) instant(parameter string) *time.Time {
	if !c.given(parameter) {
		return nil
	}
	return new(time.UnixMicro(c.values[parameter].Int()))
}

func (c invocation) stringMap(parameter string) map[string]string {
	entries := map[string]string{}
	for _, entry := range c.values[parameter].Items() {
		entries[entry.Items()[0].Str()] = entry.Items()[1].Str()
	}
	return entries
}

// noteSparkOnly tells of arguments that only tune how Spark does the work.
func (p *planner) noteSparkOnly(call invocation, parameters ...string) {
	for _, parameter := range parameters {
		if call.values[parameter].Bool() {
			p.notify(fault.Noticef("%s only tunes Spark, and changes nothing here", parameter))
		}
	}
}

// Called returns the table of a CALL and whether it is a dry run, as its arguments evaluate.
func Called(ctx context.Context, session Session, statement *ast.CallProcedure) (name ast.TableName, dryRun bool, err error) {
	call, err := newPlanner(session).evaluateCall(ctx, statement)
	return call.table, call.dryRun, err
}
