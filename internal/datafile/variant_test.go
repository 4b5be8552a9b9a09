package datafile

import (
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/parquet/variant"

	"github.com/lakesql/lakesql/internal/table"
)

func TestAVariantIsItsTwoBinaries(t *testing.T) {
	binary := table.Of(table.Binary)
	data := oneCell(t, table.StructOf(table.Column("metadata", binary), table.Column("value", binary)), nest(str("m"), str("v")))
	sameRows(t, opened(t, data).Read(t.Context(), single(table.Of(table.Variant))), [][]table.Value{row(nest(str("v"), str("m")))})
}

func TestShreddedVariantsArePutTogether(t *testing.T) {
	binary, long := table.Of(table.Binary), strings.Repeat("x", 300)
	level := func(typed table.Type) table.Type {
		return table.StructOf(table.Column(residualField, binary), table.Column(typedField, typed))
	}
	stored := level(table.StructOf(
		table.Column("c", level(table.ArrayOf(level(stringType)))), table.Column("a", level(table.DecimalOf(5, 2))),
	))
	stored.Fields = append(stored.Fields, table.Column("metadata", binary))
	metadata, missing := str("\x01\x03\x00\x01\x02\x03cba"), nest(null, null)
	const variantTrue, objectWithB = "\x04", "\x02\x01\x01\x00\x02\x0c\x07"
	for want, cell := range map[string]table.Value{
		`{"a":1.25,"b":7,"c":["s",true,null,"` + long + `"]}`: nest(str(objectWithB), nest(
			nest(null, nest(nest(null, str("s")), nest(str(variantTrue), null), missing, nest(null, str(long)))), nest(null, dec(125)),
		), metadata),
		`{"a":true}`: nest(null, nest(missing, nest(str(variantTrue), null)), metadata),
		`{}`:         nest(null, nest(missing, missing), metadata),
		`true`:       nest(str(variantTrue), null, metadata),
		`null`:       nest(null, null, metadata),
	} {
		data := fileOf(t, table.RowsOf(single(stored), row(cell), row(null)), Compression{})
		rows, err := table.Collect(opened(t, data).Read(t.Context(), single(table.Of(table.Variant))))
		check(t, err)
		parts := rows[0][0].Items()
		value, err := variant.New([]byte(parts[1].Str()), []byte(parts[0].Str()))
		check(t, err)
		if got, _ := value.MarshalJSON(); string(got) != want || !rows[1][0].IsNull() {
			t.Errorf("got %s and %v, want %s and NULL", got, rows[1][0], want)
		}
		if _, ok := openedFile(t, &table.Snapshot{Schema: single(table.Of(table.Variant))}, saved(t, data, logEntry{})).Layout(); ok {
			t.Error("shredded row groups could be copied")
		}
	}
	read := func(storedAs table.Type, cell table.Value) error {
		return failureOf(opened(t, oneCell(t, storedAs, cell)).Read(t.Context(), single(table.Of(table.Variant))))
	}
	wantFailure(t, read(stored, nest(str(variantTrue), nest(missing, missing), metadata)), classUnreadable, "malformed")
	wantFailure(t, read(level(table.MapOf(intType, intType)), null), classUnsupported, "shredded")
}
