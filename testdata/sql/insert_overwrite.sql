-- INSERT OVERWRITE replaces the table, the partitions that it names, or those that it writes to.
CREATE TABLE visits (n INT, site STRING, week INT) USING delta PARTITIONED BY (site, week);
INSERT INTO visits VALUES (1, 'a', 1), (2, 'a', 2), (3, 'b', 1), (4, NULL, 1);
-- > num_affected_rows | num_inserted_rows
-- > 4 | 4

EXPLAIN INSERT OVERWRITE visits PARTITION (site = 'a', week) VALUES (5, 1);
-- > plan
-- > Overwrite visits at version 1
-- >   - partitions: (site <=> 'a')
-- >   - removes 2 of 4 files, with 2 rows
-- >   Values: 1 row
INSERT OVERWRITE visits PARTITION (site = 'a', week) VALUES (5, 1);
-- > num_affected_rows | num_inserted_rows
-- > 1 | 1
INSERT OVERWRITE visits PARTITION (site = NULL, week = '1') VALUES (6);
-- > num_affected_rows | num_inserted_rows
-- > 1 | 1
SELECT * FROM visits ORDER BY n;
-- > n | site | week
-- > 3 | b | 1
-- > 5 | a | 1
-- > 6 | NULL | 1

-- A value that would be stored as another does not stand for that one's partition.
INSERT OVERWRITE visits PARTITION (site = 'a', week = 1.5) VALUES (0);
-- > error CAST_INVALID_INPUT: '1.5' is not a valid int
-- >   next:  correct the value, or use try_cast to get NULL instead
INSERT OVERWRITE visits PARTITION (site = '', week = 1) VALUES (0);
-- > error INVALID_PARTITION_VALUE: an empty value of site is stored as NULL, so this would replace the rows in which it is NULL
-- >   next:  if that is meant, write site = NULL

SET spark.sql.sources.partitionOverwriteMode = dynamic;
INSERT OVERWRITE visits VALUES (7, 'b', 1), (8, 'b', 2), (9, '', 1);
-- > num_affected_rows | num_inserted_rows
-- > 3 | 3
INSERT OVERWRITE visits SELECT * FROM visits WHERE n < 0;
-- > num_affected_rows | num_inserted_rows
-- > 0 | 0
SELECT * FROM visits ORDER BY n;
-- > n | site | week
-- > 5 | a | 1
-- > 7 | b | 1
-- > 8 | b | 2
-- > 9 | NULL | 1
RESET spark.sql.sources.partitionOverwriteMode;

-- A table can be overwritten from itself, and put back from its past.
INSERT OVERWRITE visits SELECT n * 10, site, week FROM visits WHERE site = 'b';
-- > num_affected_rows | num_inserted_rows
-- > 2 | 2
SELECT * FROM visits ORDER BY n;
-- > n | site | week
-- > 70 | b | 1
-- > 80 | b | 2
INSERT OVERWRITE visits SELECT * FROM visits WHERE n < 0;
-- > num_affected_rows | num_inserted_rows
-- > 0 | 0
SELECT count(*) FROM visits;
-- > count(1)
-- > 0
INSERT OVERWRITE visits SELECT * FROM visits VERSION AS OF 1;
-- > num_affected_rows | num_inserted_rows
-- > 4 | 4
SELECT * FROM visits ORDER BY n;
-- > n | site | week
-- > 1 | a | 1
-- > 2 | a | 2
-- > 3 | b | 1
-- > 4 | NULL | 1

ALTER TABLE visits SET TBLPROPERTIES ('delta.appendOnly' = 'true');
INSERT OVERWRITE visits VALUES (0, 'a', 1);
-- > error DELTA_CANNOT_MODIFY_APPEND_ONLY: the table is append-only, so its rows cannot be deleted or overwritten
-- >   next:  to allow it, set the table property delta.appendOnly to false
INSERT INTO visits VALUES (0, 'a', 1);
-- > num_affected_rows | num_inserted_rows
-- > 1 | 1
