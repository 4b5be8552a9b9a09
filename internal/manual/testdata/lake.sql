-- The warehouse on which the manual's examples run. It is also their working directory.
-- An hour passes before each paragraph, from midnight on 2026-01-04. The examples run on 2026-02-01.

CREATE TABLE orders (id BIGINT, customer_id INT, region STRING, amount DECIMAL(10, 2), day DATE, note STRING,
    address STRUCT<city: STRING, zip: STRING>)
  PARTITIONED BY (day) TBLPROPERTIES ('delta.enableChangeDataFeed' = 'true');
CREATE TABLE incoming AS
  SELECT id, CAST(id * 7 % 10 AS INT) AS customer_id, array('apac', 'emea', 'latam')[id % 7 % 3] AS region,
    CAST(id * 3701 % 10000 / 100 AS DECIMAL(10, 2)) AS amount, date_add(DATE '2026-01-01', CAST(id % 3 AS INT)) AS day,
    CAST(NULL AS STRING) AS note, named_struct('city', 'Leeds', 'zip', 'LS1') AS address
  FROM range(1, 41);

INSERT INTO orders SELECT * FROM incoming WHERE id <= 10;

INSERT INTO orders SELECT * FROM incoming WHERE id BETWEEN 11 AND 20;

INSERT INTO orders SELECT * FROM incoming WHERE id BETWEEN 21 AND 30;
ALTER TABLE orders CREATE TAG year_end;

DELETE FROM orders WHERE customer_id = 7;

INSERT INTO orders SELECT * FROM incoming WHERE id > 30;

CREATE TABLE customers (id INT, name STRING, email STRING, updated DATE);
INSERT INTO customers VALUES (1, 'Ada', 'ada@example.com', '2026-01-01'), (2, 'Ben', 'ben@example.com', '2026-01-01'),
  (2, 'Ben', 'ben@example.org', '2026-01-02'), (3, 'Cai', 'cai@example.com', '2026-01-03');
CREATE SCHEMA sales;
CREATE TABLE sales.orders PARTITIONED BY (day) AS SELECT * FROM incoming;
CREATE TABLE trips (id BIGINT, at TIMESTAMP, city STRING) USING iceberg PARTITIONED BY (city);
INSERT INTO trips VALUES (1, '2026-01-01 08:00:00', 'Leeds'), (2, '2026-01-01 09:30:00', 'York');
CREATE CATALOG lake USING iceberg OPTIONS (type 'hadoop', warehouse '../iceberg');
CREATE SCHEMA lake.db;
CREATE TABLE lake.db.orders AS SELECT * FROM incoming WHERE id <= 20;

INSERT INTO trips VALUES (3, '2026-01-02 17:45:00', 'Leeds');
INSERT INTO lake.db.orders SELECT * FROM incoming WHERE id > 20;
COPY (SELECT id + 100 AS id, customer_id, region, amount, day FROM incoming WHERE id <= 3) TO './in/orders-1.csv';
COPY (SELECT id, 'home' AS page FROM range(3)) TO './raw/clicks/part-0.parquet';
DROP TABLE incoming PURGE;
