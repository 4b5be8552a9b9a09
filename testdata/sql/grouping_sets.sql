-- ROLLUP, CUBE and GROUPING SETS. The rows are those that Spark gives.
CREATE TABLE v USING delta AS SELECT * FROM VALUES ('a', 1, 10), ('a', 2, 20), ('b', 1, 5), (NULL, 1, 1) t(k, j, n);
SELECT k, j, sum(n), grouping(k), grouping_id(), grouping_id(k, j) FROM v GROUP BY ROLLUP(k, j) ORDER BY 5, 1, 2;
-- > k | j | sum(n) | grouping(k) | grouping_id() | grouping_id(k, j)
-- > NULL | 1 | 1 | 0 | 0 | 0
-- > a | 1 | 10 | 0 | 0 | 0
-- > a | 2 | 20 | 0 | 0 | 0
-- > b | 1 | 5 | 0 | 0 | 0
-- > NULL | NULL | 1 | 0 | 1 | 1
-- > a | NULL | 30 | 0 | 1 | 1
-- > b | NULL | 5 | 0 | 1 | 1
-- > NULL | NULL | 36 | 1 | 3 | 3
SELECT k, j, sum(j), count(k) FROM v GROUP BY k, j WITH CUBE ORDER BY grouping_id(), 1, 2;
-- > k | j | sum(j) | count(k)
-- > NULL | 1 | 1 | 0
-- > a | 1 | 1 | 1
-- > a | 2 | 2 | 1
-- > b | 1 | 1 | 1
-- > NULL | NULL | 1 | 0
-- > a | NULL | 3 | 2
-- > b | NULL | 1 | 1
-- > NULL | 1 | 3 | 2
-- > NULL | 2 | 2 | 1
-- > NULL | NULL | 5 | 3
-- A set that is listed twice gives its rows twice.
SELECT k, j, sum(n), grouping_id() FROM v GROUP BY GROUPING SETS ((j), (k, j), (), j) ORDER BY 4, 1, 2;
-- > k | j | sum(n) | grouping_id()
-- > NULL | 1 | 1 | 0
-- > a | 1 | 10 | 0
-- > a | 2 | 20 | 0
-- > b | 1 | 5 | 0
-- > NULL | 1 | 16 | 1
-- > NULL | 1 | 16 | 1
-- > NULL | 2 | 20 | 1
-- > NULL | 2 | 20 | 1
-- > NULL | NULL | 36 | 3
SELECT k, j, sum(n), grouping_id() FROM v GROUP BY k, j GROUPING SETS ((j), k) ORDER BY 4, 1, 2;
-- > k | j | sum(n) | grouping_id()
-- > NULL | NULL | 1 | 1
-- > a | NULL | 30 | 1
-- > b | NULL | 5 | 1
-- > NULL | 1 | 16 | 2
-- > NULL | 2 | 20 | 2
SELECT k, j, sum(n), grouping_id() FROM v GROUP BY ROLLUP(k), j ORDER BY 4, 1, 2;
-- > k | j | sum(n) | grouping_id()
-- > NULL | 1 | 1 | 0
-- > a | 1 | 10 | 0
-- > a | 2 | 20 | 0
-- > b | 1 | 5 | 0
-- > NULL | 1 | 16 | 2
-- > NULL | 2 | 20 | 2
SELECT k, j, sum(n), grouping_id() FROM v GROUP BY ROLLUP((k, j)) HAVING grouping(k) = 1;
-- > k | j | sum(n) | grouping_id()
-- > NULL | NULL | 36 | 3
SELECT upper(k) AS u, sum(n) FROM v GROUP BY ROLLUP(1) ORDER BY 1, 2;
-- > u | sum(n)
-- > NULL | 1
-- > NULL | 36
-- > A | 30
-- > B | 5
SELECT * FROM (SELECT k FROM v GROUP BY CUBE(k)) WHERE k IS NULL;
-- > k
-- > NULL
-- > NULL
SELECT count(*) FROM v WHERE n < 0 GROUP BY GROUPING SETS (());
-- > count(1)
SELECT grouping(k) FROM v GROUP BY k;
-- > error UNSUPPORTED_GROUPING_EXPRESSION: grouping is for the results of ROLLUP, CUBE or GROUPING SETS
-- >   next:  use it in the select list, HAVING or ORDER BY of a query that has one of them
SELECT grouping_id(j, k) FROM v GROUP BY CUBE(k, j);
-- > error GROUPING_ID_COLUMN_MISMATCH: grouping_id takes all the keys of GROUP BY, in their order, or none
-- >   next:  write grouping_id()
SELECT grouping(n) FROM v GROUP BY CUBE(k, j);
-- > error GROUPING_COLUMN_MISMATCH: grouping takes one key of GROUP BY
-- >   next:  write the key as it stands there
SELECT n FROM v GROUP BY CUBE(k, j);
-- > error MISSING_AGGREGATION: the column n is neither grouped by nor inside an aggregate
-- >   next:  name it in GROUP BY, or aggregate it, as in max(n)
SELECT 'all' AS x, count(*) FROM v GROUP BY ROLLUP(x);
-- > error UNSUPPORTED_FEATURE: a key of a grouping set cannot be constant or random
-- >   next:  compute it in a subquery in FROM
SELECT 1 FROM v GROUP BY CUBE(k, j, n, n + 1, n + 2, n + 3, n + 4, n + 5, n + 6, n + 7, n + 8, n + 9, n + 10);
-- > error STATEMENT_TOO_COMPLEX: GROUP BY has more than 4096 grouping sets or keys
-- >   next:  list the ones that you need with GROUPING SETS
