package expr

import (
	"slices"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// AlignFields puts the fields of e's structs, at any depth, in the order that
// their names have in a type. UPDATE and MERGE assign structs so, and not by position.
func AlignFields(env Env, pos fault.Position, e Expr, to table.Type) (Expr, error) {
	return align(env, pos, e, to, false)
}

// FillFields is AlignFields with NULL for the fields that e lacks.
func FillFields(env Env, pos fault.Position, e Expr, to table.Type) (Expr, error) {
	return align(env, pos, e, to, true)
}

func align(env Env, pos fault.Position, e Expr, to table.Type, fills bool) (Expr, error) {
	aligned, reorder, ok := alignment(e.Type(), to, fills)
	if !ok {
		return nil, fault.New("DELTA_UPDATE_SCHEMA_MISMATCH_EXPRESSION", "%s cannot be stored as %s, since the fields have other names", e.Type(), to).
			At(pos).WithNext("name the fields with named_struct, or CAST the value, which goes by position")
	}
	if reorder == nil {
		return e, nil
	}
	return fold(siteOf(env, pos, "align fields").node(aligned, unary(values, values, reorder), e)), nil
}

// alignment returns from with its fields in the order of to's, and a function
// that does the same for a value. That is nil if no field moves.
func alignment(from, to table.Type, fills bool) (aligned table.Type, reorder func(table.Value) (table.Value, error), ok bool) {
	if from.Kind != to.Kind || !from.Kind.Nested() || from.Kind == table.Variant {
		return from, nil, true
	}
	if len(from.Fields) != len(to.Fields) && !fills {
		return from, nil, false
	}
	aligned = from
	aligned.Fields = make(table.Schema, len(to.Fields))
	origins, inner, moves := make([]int, len(to.Fields)), make([]func(table.Value) (table.Value, error), len(to.Fields)), false
	for i, field := range to.Fields {
		if origins[i] = i; from.Kind == table.Struct {
			origins[i] = from.Fields.Index(field.Name)
		}
		if origins[i] < 0 && fills {
			aligned.Fields[i], moves = table.Column(field.Name, field.Type), true
			continue
		}
		if origins[i] < 0 || slices.Contains(origins[:i], origins[i]) {
			return from, nil, false
		}
		aligned.Fields[i] = from.Fields[origins[i]]
		if aligned.Fields[i].Type, inner[i], ok = alignment(aligned.Fields[i].Type, field.Type, fills); !ok {
			return from, nil, false
		}
		moves = moves || origins[i] != i || inner[i] != nil
	}
	for i := range from.Fields {
		if !slices.Contains(origins, i) {
			return from, nil, false
		}
	}
	if !moves {
		return from, nil, true
	}
	return aligned, func(v table.Value) (table.Value, error) {
		if from.Kind == table.Struct {
			items := make([]table.Value, len(origins))
			for i, origin := range origins {
				if origin >= 0 {
					items[i] = v.Items()[origin]
				}
			}
			v = table.NestedValue(items...)
		}
		return mapParts(v, from.Kind, func(i int, part table.Value) (table.Value, error) {
			if inner[i] == nil {
				return part, nil
			}
			return inner[i](part)
		})
	}, true
}
