-- Subqueries in expressions follow Spark's rules for NULL and for no rows.
CREATE TABLE a (k INT, x STRING) PARTITIONED BY (x);
INSERT INTO a VALUES (1, 'p'), (2, 'q'), (2, 'r'), (NULL, 's'), (4, 't');
-- > num_affected_rows | num_inserted_rows
-- > 5 | 5
CREATE TABLE b (k BIGINT, y INT);
INSERT INTO b VALUES (2, 10), (2, 20), (3, 30), (NULL, 40), (4, NULL);
-- > num_affected_rows | num_inserted_rows
-- > 5 | 5
SELECT x, k IN (SELECT k FROM b) AS i, k NOT IN (SELECT k FROM b WHERE k > 2) AS n, k IN (SELECT k FROM b WHERE false) AS e FROM a ORDER BY x;
-- > x | i | n | e
-- > p | NULL | true | false
-- > q | true | true | false
-- > r | true | true | false
-- > s | NULL | NULL | false
-- > t | true | false | false
SELECT x FROM a WHERE k NOT IN (SELECT k FROM b) ORDER BY x;
-- > x
SELECT x FROM a WHERE k IN (SELECT k FROM b WHERE y > a.k) AND x <> 'r' ORDER BY x;
-- > x
-- > q
SELECT x FROM a WHERE (k, 10) NOT IN (SELECT k, y FROM b) ORDER BY x;
-- > x
-- > p
SELECT x FROM a WHERE k * 10 NOT IN (SELECT y FROM b WHERE b.k = a.k) ORDER BY x;
-- > x
-- > p
-- > s
SELECT x FROM a WHERE NOT EXISTS (SELECT 1 FROM b WHERE b.k = a.k) ORDER BY x;
-- > x
-- > p
-- > s
SELECT x FROM a WHERE x = 's' OR EXISTS (SELECT a.k FROM b WHERE b.k < a.k LIMIT 1) ORDER BY x;
-- > x
-- > s
-- > t
SELECT x, (SELECT count(*) + 1 FROM b WHERE b.k = a.k) AS n, (SELECT max(y) FROM b) AS m FROM a ORDER BY x;
-- > x | n | m
-- > p | 1 | 40
-- > q | 3 | 40
-- > r | 3 | 40
-- > s | 1 | 40
-- > t | 2 | 40
SELECT x, (SELECT count(y) FROM b WHERE b.k = a.k HAVING count(*) < 2) AS n FROM a ORDER BY x;
-- > x | n
-- > p | 0
-- > q | NULL
-- > r | NULL
-- > s | 0
-- > t | 0
SELECT x, (SELECT y FROM b WHERE b.k = a.k ORDER BY y DESC LIMIT 1) AS y FROM a ORDER BY x;
-- > x | y
-- > p | NULL
-- > q | 20
-- > r | 20
-- > s | NULL
-- > t | NULL
SELECT x, (SELECT coalesce(y, 0) FROM b WHERE b.k = a.k + 2 AND b.k > 2) AS y FROM a ORDER BY x;
-- > x | y
-- > p | 30
-- > q | 0
-- > r | 0
-- > s | NULL
-- > t | NULL
SELECT k, count(*) AS n, sum((SELECT min(y) FROM b)) AS s FROM a GROUP BY k HAVING n IN (SELECT k FROM b) ORDER BY k;
-- > k | n | s
-- > 2 | 2 | 20
SELECT x, y FROM a LEFT JOIN b ON a.k = b.k AND y IN (SELECT max(y) FROM b WHERE k = 2) ORDER BY x;
-- > x | y
-- > p | NULL
-- > q | 20
-- > r | 20
-- > s | NULL
-- > t | NULL
SELECT x, sum((SELECT 1)) OVER (ORDER BY x) AS n FROM a ORDER BY x;
-- > x | n
-- > p | 1
-- > q | 2
-- > r | 3
-- > s | 4
-- > t | 5
SELECT (SELECT y FROM b WHERE b.k = a.k) AS y FROM a;
-- > error SCALAR_SUBQUERY_TOO_MANY_ROWS: a subquery that stands for one value gave more than one row
-- >   next:  aggregate its rows, as with max, or test them with IN or EXISTS
SELECT (SELECT * FROM b);
-- > error INVALID_SUBQUERY_EXPRESSION.SCALAR_SUBQUERY_RETURN_MORE_THAN_ONE_OUTPUT_COLUMN: a subquery that stands for one value has 2 columns
-- >   next:  select one column in it
-- What cannot become a join is refused.
SELECT (SELECT count(*) FROM b WHERE b.k < a.k) FROM a;
-- > error UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.CORRELATED_REFERENCE: under an aggregate or DISTINCT, a subquery can only test the enclosing query's columns for equality
-- >   next:  compare the column with = in the subquery's own WHERE, or write a join
SELECT x FROM a WHERE EXISTS (SELECT 1 FROM b WHERE b.k = a.k UNION ALL SELECT 1);
-- > error UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.CORRELATED_REFERENCE: the enclosing query's column a.k cannot be used in this part of a subquery
-- >   next:  compare the column with = in the subquery's own WHERE, or write a join
