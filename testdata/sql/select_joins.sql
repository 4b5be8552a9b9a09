-- Joins, set operations and WITH give Spark's rows.
CREATE TABLE a (k INT, x STRING) PARTITIONED BY (x);
INSERT INTO a VALUES (1, 'p'), (2, 'q'), (2, 'r'), (NULL, 's'), (4, 't');
-- > num_affected_rows | num_inserted_rows
-- > 5 | 5
CREATE TABLE b (k BIGINT, y INT);
INSERT INTO b VALUES (2, 10), (2, 20), (3, 30), (NULL, 40), (4, NULL);
-- > num_affected_rows | num_inserted_rows
-- > 5 | 5
SELECT * FROM a JOIN b ON a.k = b.k ORDER BY ALL;
-- > k | x | k | y
-- > 2 | q | 2 | 10
-- > 2 | q | 2 | 20
-- > 2 | r | 2 | 10
-- > 2 | r | 2 | 20
-- > 4 | t | 4 | NULL
SELECT /*+ BROADCAST(b) */ x, y FROM a LEFT JOIN b ON a.k = b.k AND y > 10 AND x <> 'q' ORDER BY ALL;
-- > x | y
-- > p | NULL
-- > q | NULL
-- > r | 20
-- > s | NULL
-- > t | NULL
SELECT x, y FROM a RIGHT OUTER JOIN b ON a.k <=> b.k WHERE x IS NULL OR y > 20 ORDER BY ALL;
-- > x | y
-- > NULL | 30
-- > s | 40
SELECT *, a.k, b.k FROM a FULL JOIN b USING (k) ORDER BY x, y;
-- > k | x | y | k | k
-- > 3 | NULL | 30 | NULL | 3
-- > NULL | NULL | 40 | NULL | NULL
-- > 1 | p | NULL | 1 | NULL
-- > 2 | q | 10 | 2 | 2
-- > 2 | q | 20 | 2 | 2
-- > 2 | r | 10 | 2 | 2
-- > 2 | r | 20 | 2 | 2
-- > NULL | s | NULL | NULL | NULL
-- > 4 | t | NULL | 4 | 4
SELECT b.* FROM a NATURAL JOIN b WHERE x = 'q' ORDER BY y;
-- > k | y
-- > 2 | 10
-- > 2 | 20
SELECT x FROM a LEFT SEMI JOIN b ON a.k > b.k ORDER BY x;
-- > x
-- > t
SELECT * FROM a ANTI JOIN b USING (k) ORDER BY x;
-- > k | x
-- > 1 | p
-- > NULL | s
SELECT count(*) FROM a, b CROSS JOIN range(3) WHERE id < a.k;
-- > count(1)
-- > 40
SELECT * EXCEPT (b.k, x) FROM (a JOIN b ON a.k = b.k + 1) ORDER BY ALL;
-- > k | y
-- > 4 | 30
SELECT count(*) FROM VALUES (double('NaN')), (-0.0D), (NULL) l(v) JOIN VALUES (double('NaN')), (0.0D), (NULL) r(v) USING (v);
-- > count(1)
-- > 2
SELECT k FROM a JOIN b ON a.k = b.k;
-- > error AMBIGUOUS_REFERENCE: k names more than one column
-- >   next:  qualify it with its table, or rename one of the columns with AS
SELECT * FROM a JOIN b USING (x);
-- > error UNRESOLVED_USING_COLUMN_FOR_JOIN: the right side of the join has no column x
-- >   next:  USING takes columns that both sides have; for others, write ON
SELECT k FROM a UNION SELECT k FROM b ORDER BY k;
-- > k
-- > NULL
-- > 1
-- > 2
-- > 3
-- > 4
SELECT k FROM a INTERSECT ALL SELECT k FROM b ORDER BY k;
-- > k
-- > NULL
-- > 2
-- > 2
-- > 4
SELECT k FROM a EXCEPT ALL SELECT 2 ORDER BY k;
-- > k
-- > NULL
-- > 1
-- > 2
-- > 4
SELECT 1 AS n UNION ALL SELECT 2.5 INTERSECT SELECT 2.5 EXCEPT SELECT 3 ORDER BY n;
-- > n
-- > 1.0
-- > 2.5
SELECT k FROM a UNION SELECT * FROM b;
-- > error NUM_COLUMNS_MISMATCH: the left side of UNION has 1 columns, and the right side 2
-- >   next:  select the same columns on both sides
WITH u(n) AS (SELECT k FROM a), a AS (WITH u AS (SELECT n + 1 AS n FROM u) SELECT * FROM u) SELECT * FROM u JOIN a USING (n) ORDER BY n;
-- > n
-- > 2
-- > 2
-- Each side reads only the files and columns that it needs.
EXPLAIN SELECT y FROM a, b WHERE a.k = b.k AND x = 'q';
-- > plan
-- > Project y
-- >   Inner join on (k = k)
-- >     - holds the first input, hashed by its keys
-- >     Scan a at version 1
-- >       - columns: k
-- >       - filter: (x = q)
-- >       - files: 1 of 5 read, 4 skipped by partition values
-- >     Scan b at version 1
-- >       - columns: k, y
-- >       - files: 1 of 1 read
-- Each reference has its own version.
INSERT INTO b VALUES (9, 90);
-- > num_affected_rows | num_inserted_rows
-- > 1 | 1
SELECT * FROM b EXCEPT ALL SELECT * FROM b VERSION AS OF 1;
-- > k | y
-- > 9 | 90
WITH gone AS (SELECT 7, 70) INSERT INTO b SELECT * FROM gone;
-- > num_affected_rows | num_inserted_rows
-- > 1 | 1
-- The smaller side is held, and one that does not fit is an error.
-- session: memory-limit=64MiB
SELECT count(*) FROM b JOIN range(3000000) ON k = id;
-- > count(1)
-- > 6
SELECT count(*) FROM range(3000000) JOIN range(3000000) USING (id);
-- > error MEMORY_LIMIT_EXCEEDED: the rows that a join must hold do not fit in the <size> that the memory limit leaves them
-- >   next:  raise --memory-limit, or select fewer columns or rows; EXPLAIN shows the inputs
-- Any tail of the full name qualifies a column.
SELECT default.a.x, main.default.a.k FROM a WHERE a.k = 1;
-- > x | k
-- > p | 1
