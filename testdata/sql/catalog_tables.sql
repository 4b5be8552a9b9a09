-- Creating, describing, registering and dropping tables.
CREATE TABLE orders (id BIGINT NOT NULL COMMENT 'order number', code VARCHAR(3), tags ARRAY<STRING>, day DATE)
  USING delta PARTITIONED BY (day) COMMENT 'web shop' TBLPROPERTIES ('team' = 'sales');
CREATE TABLE orders (id INT);
CREATE TABLE IF NOT EXISTS orders (id INT);
INSERT INTO orders VALUES (1, 'abc', array('x'), DATE '2030-01-01');
DESCRIBE EXTENDED orders;
DESCRIBE DETAIL orders;
CREATE TABLE copy PARTITIONED BY (day) AS SELECT id, day FROM orders;
SELECT * FROM copy;
CREATE TABLE bad (id INT) USING csv;
CREATE TABLE bad (id INT, ID INT);
CREATE TABLE bad (id INT) PARTITIONED BY (day);
CREATE TABLE bad LOCATION './nothing';
-- With only a location, an existing table gets a name.
CREATE TABLE web (id INT) LOCATION './orders';
CREATE TABLE web LOCATION './orders' TBLPROPERTIES ('team' = 'web');
CREATE TABLE web LOCATION './orders' AS SELECT 1 AS id;
CREATE TABLE web USING delta LOCATION './orders';
SHOW TABLES;
DROP TABLE web PURGE;
SELECT id FROM orders;
DROP TABLE orders;
DROP TABLE delta.`./orders` PURGE;
EXPLAIN DROP TABLE orders PURGE;
DROP TABLE orders PURGE;
DROP TABLE orders PURGE;
DROP TABLE IF EXISTS orders;
SHOW TABLES;
