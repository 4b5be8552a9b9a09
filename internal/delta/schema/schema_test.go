package schema

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/lakesql/lakesql/internal/fault"
	"github.com/lakesql/lakesql/internal/table"
)

var long = table.Of(table.Long)

func columnsOf(fields string, mapped bool) (table.Schema, error) {
	document, err := Parse(`{"type":"struct","fields":[` + fields + `]}`)
	if err != nil {
		return nil, err
	}
	return document.Columns(mapped)
}

func TestSchemaConvertsBothWays(t *testing.T) {
	const fields = `{"name":"id","type":"long","nullable":false,"metadata":{"comment":"the \"key\""}},` +
		`{"name":"code","type":"string","nullable":true,"metadata":{"__CHAR_VARCHAR_TYPE_STRING":"char(3)"}},` +
		`{"name":"m","type":{"type":"map","keyType":"string","valueType":{"type":"array","elementType":"decimal(38,2)","containsNull":false},"valueContainsNull":true},"nullable":true,"metadata":{}},` +
		`{"name":"s","type":{"type":"struct","fields":[{"name":"t","type":"timestamp_ntz","nullable":true,"metadata":{}}]},"nullable":true,"metadata":{}}`
	list := table.ArrayOf(table.DecimalOf(38, 2))
	list.Fields[0].Nullable = false
	columns := table.Schema{
		{Name: "id", Type: long, Comment: `the "key"`},
		{Name: "code", Type: table.Of(table.String), Nullable: true, MaxLength: 3, Padded: true},
		table.Column("m", table.MapOf(table.Of(table.String), list)),
		table.Column("s", table.StructOf(table.Column("t", table.Of(table.TimestampNTZ)))),
	}
	got, err := columnsOf(fields, false)
	// Type.Equal would overlook nullability.
	if diff := cmp.Diff(fmt.Sprintf("%#v", columns), fmt.Sprintf("%#v", got)); diff != "" || err != nil {
		t.Error(diff, err)
	}
	document, err := New(columns)
	if err != nil {
		t.Fatal(err)
	}
	if text, err := document.Encode(); text != `{"type":"struct","fields":[`+fields+`]}` || err != nil {
		t.Errorf("got %s, %v", text, err)
	}
}

func TestMappingColumnsKeepsUnknownMetadata(t *testing.T) {
	document, err := Parse(`{"type":"struct","fields":[{"name":"a","type":{"type":"array","containsNull":true,"elementType":` +
		`{"type":"struct","fields":[{"name":"b","type":"long","nullable":true,"metadata":{"theirs":[9007199254740993]}}]}},"nullable":true,"metadata":{}}]}`)
	if err != nil {
		t.Fatal(err)
	}
	highest := document.MapColumns(0, true)
	text, err := document.Encode()
	if want := `{"delta.columnMapping.id":2,"delta.columnMapping.physicalName":"b","theirs":[9007199254740993]}`; highest != 2 || !strings.Contains(text, want) {
		t.Errorf("got %d, %s, %v", highest, text, err)
	}
}

func TestPhysicalNamesCountOnlyUnderColumnMapping(t *testing.T) {
	const field = `{"name":"a","type":"long","metadata":{"delta.columnMapping.id":7,"delta.columnMapping.physicalName":"col-x"}}`
	if got, err := columnsOf(field, true); err != nil || got[0].NameInFiles() != "col-x" || got[0].ID != 7 {
		t.Errorf("mapped: %+v, %v", got, err)
	}
	if got, err := columnsOf(field, false); err != nil || got[0].NameInFiles() != "a" || got[0].ID != 0 {
		t.Errorf("unmapped: %+v, %v", got, err)
	}
	for _, fields := range []string{`{"name":"a","type":"long"}`, field + "," + strings.Replace(field, `"a"`, `"b"`, 1)} {
		if _, err := columnsOf(fields, true); fault.ClassOf(err) != "DELTA_INVALID_SCHEMA" {
			t.Errorf("%s: %v", fields, err)
		}
	}
}

func TestUnreadableTypesAreRefused(t *testing.T) {
	for fieldType, class := range map[string]string{
		`"geometry(4326)"`: "DELTA_UNSUPPORTED_DATA_TYPES", `"decimal(39,0)"`: "DELTA_UNSUPPORTED_DATA_TYPES", `null`: "DELTA_UNSUPPORTED_DATA_TYPES",
		`{"type":"array"}`: "DELTA_INVALID_SCHEMA", `7`: "DELTA_INVALID_SCHEMA", `{`: "DELTA_INVALID_SCHEMA",
	} {
		if _, err := columnsOf(`{"name":"a","type":`+fieldType+`}`, false); fault.ClassOf(err) != class {
			t.Errorf("%s: %v", fieldType, err)
		}
	}
}

func TestOnlyDefinedWideningsRead(t *testing.T) {
	for change, allowed := range map[string]bool{
		"byte long": true, "integer double": true, "float double": true, "date timestamp_ntz": true, "decimal(5,2) decimal(7,4)": true,
		"integer decimal(11,1)": true, "long decimal(20,0)": true,
		"long integer": false, "long double": false, "date timestamp": false, "decimal(5,2) decimal(6,4)": false,
		"integer decimal(10,1)": false, "long decimal(19,0)": false, "integer string": false,
	} {
		from, to, _ := strings.Cut(change, " ")
		_, err := columnsOf(fmt.Sprintf(`{"name":"a","type":%q,"metadata":{"delta.typeChanges":[{"fromType":%q,"toType":%[1]q}]}}`, to, from), false)
		if allowed && err != nil || !allowed && fault.ClassOf(err) != "DELTA_UNSUPPORTED_TYPE_CHANGE_IN_SCHEMA" {
			t.Errorf("%s: %v", change, err)
		}
	}
}

func TestNewTablesRefuseWhatOthersCouldNotRead(t *testing.T) {
	for class, schemas := range map[string][]table.Schema{
		"DELTA_EMPTY_DATA": {nil},
		"DELTA_DUPLICATE_COLUMNS_FOUND": {
			{table.Column("a", long), table.Column("A", long)},
			{table.Column("s", table.ArrayOf(table.StructOf(table.Column("a", long), table.Column("a", long))))},
		},
		"DELTA_UNSUPPORTED_DATA_TYPES": {
			{table.Column("a", table.Of(table.Void))}, {table.Column("a", table.StructOf())}, {table.Column("a", table.ArrayOf(table.Of(table.DayTimeInterval)))},
		},
		"DELTA_INVALID_CHARACTERS_IN_COLUMN_NAMES": {{table.Column("", long)}},
	} {
		for _, columns := range schemas {
			if _, err := New(columns); fault.ClassOf(err) != class {
				t.Errorf("%v: got %v, want %s", columns, err, class)
			}
		}
	}
}
