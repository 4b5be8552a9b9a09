// Package schema converts between a Delta table's schemaString and the table
// model. A Document keeps every field's metadata, known or not, so that changing
// a schema loses nothing that another engine recorded.
package schema

import (
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// Keys of field metadata.
const (
	commentKey      = "comment"
	charVarcharKey  = "__CHAR_VARCHAR_TYPE_STRING"
	idKey           = "delta.columnMapping.id"
	physicalNameKey = "delta.columnMapping.physicalName"
	typeChangesKey  = "delta.typeChanges"
)

// Document is a schema as the log spells it.
type Document struct{ root node }

// node is a type: a primitive's name, or struct, array or map with its parts.
type node struct {
	Type              string  `json:"type"`
	Fields            []field `json:"fields,omitzero"`
	ElementType       *node   `json:"elementType,omitzero"`
	ContainsNull      *bool   `json:"containsNull,omitzero"`
	KeyType           *node   `json:"keyType,omitzero"`
	ValueType         *node   `json:"valueType,omitzero"`
	ValueContainsNull *bool   `json:"valueContainsNull,omitzero"`
	// SQLType is how the user-defined types of old Spark versions are stored.
	SQLType *node `json:"sqlType,omitzero"`
	// verbatim holds a user-defined type's JSON, whose other keys are Spark's.
	verbatim json.RawMessage
}

// nodeObject is node without its JSON methods.
type nodeObject node

type field struct {
	Name     string                     `json:"name"`
	Type     node                       `json:"type"`
	Nullable *bool                      `json:"nullable,omitzero"`
	Metadata map[string]json.RawMessage `json:"metadata"`
}

func (n *node) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, &n.Type)
	}
	err := json.Unmarshal(data, (*nodeObject)(n))
	if n.SQLType != nil {
		n.verbatim = append(n.verbatim, data...)
	}
	return err
}

func (n node) MarshalJSON() ([]byte, error) {
	switch {
	case n.verbatim != nil:
		return n.verbatim, nil
	case n.Type == "struct" || n.Type == "array" || n.Type == "map":
		return json.Marshal(nodeObject(n))
	default:
		return json.Marshal(n.Type)
	}
}

// Parse reads a schemaString.
func Parse(text string) (*Document, error) {
	var document Document
	if err := json.Unmarshal([]byte(text), &document.root); err != nil {
		return nil, invalid(err)
	}
	if document.root.Type != "struct" {
		return nil, invalid(errors.New("it is not a struct"))
	}
	return &document, nil
}

func invalid(cause error) error {
	return fault.New("DELTA_INVALID_SCHEMA", "the table's schema cannot be read").WithCause(cause).
		WithNext("read an earlier version, or repair the schema with the engine that wrote it")
}

// Encode returns the schemaString.
func (d *Document) Encode() (string, error) {
	text, err := json.Marshal(d.root)
	if err != nil {
		return "", fmt.Errorf("encode the schema: %w", err)
	}
	return string(text), nil
}

// findKey returns the first field, at any depth, whose metadata has a key.
func (d *Document) findKey(key string) (table.Path, bool) {
	for path, field := range d.fields() {
		if _, ok := field.Metadata[key]; ok {
			return path, true
		}
	}
	return nil, false
}

// fields yields every struct field, parents first.
func (d *Document) fields() iter.Seq2[table.Path, *field] {
	return func(yield func(table.Path, *field) bool) { d.root.walk(nil, yield) }
}

func (n *node) walk(parent table.Path, yield func(table.Path, *field) bool) bool {
	if n == nil {
		return true
	}
	for i := range n.Fields {
		field := &n.Fields[i]
		path := child(parent, field.Name)
		if !yield(path, field) || !field.Type.walk(path, yield) {
			return false
		}
	}
	return n.ElementType.walk(parent, yield) && n.KeyType.walk(parent, yield) && n.ValueType.walk(parent, yield)
}

func child(parent table.Path, name string) table.Path {
	return append(slices.Clip(parent), name)
}

func (f *field) get(key string) gjson.Result { return gjson.ParseBytes(f.Metadata[key]) }

func (f *field) set(key string, value json.RawMessage) {
	if f.Metadata == nil {
		f.Metadata = map[string]json.RawMessage{}
	}
	f.Metadata[key] = value
}

func (f *field) setText(key, text string) { f.set(key, gjson.AppendJSONString(nil, text)) }
