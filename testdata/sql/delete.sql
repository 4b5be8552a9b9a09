-- DELETE takes the rows for which its condition is true, and touches no other file.
CREATE TABLE orders (id INT, customer STRING, day INT) PARTITIONED BY (day);
INSERT INTO orders VALUES (1, 'ann', 1), (2, 'bob', 1), (3, NULL, 2), (4, 'ann', 2), (5, 'cy', 3), (6, 'di', 4);
-- > num_affected_rows | num_inserted_rows
-- > 6 | 6
EXPLAIN DELETE FROM orders WHERE day = 4;
-- > plan
-- > Delete from orders at version 1
-- >   - removes 1 of 4 files, with 1 row, without reading them
EXPLAIN DELETE FROM orders WHERE id = 2;
-- > plan
-- > Delete from orders at version 1
-- >   - rewrites the files that hold a changed row
-- >   Project (file), (position), CAST(NULL AS BIGINT)
-- >     Scan orders at version 1
-- >       - columns: id, (file), (position)
-- >       - filter: (id = 2)
-- >       - files: 1 of 4 read, 3 skipped by statistics
-- session: dry-run
DELETE FROM orders WHERE customer <> 'ann';
-- > num_affected_rows | num_updated_rows | num_deleted_rows | num_inserted_rows | num_removed_files | num_rewritten_files | num_marked_files
-- > 3 | 0 | 3 | 0 | 2 | 1 | 0
-- > notice: this was a dry run: nothing was changed
-- session: strict acknowledge-destructive
DELETE FROM orders;
-- > error STRICT_NEEDS_WHERE: under --strict, DELETE needs a WHERE
-- >   next:  add one, or empty the table with TRUNCATE TABLE
DELETE FROM orders AS o WHERE o.customer <> 'ann' AND day < 4;
-- > num_affected_rows
-- > 2
DELETE FROM orders WHERE day = 4;
-- > num_affected_rows
-- > 1
SELECT * FROM orders ORDER BY id;
-- > id | customer | day
-- > 1 | ann | 1
-- > 3 | NULL | 2
-- > 4 | ann | 2
DELETE FROM orders WHERE id;
-- > error DATATYPE_MISMATCH.FILTER_NOT_BOOLEAN: the condition is of type int, not boolean
-- >   next:  compare it with something
DELETE FROM orders WHERE id = max(id);
-- > error INVALID_WHERE_CONDITION: the aggregate function max cannot be used in WHERE
-- >   next:  aggregates belong in the select list or HAVING; to work on their results, use a subquery in FROM
DELETE FROM orders WHERE 1 / (id - 4) < 0;
-- > error DIVIDE_BY_ZERO: division by zero
-- >   state: nothing was committed
-- >   next:  divide by nullif(divisor, 0) to get NULL instead
-- REPLACE WHERE swaps the matching rows for others that must match too.
INSERT INTO orders REPLACE WHERE day = 2 VALUES (7, 'eve', 2), (8, 'fay', 3);
-- > error DELTA_REPLACE_WHERE_MISMATCH: a row with day = 3 breaks the REPLACE WHERE condition ((day = 2)) in orders
-- >   state: nothing was committed
-- >   next:  correct those rows, or leave them out with WHERE
INSERT INTO orders REPLACE WHERE day = 2 VALUES (7, 'eve', NULL);
-- > error DELTA_REPLACE_WHERE_MISMATCH: a row with day = NULL breaks the REPLACE WHERE condition ((day = 2)) in orders
-- >   state: nothing was committed
-- >   next:  correct those rows, or leave them out with WHERE
INSERT INTO orders REPLACE WHERE rand() < 0.5 VALUES (7, 'eve', 2);
-- > error DELTA_NON_DETERMINISTIC_FUNCTION_NOT_SUPPORTED: the condition of REPLACE WHERE cannot be random
-- >   next:  run a DELETE, then an INSERT
INSERT OVERWRITE orders REPLACE WHERE day = 2 VALUES (7, 'eve', 2);
-- > error DELTA_REPLACE_WHERE_WITH_DYNAMIC_PARTITION_OVERWRITE: REPLACE WHERE goes with neither OVERWRITE nor PARTITION (…)
-- >   next:  write INSERT INTO, and choose partitions in the condition
INSERT INTO orders PARTITION (day = 2) REPLACE WHERE day = 2 VALUES (7, 'eve');
-- > error DELTA_REPLACE_WHERE_WITH_DYNAMIC_PARTITION_OVERWRITE: REPLACE WHERE goes with neither OVERWRITE nor PARTITION (…)
-- >   next:  write INSERT INTO, and choose partitions in the condition
INSERT INTO orders REPLACE WHERE day = 2 SELECT id * 10, customer, day FROM orders WHERE id = 4;
-- > num_affected_rows | num_inserted_rows
-- > 1 | 1
SELECT * FROM orders ORDER BY id;
-- > id | customer | day
-- > 1 | ann | 1
-- > 40 | ann | 2
-- An append-only table refuses them all.
ALTER TABLE orders SET TBLPROPERTIES ('delta.appendOnly' = 'true');
DELETE FROM orders WHERE id = 1;
-- > error DELTA_CANNOT_MODIFY_APPEND_ONLY: the table is append-only, so its rows cannot be deleted or overwritten
-- >   next:  to allow it, set the table property delta.appendOnly to false
UPDATE orders SET id = 0;
-- > error DELTA_CANNOT_MODIFY_APPEND_ONLY: the table is append-only, so its rows cannot be deleted or overwritten
-- >   next:  to allow it, set the table property delta.appendOnly to false
INSERT INTO orders REPLACE WHERE day = 2 VALUES (7, 'eve', 2);
-- > error DELTA_CANNOT_MODIFY_APPEND_ONLY: the table is append-only, so its rows cannot be deleted or overwritten
-- >   next:  to allow it, set the table property delta.appendOnly to false
TRUNCATE TABLE orders;
-- > error DELTA_CANNOT_MODIFY_APPEND_ONLY: the table is append-only, so its rows cannot be deleted or overwritten
-- >   next:  to allow it, set the table property delta.appendOnly to false
ALTER TABLE orders SET TBLPROPERTIES ('delta.appendOnly' = 'false');
TRUNCATE TABLE orders;
-- > num_affected_rows
-- > 2
SELECT count(*) FROM orders;
-- > count(1)
-- > 0
SELECT count(*) FROM orders VERSION AS OF 1;
-- > count(1)
-- > 6
