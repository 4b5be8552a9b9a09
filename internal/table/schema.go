package table

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Field is a column, or a part of a nested type.
type Field struct {
	Name     string
	Type     Type
	Nullable bool
	Comment  string
	// StoredName is the field's name in data files, where that differs from Name.
	StoredName string
	// ID is the field's Parquet field id, or 0 if it has none.
	ID int32
	// MaxLength is the n of CHAR(n) or VARCHAR(n), or 0. Padded marks CHAR.
	MaxLength int32
	Padded    bool
	// Form is set where files store the field as a type that SQL lacks.
	Form Form
	// MappedNames are what files without field ids may call the field.
	MappedNames []string
	// Initial is the field's value in files that were written before it was added.
	Initial Value
	Meaning Meaning
}

// Column returns a nullable field.
func Column(name string, columnType Type) Field {
	return Field{Name: name, Type: columnType, Nullable: true}
}

// NameInFiles returns the name under which data files store the field.
func (f Field) NameInFiles() string {
	if f.StoredName != "" {
		return f.StoredName
	}
	return f.Name
}

// LimitsLength reports whether the field is, or holds, a CHAR or VARCHAR.
func (f Field) LimitsLength() bool {
	return f.MaxLength > 0 || slices.ContainsFunc(f.Type.Fields, Field.LimitsLength)
}

// TypeName spells the field's type, with the length of a CHAR or VARCHAR.
func (f Field) TypeName() string {
	switch {
	case f.Padded:
		return fmt.Sprintf("char(%d)", f.MaxLength)
	case f.MaxLength > 0:
		return fmt.Sprintf("varchar(%d)", f.MaxLength)
	default:
		return f.Type.String()
	}
}

// Unpadded returns a value of the field without a CHAR's padding, which some
// writers store and others do not.
func (f Field) Unpadded(value Value) Value {
	if !f.Padded || value.IsNull() {
		return value
	}
	return StringValue(strings.TrimRight(value.Str(), " "))
}

// Schema is an ordered list of fields.
type Schema []Field

// Index returns the position of the field with that name in any letter case, or -1.
func (s Schema) Index(name string) int {
	return slices.IndexFunc(s, func(f Field) bool { return strings.EqualFold(f.Name, name) })
}

// Names returns the fields' names.
func (s Schema) Names() []string {
	names := make([]string, len(s))
	for i, field := range s {
		names[i] = field.Name
	}
	return names
}

// Leaves lists, in order, the columns and struct fields that are not structs.
func (s Schema) Leaves() []Path { return s.leavesUnder(nil) }

func (s Schema) leavesUnder(parent Path) []Path {
	var paths []Path
	for _, field := range s {
		if path := append(slices.Clip(parent), field.Name); field.Type.Kind == Struct {
			paths = append(paths, field.Type.Fields.leavesUnder(path)...)
		} else {
			paths = append(paths, path)
		}
	}
	return paths
}

// Find follows a path through structs in any letter case. It returns the field
// and the path as the schema spells it.
func (s Schema) Find(path Path) (Field, Path, bool) {
	field, spelled := Field{Type: StructOf(s...)}, make(Path, len(path))
	for depth, name := range path {
		index := field.Type.Fields.Index(name)
		if field.Type.Kind != Struct || index < 0 {
			return Field{}, nil, false
		}
		field = field.Type.Fields[index]
		spelled[depth] = field.Name
	}
	return field, spelled, len(path) > 0
}

// Path names a column or a field inside structs, by logical names.
type Path []string

// String joins the names with dots, quoting those that need it.
func (p Path) String() string {
	quoted := make([]string, len(p))
	for i, name := range p {
		quoted[i] = QuoteName(name)
	}
	return strings.Join(quoted, ".")
}

var plainName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`)

// QuoteName puts backticks around a name unless SQL takes it bare.
func QuoteName(name string) string {
	if plainName.MatchString(name) {
		return name
	}
	return "`" + strings.ReplaceAll(name, "`", "``") + "`"
}
