package grammar

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

// typeKinds has every word that starts a type, Spark's synonyms included.
var typeKinds = map[string]table.Kind{
	"VOID": table.Void, "BOOLEAN": table.Boolean, "TINYINT": table.Byte, "BYTE": table.Byte,
	"SMALLINT": table.Short, "SHORT": table.Short, "INT": table.Integer, "INTEGER": table.Integer,
	"BIGINT": table.Long, "LONG": table.Long, "FLOAT": table.Float, "REAL": table.Float, "DOUBLE": table.Double,
	"DECIMAL": table.Decimal, "DEC": table.Decimal, "NUMERIC": table.Decimal,
	"STRING": table.String, "CHAR": table.String, "CHARACTER": table.String, "VARCHAR": table.String,
	"BINARY": table.Binary, "DATE": table.Date, "TIMESTAMP": table.Timestamp, "TIMESTAMP_LTZ": table.Timestamp,
	"TIMESTAMP_NTZ": table.TimestampNTZ, "INTERVAL": table.DayTimeInterval,
	"STRUCT": table.Struct, "ARRAY": table.Array, "MAP": table.Map, "VARIANT": table.Variant,
}

// otherDialects gives our word for types that people bring from other databases.
var otherDialects = map[string]string{
	"TEXT": "STRING", "NVARCHAR": "STRING", "UUID": "STRING", "BOOL": "BOOLEAN", "DATETIME": "TIMESTAMP",
	"TIMESTAMPTZ": "TIMESTAMP", "BLOB": "BINARY", "NUMBER": "DECIMAL", "INT64": "BIGINT", "FLOAT64": "DOUBLE",
}

// columnType is a type with any NOT NULL and COMMENT, as a field without a name.
type columnType struct{ field table.Field }

func (t *columnType) Parse(tokens *lexer.PeekingLexer) (err error) {
	if !isName(tokens.Peek()) {
		return participle.NextMatch
	}
	t.field, err = newExpressionParser(cursor{tokens}).fieldType()
	return err
}

func (p *expressionParser) fieldType() (table.Field, error) {
	field, err := p.dataType()
	if err == nil {
		err = p.fieldOptions(&field, clauseSet{})
	}
	return field, err
}

// fieldOptions reads any NOT NULL and COMMENT.
func (p *expressionParser) fieldOptions(field *table.Field, seen clauseSet) (err error) {
	for err == nil {
		switch at := p.Peek().Pos; {
		case p.accept("NOT"):
			field.Nullable = false
			if err = p.expect("NULL"); err == nil {
				err = seen.add("NOT NULL", at)
			}
		case p.accept("COMMENT"):
			if field.Comment, err = p.text(); err == nil {
				err = seen.add("COMMENT", at)
			}
		default:
			return nil
		}
	}
	return err
}

// dataType returns a nullable field without a name, since a field holds the length of a CHAR.
func (p *expressionParser) dataType() (table.Field, error) {
	defer p.ascend()
	if err := p.descend(); err != nil {
		return table.Field{}, err
	}
	at := position(p.Peek().Pos)
	name, err := p.name()
	if err != nil {
		return table.Field{}, err
	}
	name = strings.ToUpper(name)
	kind, ok := typeKinds[name]
	if !ok {
		return table.Field{}, unknownType(at, name)
	}
	field := table.Column("", table.Of(kind))
	switch {
	case kind == table.Decimal:
		field.Type, err = p.decimalType(at)
	case kind == table.String && name != "STRING":
		field.Padded = name != "VARCHAR"
		field.MaxLength, err = p.stringLength(at, name)
	case name == "TIMESTAMP" && p.accept("WITHOUT"):
		field.Type, err = table.Of(table.TimestampNTZ), p.expect("TIME", "ZONE")
	case name == "INTERVAL":
		field.Type, err = p.intervalType(at)
	case kind == table.Struct:
		field.Type.Fields, err = p.structFields()
	case kind == table.Array:
		field.Type.Fields, err = p.typeArguments(table.ArrayOf(table.Type{}).Fields)
	case kind == table.Map:
		field.Type.Fields, err = p.typeArguments(table.MapOf(table.Type{}, table.Type{}).Fields)
	}
	return field, err
}

func unknownType(at fault.Position, name string) error {
	unknown := usage("UNSUPPORTED_DATATYPE", at, "lakesql has no type %.40q", name)
	if ours, ok := otherDialects[name]; ok {
		return unknown.WithNext("did you mean %s?", ours)
	}
	return unknown.WithNext("the common types are STRING, INT, BIGINT, DOUBLE, DECIMAL(p,s), BOOLEAN, DATE and TIMESTAMP").
		Suggest(name, slices.Sorted(maps.Keys(typeKinds)))
}

func (p *expressionParser) size() (int32, error) {
	size, err := strconv.ParseInt(p.Peek().Value, 10, 32)
	if err != nil {
		return 0, p.unexpected()
	}
	p.Next()
	return int32(size), nil
}

func (p *expressionParser) decimalType(at fault.Position) (decimal table.Type, err error) {
	decimal = table.DecimalOf(10, 0)
	if !p.accept("(") {
		return decimal, nil
	}
	if decimal.Precision, err = p.size(); err == nil && p.accept(",") {
		decimal.Scale, err = p.size()
	}
	switch {
	case err != nil:
		return decimal, err
	case decimal.Precision > table.MaxPrecision:
		return decimal, usage("DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION", at, "a decimal holds at most %d digits", table.MaxPrecision)
	case decimal.Precision == 0 || decimal.Scale > decimal.Precision:
		return decimal, usage("UNSUPPORTED_DATATYPE", at, "a decimal's precision must be at least 1, and no less than its scale")
	}
	return decimal, p.expect(")")
}

func (p *expressionParser) stringLength(at fault.Position, name string) (int32, error) {
	if !p.accept("(") {
		return 0, usage("DATATYPE_MISSING_SIZE", at, "%s needs a length", name).WithNext("write %s(n), or STRING for any length", name)
	}
	length, err := p.size()
	if err != nil {
		return 0, err
	}
	if length == 0 {
		return 0, usage("UNSUPPORTED_DATATYPE", at, "the length of a %s must be at least 1", name)
	}
	return length, p.expect(")")
}

func (p *expressionParser) intervalType(at fault.Position) (table.Type, error) {
	switch {
	case p.expect("YEAR", "TO", "MONTH") == nil:
		return table.Of(table.YearMonthInterval), nil
	case p.expect("DAY", "TO", "SECOND") == nil:
		return table.Of(table.DayTimeInterval), nil
	}
	return table.Type{}, usage("UNSUPPORTED_DATATYPE", at, "the only interval types are INTERVAL YEAR TO MONTH and INTERVAL DAY TO SECOND")
}

// typeArguments reads <type, …> into the parts of an array or a map.
func (p *expressionParser) typeArguments(parts table.Schema) (table.Schema, error) {
	separator := "<"
	for i, part := range parts {
		if err := p.expect(separator); err != nil {
			return nil, err
		}
		field, err := p.dataType()
		if err != nil {
			return nil, err
		}
		field.Name, field.Nullable = part.Name, part.Nullable
		parts[i], separator = field, ","
	}
	return parts, p.expect(">")
}

func (p *expressionParser) structFields() (table.Schema, error) {
	if p.accept("<>") {
		return nil, nil
	}
	if err := p.expect("<"); err != nil || p.accept(">") {
		return nil, err
	}
	fields, err := commaList(p.cursor, func() (table.Field, error) {
		name, err := p.name()
		if err != nil {
			return table.Field{}, err
		}
		p.accept(":")
		field, err := p.fieldType()
		field.Name = name
		return field, err
	})
	if err != nil {
		return nil, err
	}
	return fields, p.expect(">")
}
