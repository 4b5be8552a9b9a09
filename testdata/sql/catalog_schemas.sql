-- Schemas group tables, and dropping one never deletes a file.
CREATE SCHEMA sales;
CREATE SCHEMA Sales;
-- > error SCHEMA_ALREADY_EXISTS: the schema Sales already exists
-- >   next:  add IF NOT EXISTS, or choose another name
CREATE SCHEMA IF NOT EXISTS sales;
CREATE TABLE sales.orders (id INT);
CREATE TABLE sale.orders (id INT);
-- > error SCHEMA_NOT_FOUND: there is no schema sale in <warehouse>
-- >   next:  did you mean sales?
SHOW SCHEMAS;
-- > namespace
-- > default
-- > sales
SHOW SCHEMAS LIKE 's*|x';
-- > namespace
-- > sales
USE sales;
SHOW TABLES;
-- > namespace | tableName | isTemporary
-- > sales | orders | false
SELECT * FROM order;
-- > error TABLE_OR_VIEW_NOT_FOUND: there is no table order in <warehouse>/sales.db
-- >   next:  did you mean orders?
SELECT * FROM prod.sales.orders;
-- > error CATALOG_NOT_FOUND: there is no catalog prod; the local one is main
-- >   next:  CREATE CATALOG prod LOCATION 'dir' names a warehouse, and CREATE CATALOG prod USING iceberg OPTIONS (type …) an Iceberg catalog; to have main answer to this name, pass --set lakesql.catalog.name=prod
SET lakesql.catalog.name = prod;
SELECT * FROM prod.sales.orders;
-- > id
CREATE TABLE archive (id INT) LOCATION './cold/archive';
DROP SCHEMA sales CASCADE;
-- > error SCHEMA_NOT_EMPTY: the schema sales still holds <warehouse>/sales.db/orders
-- >   state: nothing was dropped
-- >   next:  DROP SCHEMA deletes no file, even with CASCADE: first DROP TABLE … PURGE each table, and move other files away
DROP TABLE orders PURGE;
DROP SCHEMA sales;
-- > error SCHEMA_NOT_EMPTY: the schema sales has 1 registered table
-- >   next:  add CASCADE to forget them too; their files stay
DROP SCHEMA sales CASCADE;
DROP SCHEMA sales;
-- > error SCHEMA_NOT_FOUND: there is no schema sales in <warehouse>
-- >   next:  SHOW SCHEMAS lists them, and CREATE SCHEMA makes one
DROP SCHEMA IF EXISTS sales;
DROP SCHEMA default;
-- > error UNSUPPORTED_FEATURE: the schema default is the warehouse itself and cannot be dropped
-- >   next:  drop its tables one by one
SHOW SCHEMAS;
-- > namespace
-- > cold
-- > default
SELECT count(*) FROM delta.`./cold/archive`;
-- > count(1)
-- > 0
