-- A warehouse that Spark wrote may have all its tables in schemas.
SHOW TABLES;
-- > namespace | tableName | isTemporary
CREATE SCHEMA sales;
CREATE TABLE sales.orders (id INT);
SHOW TABLES;
-- > notice: default has no tables; SHOW SCHEMAS lists the other schemas, and USE chooses one
-- > namespace | tableName | isTemporary
SHOW TABLES IN default;
-- > namespace | tableName | isTemporary
