package grammar_test

import "testing"

func TestCatalogStatements(t *testing.T) {
	for _, test := range [][2]string{
		{"CREATE CATALOG c LOCATION 'dir'", "CreateCatalog{Name:c Location:dir}"},
		{
			"create catalog if not exists c using Iceberg options (type 'sql', 'catalog-name' = 'X', glue.id 007)",
			"CreateCatalog{Name:c IfNotExists Using:iceberg Options:[Property{Key:type Value:sql}, Property{Key:catalog-name Value:X}, Property{Key:glue.id Value:007}]}",
		},
		{"DROP CATALOG c; DROP CATALOG IF EXISTS c", "DropCatalog{Name:c}; DropCatalog{Name:c IfExists}"},
		{"SHOW CATALOGS; SHOW CATALOGS LIKE 'a*'", "ShowCatalogs{}; ShowCatalogs{Pattern:a*}"},
		{"DESC CATALOG EXTENDED c", "DescribeScope{Scope:Scope{Level:1 Name:c}}"},
		{"DESCRIBE DATABASE extended", "DescribeScope{Scope:Scope{Level:2 Name:extended}}"},
		{"DESCRIBE catalog", "DescribeTable{Table:catalog}"},
		{"ALTER CATALOG c SET DBPROPERTIES (a = 'b')", "AlterScope{Scope:Scope{Level:1 Name:c} Set:[Property{Key:a Value:b}]}"},
		{"ALTER NAMESPACE c.s UNSET PROPERTIES IF EXISTS ('a', b.c)", "AlterScope{Scope:Scope{Level:2 Name:c.s} Unset:[a, b.c] IfExists}"},
		{"ALTER CATALOG c ENABLE PREDICTIVE OPTIMIZATION", "SetPredictive{Scope:Scope{Level:1 Name:c} Enabled:true}"},
		{"ALTER SCHEMA s DISABLE PREDICTIVE OPTIMIZATION", "SetPredictive{Scope:Scope{Level:2 Name:s} Enabled:false}"},
		{"ALTER TABLE t INHERIT PREDICTIVE OPTIMIZATION", "SetPredictive{Scope:Scope{Level:3 Table:t}}"},
	} {
		wantTree(t, test[0], nil, test[1])
	}
	wantError(t, "CREATE CATALOG c", nil, "LOCATION")
	wantError(t, "CREATE CATALOG c USING iceberg", nil, "OPTIONS")
}
