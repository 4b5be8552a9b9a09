-- A query reads only the columns and files that it needs.
CREATE TABLE events (id BIGINT, note STRING, shard INT) USING delta PARTITIONED BY (shard);
INSERT INTO events SELECT id, 'early', id % 2 FROM range(10);
-- > num_affected_rows | num_inserted_rows
-- > 10 | 10
INSERT INTO events SELECT id, 'late', id % 2 FROM range(10, 20);
-- > num_affected_rows | num_inserted_rows
-- > 10 | 10
INSERT INTO events VALUES (20, NULL, NULL);
-- > num_affected_rows | num_inserted_rows
-- > 1 | 1

EXPLAIN SELECT id FROM events WHERE shard = 1 AND id > 15 ORDER BY id DESC LIMIT 1;
-- > plan
-- > Limit 1
-- >   Sort by id DESC
-- >     - needs only the first 1 row
-- >     Scan events at version 3
-- >       - columns: id
-- >       - filter: ((shard = 1) AND (id > 15))
-- >       - files: 1 of 5 read, 3 skipped by partition values, 1 skipped by statistics
-- >       - row groups in those files: 1 of 1 read, 0 skipped by statistics
SELECT id FROM events WHERE shard = 1 AND id > 15 ORDER BY id DESC LIMIT 1;
-- > id
-- > 19
EXPLAIN SELECT max(n) FROM (SELECT id AS n, upper(note) AS loud FROM events) WHERE n < 5;
-- > plan
-- > Aggregate max(n)
-- >   Project n
-- >     Scan events at version 3
-- >       - columns: id
-- >       - filter: (n < 5)
-- >       - files: 2 of 5 read, 3 skipped by statistics
-- >       - row groups in those files: 2 of 2 read, 0 skipped by statistics
SELECT max(n) FROM (SELECT id AS n, upper(note) AS loud FROM events) WHERE n < 5;
-- > max(n)
-- > 4
EXPLAIN SELECT note FROM events LIMIT 6;
-- > plan
-- > Limit 6
-- >   Scan events at version 3
-- >     - columns: note
-- >     - files: 2 of 5 read, 3 skipped by the limit
SELECT count(*) FROM (SELECT note FROM events LIMIT 6);
-- > count(1)
-- > 6

-- Whole files are counted from metadata.
EXPLAIN SELECT count(*) FROM events WHERE shard = 0 OR shard IS NULL;
-- > plan
-- > Values: 1 row
-- >   - counted from the metadata of 3 of 5 files of events at version 3; none is read
SELECT count(*) FROM events WHERE shard = 0 OR shard IS NULL;
-- > count(1)
-- > 11
SELECT count(*) FROM events VERSION AS OF 1;
-- > count(1)
-- > 10
SELECT count(*), count(note) FROM events WHERE shard IS NULL;
-- > count(1) | count(note)
-- > 1 | 0

-- A condition on a partition fails only if a row reaches it.
SELECT count(*) FROM events WHERE id % 2 = 1 AND 1 DIV shard = 1;
-- > count(1)
-- > 10
SELECT count(*) FROM events WHERE 1 DIV shard = 1;
-- > error DIVIDE_BY_ZERO: division by zero
-- >   next:  divide by nullif(divisor, 0) to get NULL instead
