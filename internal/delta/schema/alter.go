package schema

import (
	"encoding/json"
	"strings"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// UnsupportedChange is the class of the error for a type that a column cannot take.
const UnsupportedChange = "DELTA_UNSUPPORTED_ALTER_TABLE_CHANGE_COL_OP"

// SetComment gives a field a comment, and reports whether it had another.
func (d *Document) SetComment(path table.Path, comment string) (bool, error) {
	parent, index, _, err := d.findField(path)
	if err != nil || parent.Fields[index].get(commentKey).Str == comment {
		return false, err
	}
	if field := &parent.Fields[index]; comment == "" {
		delete(field.Metadata, commentKey)
	} else {
		field.setText(commentKey, comment)
	}
	return true, nil
}

// SetNullable reports whether it changed the field.
func (d *Document) SetNullable(path table.Path, nullable bool) (bool, error) {
	parent, index, _, err := d.findField(path)
	if err != nil || orTrue(parent.Fields[index].Nullable) == nullable {
		return false, err
	}
	parent.Fields[index].Nullable = &nullable
	return true, nil
}

// Move puts a field after a sibling, or first if that is "". It reports whether it was elsewhere.
func (d *Document) Move(path table.Path, after string) (bool, error) {
	parent, from, place, err := d.findField(path)
	if err != nil {
		return false, err
	}
	sibling := -1
	if after != "" {
		if sibling = parent.index(after); sibling < 0 {
			return false, parent.notFound("FIELD_NOT_FOUND", place.Path[:len(path)-1], after)
		}
	}
	return table.MoveAfter(parent.Fields, from, sibling), nil
}

// Describe returns the JSON of a field, or of a part of an array or map, as the history shows it.
func (d *Document) Describe(path table.Path, position string) (json.RawMessage, error) {
	shown := struct {
		field
		Position string `json:"position,omitempty"`
	}{Position: position}
	if parent, index, _, err := d.findField(path); err == nil {
		shown.field = parent.Fields[index]
	} else if found, err := d.follow(path); err == nil {
		shown.field = field{Type: *found.node, Metadata: map[string]json.RawMessage{}}
	} else {
		return nil, err
	}
	shown.Name = path.String()
	return json.Marshal(shown)
}

// Retyping is a change of type that has been made to a Document.
type Retyping struct {
	Place
	// From and To are equal if nothing changed, or only a VARCHAR's length.
	From, To table.Type
	Changed  bool
	// Computed marks a generated or identity column.
	Computed bool
}

// Retype widens a field, or a part of an array or map, and records that for readers of older files.
func (d *Document) Retype(path table.Path, to table.Field) (Retyping, error) {
	found, err := d.follow(path)
	if err != nil {
		return Retyping{}, err
	}
	owner := found.owner
	from, err := found.node.toType(found.Path, false)
	if err != nil {
		return Retyping{}, err
	}
	made := Retyping{Place: found.Place, From: from, To: to.Type, Computed: owner.hasAny(ruleGeneration, ruleIdentityStart)}
	if from.Kind == table.String && to.Type.Kind == table.String {
		made.Changed, err = found.lengthen(to)
		return made, err
	}
	if from.Equal(to.Type) {
		return made, nil
	}
	if from.Kind == table.Void || found.node.SQLType != nil || !widens(from, to.Type) {
		return made, errNotWider(found.Path, from.String(), to.TypeName())
	}
	widened, err := fromType(found.Path, to.Type)
	if err != nil {
		return made, err
	}
	change := map[string]string{"fromType": found.node.Type, "toType": widened.Type}
	if len(found.inside) > 0 {
		change["fieldPath"] = strings.Join(found.inside, ".")
	}
	var changes []json.RawMessage
	for _, earlier := range owner.get(typeChangesKey).Array() {
		changes = append(changes, json.RawMessage(earlier.Raw))
	}
	latest, _ := json.Marshal(change) // strings always encode
	recorded, err := json.Marshal(append(changes, latest))
	owner.set(typeChangesKey, recorded)
	*found.node, made.Changed = *widened, true
	return made, err
}

// lengthen raises or lifts a VARCHAR's limit. A CHAR stays, since only some writers store its padding.
func (r reached) lengthen(to table.Field) (changed bool, err error) {
	from := table.Column("", table.Of(table.String))
	if len(r.inside) == 0 {
		readLength(&from, r.owner.get(charVarcharKey).Str)
	}
	readLength(&from, r.node.Type)
	switch {
	case from.TypeName() == to.TypeName():
		return false, nil
	case len(r.inside) > 0, from.MaxLength == 0, from.Padded, to.Padded, to.MaxLength > 0 && to.MaxLength < from.MaxLength:
		return false, errNotWider(r.Path, from.TypeName(), to.TypeName())
	}
	r.node.Type = primitiveNames[table.String]
	delete(r.owner.Metadata, charVarcharKey)
	r.owner.recordLengths(to)
	return true, nil
}

func errNotWider(path table.Path, from, to string) error {
	return fault.New(UnsupportedChange, "%s cannot change from %s to %s, which is not a widening that Delta defines", path, from, to).
		WithNext("rewrite the table with CREATE OR REPLACE TABLE … AS SELECT and a CAST")
}
