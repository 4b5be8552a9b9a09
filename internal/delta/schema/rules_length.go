package schema

import (
	"regexp"
	"slices"
	"strings"

	"github.com/lakesql/lakesql/internal/table"
)

// Spark keeps the lengths inside a nested type in the metadata of the column,
// as the text of its whole type: array<struct<code:char(2),n:int>>.

// recordLengths notes a field's CHAR and VARCHAR lengths, at any depth.
func (f *field) recordLengths(column table.Field) {
	if column.LimitsLength() {
		f.setText(charVarcharKey, spellLengths(column))
	}
}

func spellLengths(column table.Field) string {
	if column.MaxLength > 0 || !column.LimitsLength() && !column.Type.Contains(table.Struct) {
		return column.TypeName()
	}
	parts := make([]string, len(column.Type.Fields))
	for i, part := range column.Type.Fields {
		if parts[i] = spellLengths(part); column.Type.Kind == table.Struct {
			parts[i] = table.QuoteName(part.Name) + ":" + parts[i]
		}
	}
	return column.Type.Kind.String() + "<" + strings.Join(parts, ",") + ">"
}

// withLengths returns the parts of a nested type with the lengths inside them.
func (n *node) withLengths(parent table.Path, parts table.Schema) (_ table.Schema, err error) {
	if n.SQLType != nil {
		return n.SQLType.withLengths(parent, parts)
	}
	parts = slices.Clone(parts)
	for i, inner := range slices.DeleteFunc([]*node{n.ElementType, n.KeyType, n.ValueType}, func(n *node) bool { return n == nil }) {
		if i >= len(parts) {
			break
		}
		readLength(&parts[i], inner.Type)
		if parts[i].Type.Fields, err = inner.withLengths(parent, parts[i].Type.Fields); err != nil {
			return nil, err
		}
	}
	for i := range min(len(n.Fields), len(parts)) {
		field, path := &n.Fields[i], child(parent, parts[i].Name)
		if parts[i].Type.Fields, err = field.Type.withLengths(path, parts[i].Type.Fields); err != nil {
			return nil, err
		}
		if text := field.get(charVarcharKey).Str; parts[i].Type.Kind.Nested() && strings.Contains(text, "char(") {
			if rest, ok := readLengths(&parts[i], text); !ok || rest != "" {
				return nil, unreadableRule("CHAR or VARCHAR lengths", path)
			}
		}
	}
	return parts, nil
}

func readLength(part *table.Field, typeName string) {
	if match := charPattern.FindStringSubmatch(typeName); match != nil && part.Type.Kind == table.String {
		part.MaxLength, part.Padded = digits(match[2]), match[1] == ""
	}
}

var leafType = regexp.MustCompile(`^[a-z_ ]+(\([0-9, ]+\))?`)

// readLengths takes a field's type off the front of text. The known type guides
// it, since Spark does not always quote the names of struct fields.
func readLengths(part *table.Field, text string) (rest string, ok bool) {
	kind := part.Type.Kind
	if !kind.Nested() || kind == table.Variant {
		name := leafType.FindString(text)
		readLength(part, name)
		return text[len(name):], name != ""
	}
	take := func(prefix string) (found bool) {
		text, found = strings.CutPrefix(text, prefix)
		return found
	}
	ok = take(kind.String() + "<")
	part.Type.Fields = slices.Clone(part.Type.Fields)
	for i, inner := range part.Type.Fields {
		ok = ok && (i == 0 || take(",")) && (kind != table.Struct || take(inner.Name+":") || take(table.QuoteName(inner.Name)+":"))
		if ok {
			text, ok = readLengths(&part.Type.Fields[i], text)
		}
	}
	ok = ok && take(">")
	return text, ok
}
