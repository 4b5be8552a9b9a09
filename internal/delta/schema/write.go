package schema

import (
	"cmp"
	"encoding/json"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/google/uuid"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// InvalidName is the class of the error for a name that a column cannot have.
const InvalidName = "DELTA_INVALID_CHARACTERS_IN_COLUMN_NAMES"

// unmappedForbidden is what Spark refuses in a name that Parquet files store.
const unmappedForbidden = " ,;{}()\n\t="

// New returns the document of a new table's columns, or says why Delta cannot
// have them. How the columns were stored elsewhere is not carried over.
func New(columns table.Schema) (*Document, error) {
	if len(columns) == 0 {
		return nil, fault.New("DELTA_EMPTY_DATA", "a table needs at least one column").WithNext("list the columns, or add AS SELECT")
	}
	root, err := fromType(nil, table.StructOf(columns...))
	if err != nil {
		return nil, err
	}
	return &Document{root: *root}, nil
}

func fromType(path table.Path, fieldType table.Type) (*node, error) {
	parts := fieldType.Fields
	switch fieldType.Kind {
	case table.Void, table.YearMonthInterval, table.DayTimeInterval:
		return nil, unsupportedType(path, fieldType)
	case table.Decimal:
		if _, ok := parsePrimitive(fieldType.String()); !ok {
			return nil, unsupportedType(path, fieldType)
		}
		return &node{Type: fieldType.String()}, nil
	case table.Struct:
		return fromStruct(path, parts)
	case table.Array:
		element, err := fromType(path, parts[0].Type)
		return &node{Type: "array", ElementType: element, ContainsNull: new(parts[0].Nullable)}, err
	case table.Map:
		key, keyErr := fromType(path, parts[0].Type)
		value, valueErr := fromType(path, parts[1].Type)
		return &node{Type: "map", KeyType: key, ValueType: value, ValueContainsNull: new(parts[1].Nullable)}, cmp.Or(keyErr, valueErr)
	default:
		return &node{Type: primitiveNames[fieldType.Kind]}, nil
	}
}

func unsupportedType(path table.Path, fieldType table.Type) error {
	return fault.New("DELTA_UNSUPPORTED_DATA_TYPES", "column %s has the type %s, which not every Delta engine can read", path, fieldType).
		WithNext("give it another type, with CAST if it comes from a query")
}

func fromStruct(parent table.Path, columns table.Schema) (*node, error) {
	if len(columns) == 0 {
		return nil, unsupportedType(parent, table.StructOf())
	}
	fields := make([]field, len(columns))
	for i, column := range columns {
		path := child(parent, column.Name)
		if err := checkName(column.Name); err != nil {
			return nil, err
		}
		if columns.Index(column.Name) != i {
			return nil, fault.New("DELTA_DUPLICATE_COLUMNS_FOUND", "there are two columns named %s, ignoring case", path).WithNext("rename one of them")
		}
		fieldType, err := fromType(path, column.Type)
		if err != nil {
			return nil, err
		}
		fields[i] = field{Name: column.Name, Type: *fieldType, Nullable: new(column.Nullable), Metadata: map[string]json.RawMessage{}}
		if column.Comment != "" {
			fields[i].setText(commentKey, column.Comment)
		}
		fields[i].recordLengths(column)
	}
	return &node{Type: "struct", Fields: fields}, nil
}

func checkName(name string) error {
	if name == "" || !utf8.ValidString(name) {
		return fault.New(InvalidName, "%q cannot name a column", name).WithNext("choose another name")
	}
	return nil
}

// CheckUnmappedNames refuses names that need column mapping.
func (d *Document) CheckUnmappedNames() error {
	for path, field := range d.fields() {
		if strings.ContainsAny(field.Name, unmappedForbidden) {
			return fault.New(InvalidName, "the name of column %s has one of the characters %q", path, unmappedForbidden).
				WithNext("rename it (AS name, in a query), or add TBLPROPERTIES ('delta.columnMapping.mode' = 'name')")
		}
	}
	return nil
}

// MapColumns gives every field an id above last and a physical name, and returns
// the highest id. If files exist, the physical names are those that they store.
func (d *Document) MapColumns(last int64, filesExist bool) int64 {
	id := last
	for _, field := range d.fields() {
		id++
		name := field.Name
		if !filesExist {
			name = "col-" + uuid.NewString()
		}
		field.set(idKey, strconv.AppendInt(nil, id, 10))
		field.setText(physicalNameKey, name)
	}
	return id
}

// HasPhysicalNames reports whether any field has been given a physical name.
func (d *Document) HasPhysicalNames() bool {
	_, ok := d.findKey(physicalNameKey)
	return ok
}
