-- Builds a fragmented table, then diagnoses it, optimises it, undoes a mistake and vacuums it.
-- It touches only the table example_orders, and may be run again.
--   lakesql --warehouse example-warehouse -f maintenance.sql

DROP TABLE IF EXISTS example_orders PURGE;
CREATE TABLE example_orders (order_id BIGINT, customer_id INT, region STRING, amount DECIMAL(10, 2), day DATE)
  USING delta PARTITIONED BY (day);

-- Each load leaves one small file in each of ten partitions.
INSERT INTO example_orders
  SELECT id, floor(rand(1) * 500), array('apac', 'emea', 'latam')[id % 3], floor(rand(2) * 10000) / 100,
    date_add(DATE '2026-01-01', CAST(id % 10 AS INT))
  FROM range(0, 10000);
INSERT INTO example_orders SELECT order_id + 10000, customer_id, region, amount, day FROM example_orders VERSION AS OF 1;
INSERT INTO example_orders SELECT order_id + 20000, customer_id, region, amount, day FROM example_orders VERSION AS OF 1;
INSERT INTO example_orders SELECT order_id + 30000, customer_id, region, amount, day FROM example_orders VERSION AS OF 1;

-- What is wrong, and the statement that fixes it.
DESCRIBE HEALTH example_orders;

-- 40 files become 10, in an order that lets a filter on customer_id read less. This is version 5.
OPTIMIZE example_orders ZORDER BY (customer_id);

-- A mistake. The old files are still there, so the past can be read, and brought back.
DELETE FROM example_orders WHERE region = 'emea';
SELECT region, count(*) AS orders FROM example_orders VERSION AS OF 5 GROUP BY region ORDER BY region;
RESTORE TABLE example_orders TO VERSION AS OF 5;

-- Files that were replaced seconds ago are kept for seven days.
VACUUM example_orders DRY RUN;

-- Nothing else uses this table, so the safety check may be lifted. On a real one, wait.
SET spark.databricks.delta.retentionDurationCheck.enabled = false;
VACUUM example_orders RETAIN 0 HOURS;

SELECT count(*) AS orders, sum(amount) AS revenue FROM example_orders;
