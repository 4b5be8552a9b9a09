-- Another warehouse gets a name, and keeps its own records.
SELECT * FROM archive.old.orders;
-- > error CATALOG_NOT_FOUND: there is no catalog archive; the local one is main
-- >   next:  CREATE CATALOG archive LOCATION 'dir' names a warehouse, and CREATE CATALOG archive USING iceberg OPTIONS (type …) an Iceberg catalog; to have main answer to this name, pass --set lakesql.catalog.name=archive
CREATE CATALOG archive LOCATION '_archive';
-- > warning: <warehouse>/_archive does not exist; check its spelling, or create a table to make it
CREATE CATALOG Archive LOCATION 'elsewhere';
-- > error CATALOG_ALREADY_EXISTS: the catalog archive already exists
-- >   next:  add IF NOT EXISTS, or choose another name
CREATE CATALOG IF NOT EXISTS archive LOCATION 'elsewhere';
CREATE CATALOG main LOCATION 'elsewhere';
-- > error CATALOG_ALREADY_EXISTS: the catalog main already exists
-- >   next:  add IF NOT EXISTS, or choose another name
CREATE CATALOG a.b LOCATION 'elsewhere';
-- > error INVALID_CATALOG_NAME: a.b has too many parts for a catalog
-- >   next:  a catalog's name is one word
CREATE CATALOG lake USING hudi OPTIONS (type 'hadoop');
-- > error UNSUPPORTED_FEATURE: there are no catalogs of the kind hudi
-- >   next:  write USING iceberg, or LOCATION 'dir' for a directory of Delta or Iceberg tables
CREATE CATALOG lake USING iceberg OPTIONS (type 'hadoop');
-- > error INVALID_CATALOG_OPTION: a catalog of type hadoop takes the option warehouse, and no other
-- >   next:  write OPTIONS (type 'hadoop', warehouse 'dir')
CREATE CATALOG lake USING iceberg OPTIONS (type 'hive');
-- > error INVALID_CATALOG_OPTION: an Iceberg catalog needs a type that lakesql knows
-- >   next:  give type 'hadoop', 'sql', 'rest' or 'glue'
SHOW CATALOGS;
-- > catalog
-- > archive
-- > main
CREATE SCHEMA archive.old;
CREATE TABLE archive.old.orders AS SELECT 1 AS id;
CREATE CATALOG wrong LOCATION '_archive/old.db/orders';
-- > error INVALID_LOCATION: <warehouse>/_archive/old.db/orders is a file or a table, not a directory of tables
-- >   next:  name the directory that holds the tables
SELECT * FROM archiv.old.orders;
-- > error CATALOG_NOT_FOUND: there is no catalog archiv; the local one is main
-- >   next:  did you mean archive?
SHOW SCHEMAS IN archive;
-- > namespace
-- > default
-- > old
SHOW SCHEMAS IN archive.old;
-- > error INVALID_CATALOG_NAME: archive.old is a schema, and those of a warehouse hold no schemas
-- >   next:  SHOW TABLES IN archive.old lists its tables
-- session: read-only
USE archive.old;
SHOW TABLES;
-- > namespace | tableName | isTemporary
-- > old | orders | false
SELECT * FROM orders;
-- > id
-- > 1
SHOW TABLES IN main;
-- > namespace | tableName | isTemporary
-- session: dry-run
DROP CATALOG archive;
-- > plan
-- > Forget the catalog archive
-- >   - its schemas and tables stay as they are
-- session: strict
DESCRIBE CATALOG archive;
-- > info_name | info_value
-- > Catalog Name | archive
-- > Catalog Type | warehouse
-- > Location | <warehouse>/_archive
-- > Predictive Optimization | DISABLE (by default)
DESCRIBE SCHEMA archive.old;
-- > info_name | info_value
-- > Catalog Name | archive
-- > Namespace Name | old
-- > Location | <warehouse>/_archive/old.db
-- > Predictive Optimization | DISABLE (by default)
SET lakesql.catalog.name = archive;
SELECT * FROM archive.old.orders;
-- > error AMBIGUOUS_REFERENCE: archive names both the local catalog and one that CREATE CATALOG made
-- >   next:  RESET lakesql.catalog.name, or set it to another name
RESET lakesql.catalog.name;
USE CATALOG archive;
DROP CATALOG main;
-- > error UNSUPPORTED_FEATURE: the catalog main is the warehouse itself and cannot be dropped
-- >   next:  pass --warehouse to work in another one
DROP CATALOG archive;
DROP CATALOG IF EXISTS archive;
SHOW SCHEMAS;
-- > namespace
-- > default
-- Its tables stay.
CREATE CATALOG again LOCATION '_archive';
SELECT * FROM again.old.orders;
-- > id
-- > 1
