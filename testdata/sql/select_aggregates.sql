-- Aggregates have Spark's names, types and treatment of NULL.
CREATE TABLE sales (region STRING, item INT, amount DECIMAL(6,2), weight DOUBLE, day DATE) USING delta;
INSERT INTO sales VALUES
  ('north', 1, 10.00, 0.5, DATE '2026-01-01'), ('north', 2, 0.01, NULL, DATE '2026-01-03'),
  ('north', 2, 0.01, 1.5, NULL), ('south', 1, -7.25, 4.0, DATE '2026-01-02');
-- > num_affected_rows | num_inserted_rows
-- > 4 | 4
INSERT INTO sales VALUES (NULL, NULL, NULL, NULL, NULL), ('south', 3, 1.00, 1.0, DATE '2025-12-31');
-- > num_affected_rows | num_inserted_rows
-- > 2 | 2

SELECT region, count(*), count(weight), sum(amount), avg(amount), avg(item), min(day), max(weight) FROM sales GROUP BY region ORDER BY 1;
-- > region | count(1) | count(weight) | sum(amount) | avg(amount) | avg(item) | min(day) | max(weight)
-- > NULL | 1 | 0 | NULL | NULL | NULL | NULL | NULL
-- > north | 3 | 2 | 10.02 | 3.340000 | 1.6666666666666667 | 2026-01-01 | 1.5
-- > south | 2 | 2 | -6.25 | -3.125000 | 2.0 | 2025-12-31 | 4.0
SELECT typeof(sum(item)), typeof(avg(item)), typeof(sum(amount)), typeof(avg(amount)), min(region), max(amount) FROM sales;
-- > typeof(sum(item)) | typeof(avg(item)) | typeof(sum(amount)) | typeof(avg(amount)) | min(region) | max(amount)
-- > bigint | double | decimal(16,2) | decimal(10,6) | north | 10.00
SELECT count(DISTINCT item), count(DISTINCT region, item), count(region, weight), sum(DISTINCT amount), count(NULL) FROM sales;
-- > count(DISTINCT item) | count(DISTINCT region, item) | count(region, weight) | sum(DISTINCT amount) | count(NULL)
-- > 3 | 4 | 4 | 3.76 | 0
SELECT region, count(DISTINCT item), avg(DISTINCT item) FILTER (WHERE item > 1) FROM sales GROUP BY 1 ORDER BY 1;
-- > region | count(DISTINCT item) | avg(DISTINCT item) FILTER (WHERE (item > 1))
-- > NULL | 0 | NULL
-- > north | 2 | 2.0
-- > south | 2 | 3.0

-- FILTER keeps its argument from the rows that it leaves out.
SELECT sum(6 DIV id) FILTER (WHERE id > 0) FROM range(4);
-- > sum((6 div id)) FILTER (WHERE (id > 0))
-- > 11

-- Without GROUP BY there is one row even of no rows.
SELECT count(*), sum(item), avg(amount), max(region) FROM sales WHERE item > 9;
-- > count(1) | sum(item) | avg(amount) | max(region)
-- > 0 | NULL | NULL | NULL
SELECT region, count(*) FROM sales WHERE item > 9 GROUP BY region;
-- > region | count(1)
SELECT current_date IS NULL AS dateless, count(*) FROM sales;
-- > dateless | count(1)
-- > false | 6
SELECT count(*) FROM (SELECT max(item) FROM sales);
-- > count(1)
-- > 1

SELECT item % 2 AS odd, count(*) FROM sales GROUP BY odd ORDER BY odd;
-- > odd | count(1)
-- > NULL | 1
-- > 0 | 2
-- > 1 | 3
SELECT (item % 2) + 10, count(*) + 1 FROM sales GROUP BY item % 2 ORDER BY item % 2;
-- > ((item % 2) + 10) | (count(1) + 1)
-- > NULL | 2
-- > 10 | 3
-- > 11 | 4
SELECT region, item, sum(amount) FROM sales GROUP BY ALL ORDER BY ALL;
-- > region | item | sum(amount)
-- > NULL | NULL | NULL
-- > north | 1 | 10.00
-- > north | 2 | 0.02
-- > south | 1 | -7.25
-- > south | 3 | 1.00
SELECT region, sum(amount) AS total FROM sales GROUP BY region HAVING total > 0 AND count(*) > 1;
-- > region | total
-- > north | 10.02
SELECT region FROM sales GROUP BY region ORDER BY max(weight) DESC;
-- > region
-- > south
-- > north
-- > NULL
SELECT sum(item) AS item, count(*) AS n, n * 2 AS twice FROM sales GROUP BY region ORDER BY sum(item);
-- > item | n | twice
-- > NULL | 1 | 2
-- > 4 | 2 | 4
-- > 5 | 3 | 6
SELECT s.a.b, count(*) FROM (SELECT named_struct('a', named_struct('b', id % 2), 'c', id) AS s FROM range(5)) GROUP BY s.a ORDER BY 1;
-- > b | count(1)
-- > 0 | 3
-- > 1 | 2

-- HAVING prefers a grouping key to a selected name, and that to other columns. ORDER BY prefers the name.
SELECT -id AS id FROM range(3) GROUP BY id HAVING id > 0 ORDER BY 1;
-- > id
-- > -2
-- > -1
SELECT sum(id) AS id FROM range(4) GROUP BY id % 2 HAVING id > 2;
-- > id
-- > 4
SELECT -id AS id FROM range(3) GROUP BY -id ORDER BY -id;
-- > id
-- > 0
-- > -1
-- > -2
SELECT id + 1 AS id FROM range(3) GROUP BY id + 1 HAVING id + 1 > 2 ORDER BY 1;
-- > id
-- > 3

-- The two zeros are one group, and so are all NaNs.
SELECT x, count(*) FROM VALUES (-0.0D), (0.0D), (CAST('NaN' AS DOUBLE)), (-CAST('NaN' AS DOUBLE)), (NULL) AS t(x) GROUP BY x ORDER BY x;
-- > x | count(1)
-- > NULL | 1
-- > 0.0 | 2
-- > NaN | 2
SELECT min(x), max(x) FROM VALUES (1.0D), (CAST('NaN' AS DOUBLE)), (CAST('Infinity' AS DOUBLE)) AS t(x);
-- > min(x) | max(x)
-- > 1.0 | NaN
SELECT count(DISTINCT a), max(a) FROM VALUES (array('a', 'b')), (array('ab')), (array('a', 'b')), (array('a', NULL)) AS t(a);
-- > count(DISTINCT a) | max(a)
-- > 3 | [ab]

-- Sums are exact or an error.
SELECT sum(id), count(DISTINCT id % 10007) FROM range(100000);
-- > sum(id) | count(DISTINCT (id % 10007))
-- > 4999950000 | 10007
SELECT sum(x) FROM VALUES (2147483647), (1) AS t(x);
-- > sum(x)
-- > 2147483648
SELECT sum(x) FROM VALUES (9223372036854775807), (1) AS t(x);
-- > error ARITHMETIC_OVERFLOW: a sum overflows its type
-- >   next:  CAST the argument to DECIMAL(38, 0) or DOUBLE
SELECT sum(x) FROM VALUES (99999999999999999999999999999999999999), (1) AS t(x);
-- > error NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION: the sum does not fit in decimal(38,0)
-- >   next:  CAST the argument to DOUBLE for an approximate answer
SELECT avg(x), avg(-x) FROM VALUES (0), (0), (2BD) AS t(x);
-- > avg(x) | avg((- x))
-- > 0.6667 | -0.6667

-- Groups that do not fit in memory are an error; a sort spills instead.
-- session: memory-limit=16MB
SELECT count(DISTINCT id) FROM range(1000000);
-- > error MEMORY_LIMIT_EXCEEDED: the query's groups and distinct values do not fit in the <size> that the memory limit leaves them
-- >   next:  raise --memory-limit, or narrow the query with WHERE
SELECT id FROM range(500000) ORDER BY id % 1000 DESC, id OFFSET 499998;
-- > id
-- > 498000
-- > 499000
