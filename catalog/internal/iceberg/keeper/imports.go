package keeper

import (
	_ "github.com/apache/iceberg-go/catalog/glue"
	_ "github.com/apache/iceberg-go/catalog/rest"
	_ "github.com/apache/iceberg-go/catalog/sql"
	_ "github.com/apache/iceberg-go/table/compaction"
	_ "github.com/apache/iceberg-go/table/dv"
	_ "modernc.org/sqlite"
)
