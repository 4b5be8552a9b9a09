package iceberg

import (
	"fmt"
	"slices"
	"strings"

	"github.com/apache/iceberg-go"
	icetable "github.com/apache/iceberg-go/table"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

const (
	columnNotFound = "UNRESOLVED_COLUMN.WITH_SUGGESTION"
	// rootID stands for the schema itself, as the parent of a column.
	rootID = -1
)

// columnEditor changes a copy of a table's schema. No file changes, since readers go by field id.
type columnEditor struct {
	base     *table.Snapshot
	metadata icetable.Metadata
	root     *iceberg.StructType
	lastID   int
	// added is by the id of the parent, and renamed by the field's own.
	added   map[int][]iceberg.NestedField
	renamed map[int]iceberg.NestedField

	steps   []string
	notices []fault.Notice
}

// holder is a struct of the editor's schema.
type holder struct {
	*iceberg.StructType
	id       int
	path     table.Path
	inMapKey bool
}

func editColumns(base *table.Snapshot, change table.ColumnChange) (*columnEditor, error) {
	metadata := sourceOf(base).loaded.Metadata()
	e := &columnEditor{
		base: base, metadata: metadata, root: &iceberg.StructType{FieldList: slices.Clone(metadata.CurrentSchema().Fields())},
		lastID: metadata.LastColumnID(), added: map[int][]iceberg.NestedField{}, renamed: map[int]iceberg.NestedField{},
	}
	for _, column := range change.Add {
		if err := e.add(column); err != nil {
			return nil, err
		}
	}
	for _, alteration := range change.Alter {
		if err := e.alter(alteration); err != nil {
			return nil, err
		}
	}
	for _, path := range change.Drop {
		if err := e.drop(path); err != nil && (!change.IfExists || fault.ClassOf(err) != columnNotFound) {
			return nil, err
		}
	}
	if change.Rename != nil {
		return e, e.rename(change.Rename.Column, change.Rename.To)
	}
	return e, nil
}

// follow returns the place of the type at a path, copying each type on the way so that it may be changed.
func (e *columnEditor) follow(path table.Path) (*iceberg.Type, holder, error) {
	at := new(iceberg.Type(e.root))
	found := holder{id: rootID}
	for _, name := range path {
		var next *iceberg.Type
		step := strings.ToLower(name)
		switch nested := (*at).(type) {
		case *iceberg.StructType:
			found.StructType = nested
			index, err := found.find(name)
			if err != nil {
				return nil, found, err
			}
			field := &nested.FieldList[index]
			next, found.id, step = &field.Type, field.ID, field.Name
		case *iceberg.ListType:
			if step == "element" {
				next, found.id = &nested.Element, nested.ElementID
			}
		case *iceberg.MapType:
			switch step {
			case "key":
				next, found.id, found.inMapKey = &nested.KeyType, nested.KeyID, true
			case "value":
				next, found.id = &nested.ValueType, nested.ValueID
			}
		}
		if next == nil {
			return nil, found, errNotStruct(found.path)
		}
		*next = shallowCopy(*next)
		at, found.path = next, append(found.path, step)
	}
	return at, found, nil
}

// enter follows a path to a struct whose fields may be changed.
func (e *columnEditor) enter(path table.Path) (holder, error) {
	at, found, err := e.follow(path)
	if err != nil {
		return found, err
	}
	var isStruct bool
	if found.StructType, isStruct = (*at).(*iceberg.StructType); !isStruct {
		return found, errNotStruct(found.path)
	}
	if found.inMapKey {
		return found, errMapKey(found.path)
	}
	return found, nil
}

func errMapKey(path table.Path) error {
	return fault.New(unsupportedFeature, "%s is part of a map's key, whose fields cannot change", path).WithNext("add another column in the map's place")
}

func shallowCopy(original iceberg.Type) iceberg.Type {
	switch nested := original.(type) {
	case *iceberg.StructType:
		return &iceberg.StructType{FieldList: slices.Clone(nested.FieldList)}
	case *iceberg.ListType:
		return new(*nested)
	case *iceberg.MapType:
		return new(*nested)
	default:
		return original
	}
}

func errNotStruct(path table.Path) error {
	return fault.New("INVALID_FIELD_NAME", "%s is not a struct, so it has no fields to change", path).
		WithNext("enter an array by .element and a map by .value; DESCRIBE TABLE shows the types")
}

func (h holder) child(name string) table.Path { return append(slices.Clip(h.path), name) }

func (h holder) index(name string) int {
	return slices.IndexFunc(h.FieldList, func(field iceberg.NestedField) bool { return strings.EqualFold(field.Name, name) })
}

func (h holder) find(name string) (int, error) {
	if index := h.index(name); index >= 0 {
		return index, nil
	}
	var names []string
	for _, field := range h.FieldList {
		names = append(names, field.Name)
	}
	return 0, fault.New(columnNotFound, "there is no column %s", h.child(name)).WithNext("choose one of %s", strings.Join(names, ", ")).Suggest(name, names)
}

func (e *columnEditor) locate(path table.Path) (parent holder, index int, err error) {
	if parent, err = e.enter(path[:len(path)-1]); err == nil {
		index, err = parent.find(path[len(path)-1])
	}
	return parent, index, err
}

// checkNameFree lets the field at index own keep its name in another letter case.
func (e *columnEditor) checkNameFree(parent holder, name string, own int) error {
	if other := parent.index(name); other >= 0 && (other != own || parent.FieldList[own].Name == name) {
		return table.ColumnTaken(parent.child(parent.FieldList[other].Name))
	}
	for _, field := range e.base.Spec.Fields {
		if parent.id == rootID && field.Name == name && field.Transform != table.IdentityTransform {
			return fault.New("FIELD_ALREADY_EXISTS", "%s is the name of the partition value of %s", table.QuoteName(name), field.Title).WithNext("choose another name")
		}
	}
	return nil
}

func (e *columnEditor) add(column table.NewColumn) error {
	parent, err := e.enter(column.Parent)
	if err != nil {
		return err
	}
	if err := e.checkNameFree(parent, column.Field.Name, -1); err != nil {
		return err
	}
	path, position := parent.child(column.Field.Name), len(parent.FieldList)
	switch {
	case !column.Field.Nullable:
		return fault.New(unsupportedFeature, "%s cannot be NOT NULL, since the rows that exist have no value for it", path).WithNext("leave NOT NULL out")
	case column.First:
		position = 0
	case column.After != "":
		if position, err = parent.find(column.After); err != nil {
			return err
		}
		position++
	}
	notices, err := checkNewColumns(parent.path, table.StructOf(column.Field), e.metadata.Version())
	if err != nil {
		return err
	}
	fields, err := newFields(table.Schema{column.Field}, e.lastID)
	if err != nil {
		return err
	}
	e.lastID, e.added[parent.id] = iceberg.NewSchema(0, fields...).HighestFieldID(), append(e.added[parent.id], fields...)
	parent.FieldList = slices.Insert(parent.FieldList, position, fields...)
	e.steps, e.notices = append(e.steps, fmt.Sprintf("add column %s %s", path, column.Field.Type)), append(e.notices, notices...)
	return nil
}

func (e *columnEditor) rename(path table.Path, name string) error {
	parent, index, err := e.locate(path)
	if err != nil {
		return err
	}
	if err := e.checkNameFree(parent, name, index); err != nil {
		return err
	}
	field := &parent.FieldList[index]
	e.steps = append(e.steps, fmt.Sprintf("rename column %s to %s", parent.child(field.Name), table.QuoteName(name)))
	field.Name = name
	e.renamed[field.ID] = *field
	return nil
}

func (e *columnEditor) drop(path table.Path) error {
	parent, index, err := e.locate(path)
	if err != nil {
		return err
	}
	field := parent.FieldList[index]
	if path = parent.child(field.Name); len(parent.FieldList) == 1 {
		return table.LastColumn(path)
	}
	dropped := iceberg.NewSchema(0, field)
	use, next := e.useOf(func(id int) bool {
		_, inside := dropped.FindFieldByID(id)
		return inside
	})
	if use != "" {
		return fault.New("ICEBERG_COLUMN_IN_USE", "%s cannot be dropped, since %s", path, use).WithNext("%s", next)
	}
	parent.FieldList = slices.Delete(parent.FieldList, index, index+1)
	e.steps = append(e.steps, "drop column "+path.String())
	e.notices = append(e.notices, fault.Noticef("the values of %s stay in the data files until REORG TABLE … APPLY (PURGE) and then VACUUM", path))
	return nil
}

// useOf says what still needs one of some fields, and how to end that.
func (e *columnEditor) useOf(isAmong func(id int) bool) (use, next string) {
	const elsewhere = "first change that in Spark"
	s := sourceOf(e.base)
	specs := map[int32]bool{e.base.Spec.ID: true}
	for _, manifest := range s.manifests {
		specs[manifest.PartitionSpecID()] = true
	}
	for _, spec := range e.metadata.PartitionSpecs() {
		for _, field := range spec.Fields() {
			if _, void := field.Transform.(iceberg.VoidTransform); !void && specs[int32(spec.ID())] && isAmong(field.SourceID()) {
				return "the table, or some of its files, are partitioned by it", "copy the other columns with CREATE OR REPLACE TABLE … AS SELECT"
			}
		}
	}
	for _, field := range e.metadata.SortOrder().Fields() {
		if isAmong(field.SourceID()) {
			return "the table's sort order uses it", elsewhere
		}
	}
	if slices.ContainsFunc(e.metadata.CurrentSchema().IdentifierFieldIDs, isAmong) {
		return "it is one of the table's identifier fields", elsewhere
	}
	for _, deletes := range s.deletes {
		if slices.ContainsFunc(deletes.DataFile().EqualityFieldIDs(), isAmong) {
			return "equality deletes refer to it", "first apply them with REORG TABLE … APPLY (PURGE)"
		}
	}
	return "", ""
}

func (e *columnEditor) updates() ([]icetable.Update, error) {
	if len(e.steps) == 0 {
		return nil, nil
	}
	schema := iceberg.NewSchemaWithIdentifiers(nextSchemaID(e.metadata), e.metadata.CurrentSchema().IdentifierFieldIDs, e.root.FieldList...)
	properties := followColumns(e.metadata, schema)
	if err := e.extendMapping(properties.set); err != nil {
		return nil, err
	}
	return append([]icetable.Update{icetable.NewAddSchemaUpdate(schema), icetable.NewSetCurrentSchemaUpdate(-1)}, properties.updates(e.metadata)...), nil
}
