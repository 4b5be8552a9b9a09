package schema

import (
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// ColumnNotFound is the class of the error for a path that leads nowhere.
const ColumnNotFound = "UNRESOLVED_COLUMN.WITH_SUGGESTION"

// Place is a struct or a field of a Document, spelled as the document does.
type Place struct {
	// Path includes the steps into arrays and maps, and Fields leaves them out.
	Path, Fields table.Path
	// InMapKey says that the place helps to tell a map's keys apart.
	InMapKey bool
}

type part struct {
	name string
	node *node
}

// parts lists an array's element, or a map's key and value.
func (n *node) parts() []part {
	all := []part{{"element", n.ElementType}, {"key", n.KeyType}, {"value", n.ValueType}}
	return slices.DeleteFunc(all, func(p part) bool { return p.node == nil })
}

func (n *node) index(name string) int {
	return slices.IndexFunc(n.Fields, func(f field) bool { return strings.EqualFold(f.Name, name) })
}

func (n *node) notFound(class string, parent table.Path, name string) error {
	names := make([]string, len(n.Fields))
	for i, field := range n.Fields {
		names[i] = field.Name
	}
	return fault.New(class, "there is no column %s", child(parent, name)).
		WithNext("choose one of %s", strings.Join(names, ", ")).Suggest(name, names)
}

func (n *node) notStruct(path table.Path) error {
	problem := fault.New("INVALID_FIELD_NAME", "%s is not a struct, so it has no fields to change", path)
	if parts := n.parts(); len(parts) > 0 {
		return problem.WithNext("to reach a struct inside it, write %s.field", child(path, parts[len(parts)-1].name))
	}
	return problem.WithNext("DESCRIBE TABLE shows the types")
}

// reached is a type of a Document that may be changed.
type reached struct {
	Place
	node *node
	// owner is the nearest field around the type, and inside the steps into arrays and maps from there.
	owner  *field
	inside []string
}

func (d *Document) follow(path table.Path) (reached, error) {
	at := reached{node: &d.root}
	for _, name := range path {
		if at.node.Type != "struct" {
			parts := at.node.parts()
			i := slices.IndexFunc(parts, func(p part) bool { return strings.EqualFold(p.name, name) })
			if i < 0 {
				return at, at.node.notStruct(at.Path)
			}
			step := parts[i].name
			at.node, at.Path, at.inside, at.InMapKey = parts[i].node, child(at.Path, step), append(at.inside, step), at.InMapKey || step == "key"
			continue
		}
		i := at.node.index(name)
		if i < 0 {
			return at, at.node.notFound(ColumnNotFound, at.Path, name)
		}
		found := &at.node.Fields[i]
		at = reached{Place: at.field(found.Name), node: &found.Type, owner: found}
		// Spark goes by this second spelling of the whole type, which would go stale.
		if at.node.Type != "string" && found.get(charVarcharKey).Exists() {
			return at, fault.New("DELTA_UNSUPPORTED_DATA_TYPES", "%s has CHAR or VARCHAR inside it, so lakesql cannot change its fields", at.Path).
				WithNext("make this change in Spark")
		}
	}
	return at, nil
}

// findStruct follows a path to a struct whose fields may be changed.
func (d *Document) findStruct(path table.Path) (*node, Place, error) {
	at, err := d.follow(path)
	if err == nil && at.node.Type != "struct" {
		err = at.node.notStruct(at.Path)
	}
	return at.node, at.Place, err
}

func (p Place) field(name string) Place {
	return Place{Path: child(p.Path, name), Fields: child(p.Fields, name), InMapKey: p.InMapKey}
}

func (d *Document) findField(path table.Path) (parent *node, index int, place Place, err error) {
	last := len(path) - 1
	if parent, place, err = d.findStruct(path[:last]); err != nil {
		return nil, 0, place, err
	}
	if index = parent.index(path[last]); index < 0 {
		return nil, 0, place, parent.notFound(ColumnNotFound, place.Path, path[last])
	}
	return parent, index, place.field(parent.Fields[index].Name), nil
}

// Locate finds a column or struct field in any letter case.
func (d *Document) Locate(path table.Path) (Place, error) {
	_, _, place, err := d.findField(path)
	return place, err
}

// Numbering hands out the ids of column mapping.
type Numbering struct {
	// Last is the highest id that the table has ever used.
	Last int64
}

// assign gives new fields ids and physical names that no file can hold.
func (n *Numbering) assign(added *Document) error {
	for _, field := range added.fields() {
		n.Last++
		field.set(idKey, strconv.AppendInt(nil, n.Last, 10))
		field.setText(physicalNameKey, "col-"+uuid.NewString())
	}
	if n.Last > math.MaxInt32 {
		return fault.New("DELTA_COLUMN_MAPPING_MAX_COLUMN_ID_NOT_SET_CORRECTLY", "the table has used up its column ids").
			WithNext("copy the rows into a new table with CREATE TABLE … AS SELECT")
	}
	return nil
}

// HighestID returns the highest id of column mapping in the schema.
func (d *Document) HighestID() int64 {
	var highest int64
	for _, field := range d.fields() {
		highest = max(highest, field.get(idKey).Int())
		for _, id := range field.get(nestedIDsKey).Map() {
			highest = max(highest, id.Int())
		}
	}
	return highest
}

// Add inserts a field. It returns its place, and its JSON under its whole path
// as the history shows it. numbering is nil without column mapping.
func (d *Document) Add(column table.NewColumn, numbering *Numbering) (Place, json.RawMessage, error) {
	parent, place, err := d.findStruct(column.Parent)
	if err != nil {
		return place, nil, err
	}
	if i := parent.index(column.Field.Name); i >= 0 {
		return place, nil, table.ColumnTaken(child(place.Path, parent.Fields[i].Name))
	}
	position := len(parent.Fields)
	if column.First {
		position = 0
	} else if column.After != "" {
		if position = parent.index(column.After) + 1; position == 0 {
			return place, nil, parent.notFound("FIELD_NOT_FOUND", place.Path, column.After)
		}
	}
	root, err := fromStruct(place.Path, table.Schema{column.Field})
	if err != nil {
		return place, nil, err
	}
	added, shown := &Document{root: *root}, root.Fields[0]
	place = place.field(shown.Name)
	shown.Name = place.Path.String()
	described, err := json.Marshal(shown)
	switch {
	case err != nil:
	case numbering == nil:
		err = added.CheckUnmappedNames()
	default:
		err = numbering.assign(added)
	}
	if err != nil {
		return place, nil, err
	}
	parent.Fields = slices.Insert(parent.Fields, position, added.root.Fields[0])
	return place, described, nil
}

// Rename changes a field's logical name.
func (d *Document) Rename(path table.Path, name string) error {
	parent, index, place, err := d.findField(path)
	if err != nil {
		return err
	}
	if other := parent.index(name); other >= 0 && (other != index || parent.Fields[index].Name == name) {
		return table.ColumnTaken(child(place.Path[:len(path)-1], parent.Fields[other].Name))
	}
	parent.Fields[index].Name = name
	return checkName(name)
}

// Drop removes a field, unless it is the last of its struct.
func (d *Document) Drop(path table.Path) error {
	parent, index, place, err := d.findField(path)
	if err != nil {
		return err
	}
	if len(parent.Fields) == 1 {
		return table.LastColumn(place.Path)
	}
	parent.Fields = slices.Delete(parent.Fields, index, index+1)
	return nil
}
