-- What --read-only, --strict and --dry-run let through.
CREATE TABLE t AS SELECT 1 AS id;
-- session: read-only
INSERT INTO t VALUES (2);
VACUUM t DRY RUN;
-- session: strict
VACUUM t;
VACUUM t RETAIN 7 DAYS;
INSERT OVERWRITE t VALUES (2);
INSERT INTO t VALUES (2);
-- session: strict acknowledge-destructive
VACUUM t RETAIN 7 DAYS;
-- session: dry-run
CREATE TABLE u (id INT, day DATE) PARTITIONED BY (day) TBLPROPERTIES (team = 'web');
INSERT OVERWRITE t VALUES (3);
OPTIMIZE t;
DROP TABLE t PURGE;
SELECT * FROM t;
