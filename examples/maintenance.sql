-- Builds a fragmented table, then optimises it, reads its past and vacuums it.
--   go run ./cmd/lakesql --warehouse example-warehouse -f examples/maintenance.sql

DROP TABLE IF EXISTS example_orders PURGE;
CREATE TABLE example_orders (order_id BIGINT, customer_id INT, region STRING, amount DECIMAL(10, 2), day DATE)
  USING delta PARTITIONED BY (day);

-- Each load leaves one small file in each of ten partitions.
INSERT INTO example_orders
  SELECT id, id * 7919 % 500, array('apac', 'emea', 'latam')[id % 3], id * 37 % 10000 / 100, date_add(DATE '2026-01-01', CAST(id % 10 AS INT))
  FROM range(0, 10000);
INSERT INTO example_orders SELECT order_id + 10000, customer_id, region, amount, day FROM example_orders VERSION AS OF 1;
INSERT INTO example_orders SELECT order_id + 20000, customer_id, region, amount, day FROM example_orders VERSION AS OF 1;
INSERT INTO example_orders SELECT order_id + 30000, customer_id, region, amount, day FROM example_orders VERSION AS OF 1;

OPTIMIZE example_orders;
OPTIMIZE example_orders WHERE day >= '2026-01-09' ZORDER BY (customer_id, region);

-- The small files are still there, so earlier versions still read.
SELECT region, count(*), sum(amount) FROM example_orders VERSION AS OF 2 GROUP BY region ORDER BY 1;

-- They were removed seconds ago, so a normal VACUUM keeps them for seven days.
VACUUM example_orders DRY RUN;

-- Nothing else uses this table, so the safety check may be lifted.
SET spark.databricks.delta.retentionDurationCheck.enabled = false;
VACUUM example_orders RETAIN 0 HOURS;

SELECT count(*), sum(amount) FROM example_orders;
