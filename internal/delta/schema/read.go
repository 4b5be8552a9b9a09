package schema

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// primitiveNames spells the kinds that have no parameters.
var primitiveNames = map[table.Kind]string{
	table.Void: "void", table.Boolean: "boolean", table.Byte: "byte", table.Short: "short", table.Integer: "integer",
	table.Long: "long", table.Float: "float", table.Double: "double", table.String: "string", table.Binary: "binary",
	table.Date: "date", table.Timestamp: "timestamp", table.TimestampNTZ: "timestamp_ntz", table.Variant: "variant",
}

var (
	decimalPattern   = regexp.MustCompile(`^decimal\(\s*(\d{1,2})\s*,\s*(\d{1,2})\s*\)$`)
	charPattern      = regexp.MustCompile(`^(var)?char\(\s*(\d{1,9})\s*\)$`)
	yearMonthPattern = regexp.MustCompile(`^interval (year|month|year to month)$`)
	dayTimePattern   = regexp.MustCompile(`^interval (day|hour|minute|second)( to (hour|minute|second))?$`)
)

// Columns returns the schema in the table model. With mapped, fields carry the
// physical names and ids of column mapping, which each must then have.
func (d *Document) Columns(mapped bool) (table.Schema, error) {
	root, err := d.root.toType(nil, mapped)
	if err != nil {
		return nil, err
	}
	return root.Fields, d.checkTypeChanges()
}

func (n *node) toType(path table.Path, mapped bool) (table.Type, error) {
	switch {
	case n == nil:
		return table.Type{}, invalid(fmt.Errorf("the type of %s lacks a part", path))
	case n.Type == "udt":
		return n.SQLType.toType(path, false)
	case n.Type == "struct":
		return n.toStruct(path, mapped)
	case n.Type == "array":
		element, err := n.ElementType.toType(path, mapped)
		array := table.ArrayOf(element)
		array.Fields[0].Nullable = orTrue(n.ContainsNull)
		return array, err
	case n.Type == "map":
		key, keyErr := n.KeyType.toType(path, mapped)
		value, valueErr := n.ValueType.toType(path, mapped)
		entries := table.MapOf(key, value)
		entries.Fields[1].Nullable = orTrue(n.ValueContainsNull)
		return entries, cmp.Or(keyErr, valueErr)
	}
	primitive, ok := parsePrimitive(n.Type)
	if !ok {
		return table.Type{}, fault.New("DELTA_UNSUPPORTED_DATA_TYPES", "column %s has the type %q, which lakesql does not know", path, n.Type).
			WithNext("use an engine that supports the type")
	}
	return primitive, nil
}

func orTrue(flag *bool) bool { return flag == nil || *flag }

func (n *node) toStruct(parent table.Path, mapped bool) (table.Type, error) {
	columns, stored, ids := make(table.Schema, len(n.Fields)), map[string]bool{}, map[int32]bool{}
	for i := range n.Fields {
		column, err := n.Fields[i].toField(child(parent, n.Fields[i].Name), mapped)
		if err != nil {
			return table.Type{}, err
		}
		if stored[column.NameInFiles()] || mapped && ids[column.ID] {
			return table.Type{}, invalid(fmt.Errorf("%s is stored under the same name or id as another column", child(parent, column.Name)))
		}
		columns[i], stored[column.NameInFiles()], ids[column.ID] = column, true, true
	}
	return table.StructOf(columns...), nil
}

func (f *field) toField(path table.Path, mapped bool) (table.Field, error) {
	fieldType, err := f.Type.toType(path, mapped)
	if err != nil {
		return table.Field{}, err
	}
	column := table.Field{Name: f.Name, Type: fieldType, Nullable: orTrue(f.Nullable), Comment: f.get(commentKey).Str}
	readLength(&column, cmp.Or(f.get(charVarcharKey).Str, f.Type.Type))
	if mapped {
		id, name := f.get(idKey), f.get(physicalNameKey).Str
		if !id.Exists() || id.Int() < 0 || id.Int() > math.MaxInt32 || name == "" {
			return table.Field{}, invalid(errors.New("column mapping is on, but " + path.String() + " has no physical name or id"))
		}
		column.ID, column.StoredName = int32(id.Int()), name
		return column, f.readNestedIDs(column)
	}
	return column, nil
}

func parsePrimitive(name string) (table.Type, bool) {
	for kind, known := range primitiveNames {
		if name == known {
			return table.Of(kind), true
		}
	}
	if match := decimalPattern.FindStringSubmatch(name); match != nil {
		precision, scale := digits(match[1]), digits(match[2])
		return table.DecimalOf(precision, scale), precision >= 1 && precision <= table.MaxPrecision && scale <= precision
	}
	switch {
	case name == "null":
		return table.Of(table.Void), true
	case name == "decimal":
		return table.DecimalOf(10, 0), true
	case charPattern.MatchString(name):
		return table.Of(table.String), true
	case yearMonthPattern.MatchString(name):
		return table.Of(table.YearMonthInterval), true
	default:
		return table.Of(table.DayTimeInterval), dayTimePattern.MatchString(name)
	}
}

// digits reads a number that a pattern has kept short.
func digits(text string) int32 {
	n, _ := strconv.ParseInt(text, 10, 32)
	return int32(n)
}
