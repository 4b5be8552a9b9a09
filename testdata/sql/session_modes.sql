-- What --read-only, --strict and --dry-run let through.
CREATE TABLE t AS SELECT 1 AS id;
-- session: read-only
INSERT INTO t VALUES (2);
-- > error READ_ONLY: this statement writes, and --read-only forbids that
-- >   next:  add --dry-run to see its plan, or drop --read-only
VACUUM t DRY RUN;
-- > path | size_bytes | reason | since
-- > notice: would delete 0 files (0 B); versions that would stop being readable: none
-- session: strict
VACUUM t;
-- > error STRICT_NEEDS_RETENTION: under --strict, VACUUM needs an explicit retention
-- >   next:  add one, such as RETAIN 168 HOURS
VACUUM t RETAIN 7 DAYS;
-- > error STRICT_NEEDS_ACKNOWLEDGEMENT: this statement deletes rows or files, which --strict does not allow unasked
-- >   next:  preview it with --dry-run, then pass --acknowledge-destructive
INSERT OVERWRITE t VALUES (2);
-- > error STRICT_NEEDS_ACKNOWLEDGEMENT: this statement deletes rows or files, which --strict does not allow unasked
-- >   next:  preview it with --dry-run, then pass --acknowledge-destructive
INSERT INTO t VALUES (2);
-- > num_affected_rows | num_inserted_rows
-- > 1 | 1
-- session: strict acknowledge-destructive
VACUUM t RETAIN 7 DAYS;
-- > path | deleted_files | deleted_bytes | retained_files | retained_bytes | reclaimable_after
-- > <warehouse>/t | 0 | 0 | 0 | 0 | NULL
-- session: dry-run
CREATE TABLE u (id INT, day DATE) PARTITIONED BY (day) TBLPROPERTIES (team = 'web');
-- > plan
-- > Create table u at <warehouse>/u
-- >   - column id int
-- >   - column day date, partitioned
-- >   - set 'team' = 'web'
INSERT OVERWRITE t VALUES (3);
-- > plan
-- > Overwrite t at version 1
-- >   - removes 2 of 2 files, with 2 rows
-- >   Values: 1 row
OPTIMIZE t;
-- > partition | action | files | size_bytes
-- > NULL | compact | 2 | <bytes>
-- > notice: would rewrite 2 files (<size>) of 2, aiming at files of <size>
DROP TABLE t PURGE;
-- > plan
-- > Purge table t
-- >   - delete 4 files (<size>) in <warehouse>/t
SELECT * FROM t;
-- > id
-- > 1
-- > 2
