-- Generators turn an array or a map into rows. The rows are those that Spark gives.
CREATE TABLE t USING delta PARTITIONED BY (id) AS SELECT * FROM VALUES (1, array(1, NULL), map('a', 1)), (2, array(), map()), (3, NULL, NULL), (4, array(7), map('b', 2, 'c', NULL)) t(id, a, m);
SELECT id, explode(a), 0 FROM t ORDER BY id, col;
-- > id | col | 0
-- > 1 | NULL | 0
-- > 1 | 1 | 0
-- > 4 | 7 | 0
SELECT id, posexplode_outer(m) FROM t ORDER BY 1, 2;
-- > id | pos | key | value
-- > 1 | 0 | a | 1
-- > 2 | NULL | NULL | NULL
-- > 3 | NULL | NULL | NULL
-- > 4 | 0 | b | 2
-- > 4 | 1 | c | NULL
SELECT explode(m) AS (name, n), explode(a) AS x FROM t ORDER BY name, x;
-- > name | n | x
-- > a | 1 | NULL
-- > a | 1 | 1
-- > b | 2 | 7
-- > c | NULL | 7
SELECT * FROM t LATERAL VIEW OUTER posexplode(a) e AS p, x WHERE id < 3 ORDER BY id, e.p;
-- > id | a | m | p | x
-- > 1 | [1, null] | {a -> 1} | 0 | 1
-- > 1 | [1, null] | {a -> 1} | 1 | NULL
-- > 2 | [] | {} | NULL | NULL
SELECT word, count(*) FROM t LATERAL VIEW explode(split('x y x', ' ')) AS word GROUP BY word ORDER BY 1;
-- > word | count(1)
-- > x | 8
-- > y | 4
SELECT * FROM explode(array(1, 2));
-- > col
-- > 1
-- > 2
SELECT count(*), sum(x) FROM (SELECT collect_list(id) AS ids FROM range(20000)) LATERAL VIEW explode(ids) e AS x;
-- > count(1) | sum(x)
-- > 20000 | 199990000
EXPLAIN SELECT x FROM t LATERAL VIEW explode(a) e AS x WHERE id = 4 AND x > 0;
-- > plan
-- > Project x
-- >   Project col
-- >     Filter (x > 0)
-- >       Repeat each row for each entry of a
-- >         Scan t at version 0
-- >           - columns: a
-- >           - filter: (id = 4)
-- >           - files: 1 of 4 read, 3 skipped by partition values
SELECT explode(a) + 1 FROM t;
-- > error UNSUPPORTED_GENERATOR: explode gives rows, so it can only be a whole item of a select list
-- >   next:  to compute with its values, write FROM t LATERAL VIEW explode(…) AS name
SELECT explode(id) FROM t;
-- > error DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE: explode takes an array or a map, not int
-- >   next:  make one first, as with split or array
SELECT explode(m) AS one FROM t;
-- > error UDTF_ALIAS_NUMBER_MISMATCH: the alias of the generator names 1 columns, but the relation has 2
-- >   next:  give one name for each column
SELECT explode(collect_list(id)) FROM t;
-- > error UNSUPPORTED_GENERATOR: a select list cannot have a generator beside grouping, aggregates or windows
-- >   next:  use LATERAL VIEW to generate first, or a subquery in FROM to aggregate first
SELECT * FROM t, explode(t.a);
-- > error UNRESOLVED_COLUMN: there is no column t.a
-- >   next:  for the columns of a table, write FROM t LATERAL VIEW explode(…) AS name
SELECT * FROM t LATERAL VIEW inline(a) e;
-- > error UNSUPPORTED_GENERATOR: inline(a) is not a generator that lakesql has
-- >   next:  use explode, posexplode, or one of them with _outer
-- As in Spark, a value of SET is one value: a map's two columns would shift those of later assignments.
UPDATE t SET id = explode(array(1));
-- > error UNSUPPORTED_GENERATOR: SET cannot hold a generator, which gives any number of rows
-- >   next:  take one entry, as with element_at, or generate the rows in the source of a MERGE
UPDATE t SET id = explode(map(7, 8)), a = NULL;
-- > error UNSUPPORTED_GENERATOR: SET cannot hold a generator, which gives any number of rows
-- >   next:  take one entry, as with element_at, or generate the rows in the source of a MERGE
