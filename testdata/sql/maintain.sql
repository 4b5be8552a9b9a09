-- MAINTAIN does what is worth doing to the enabled tables, and says why.
CREATE TABLE events (id BIGINT) USING delta;
CREATE TABLE visits (id BIGINT, day STRING) USING delta PARTITIONED BY (day);
CREATE TABLE people (id BIGINT) USING delta TBLPROPERTIES ('delta.enableDeletionVectors' = 'true');
CREATE TABLE scratch (id BIGINT) USING delta;
INSERT INTO people SELECT id FROM range(100);
-- > num_affected_rows | num_inserted_rows
-- > 100 | 100
DELETE FROM people WHERE id < 30;
-- > num_affected_rows
-- > 30
INSERT INTO visits VALUES (1, 'mon');
-- > num_affected_rows | num_inserted_rows
-- > 1 | 1
INSERT INTO visits VALUES (2, 'mon');
-- > num_affected_rows | num_inserted_rows
-- > 1 | 1
INSERT INTO visits VALUES (3, 'mon');
-- > num_affected_rows | num_inserted_rows
-- > 1 | 1
INSERT INTO events VALUES (1);
-- > num_affected_rows | num_inserted_rows
-- > 1 | 1
-- clock: +24h
INSERT INTO visits VALUES (4, 'tue');
-- > num_affected_rows | num_inserted_rows
-- > 1 | 1
INSERT INTO visits VALUES (5, 'tue');
-- > num_affected_rows | num_inserted_rows
-- > 1 | 1
INSERT INTO visits VALUES (6, 'tue');
-- > num_affected_rows | num_inserted_rows
-- > 1 | 1
INSERT INTO events VALUES (2);
-- > num_affected_rows | num_inserted_rows
-- > 1 | 1
INSERT INTO events VALUES (3);
-- > num_affected_rows | num_inserted_rows
-- > 1 | 1
MAINTAIN;
-- > table | action | outcome | reason | files | size_bytes | detail
-- > notice: nothing was maintained: of 4 tables, none is enabled; ALTER CATALOG, SCHEMA or TABLE … ENABLE PREDICTIVE OPTIMIZATION enables tables, and MAINTAIN TABLE takes any
ALTER TABLE events SET TBLPROPERTIES ('lakesql.predictiveOptimization.enabled' = 'true');
ALTER TABLE visits SET TBLPROPERTIES ('lakesql.predictiveOptimization.enabled' = 'true');
ALTER TABLE people SET TBLPROPERTIES ('lakesql.predictiveOptimization.enabled' = 'true');
EXPLAIN MAINTAIN;
-- > plan
-- > Maintain those of 4 tables that are enabled
-- >   - compact, cluster, purge, checkpoint, vacuum and clean the log where it is worth it; DRY RUN tells where
MAINTAIN DRY RUN;
-- > table | action | outcome | reason | files | size_bytes | detail
-- > main.default.events | compact | planned | 3 small files average <size>, against a target of <size> | 3 | <bytes> | NULL
-- > main.default.visits | compact | planned | 3 small files average <size>, against a target of <size> | 3 | <bytes> | day=tue is still being written, with files from the last 30 minutes (lakesql.maintain.quietPeriod)
-- > main.default.people | purge | planned | 30 rows marked as deleted, of 100 rows in 1 file | 1 | <bytes> | NULL
-- > notice: would work on 3 of 3 tables: rewrite <size> and delete 0 B; not enabled: 1 more table
MAINTAIN;
-- > table | action | outcome | reason | files | size_bytes | detail
-- > main.default.events | compact | done | 3 small files average <size>, against a target of <size> | 3 | <bytes> | version 5 has 1 file (<size>) in their place
-- > main.default.visits | compact | done | 3 small files average <size>, against a target of <size> | 3 | <bytes> | version 8 has 1 file (<size>) in their place; day=tue is still being written, with files from the last 30 minutes (lakesql.maintain.quietPeriod)
-- > main.default.people | purge | done | 30 rows marked as deleted, of 100 rows in 1 file | 1 | <bytes> | version 4 has 1 file (<size>) in their place
-- > notice: worked on 3 of 3 tables: rewrote <size> and deleted 0 B; not enabled: 1 more table
-- The partition that was being written has to wait, and the rest is healthy.
MAINTAIN SCHEMA default;
-- > table | action | outcome | reason | files | size_bytes | detail
-- > main.default.events | none | skipped | nothing is worth doing now | NULL | NULL | NULL
-- > main.default.people | none | skipped | nothing is worth doing now | NULL | NULL | NULL
-- > main.default.visits | compact | skipped | day=tue is still being written, with files from the last 30 minutes (lakesql.maintain.quietPeriod) | 3 | <bytes> | NULL
-- > notice: worked on 0 of 3 tables: rewrote 0 B and deleted 0 B; not enabled: 1 more table
-- A named table need not be enabled.
MAINTAIN TABLE scratch;
-- > table | action | outcome | reason | files | size_bytes | detail
-- > main.default.scratch | none | skipped | nothing is worth doing now | NULL | NULL | NULL
-- > notice: worked on 0 of 1 table: rewrote 0 B and deleted 0 B
MAINTAIN TABLE missing;
-- > error TABLE_OR_VIEW_NOT_FOUND: there is no table missing in <warehouse>
-- >   next:  SHOW TABLES lists them; pass --warehouse to look elsewhere, or write a path as delta.`path`
-- clock: +192h
-- session: strict acknowledge-destructive
MAINTAIN TABLE events;
-- > table | action | outcome | reason | files | size_bytes | detail
-- > main.default.events | vacuum | skipped | under --strict, only tables that set delta.deletedFileRetentionDuration are vacuumed | NULL | NULL | NULL
-- > notice: worked on 0 of 1 table: rewrote 0 B and deleted 0 B
-- session: read-only
MAINTAIN;
-- > error READ_ONLY: this statement writes, and --read-only forbids that
-- >   next:  add --dry-run to see its plan, or drop --read-only
MAINTAIN CATALOG main DRY RUN;
-- > table | action | outcome | reason | files | size_bytes | detail
-- > main.default.events | vacuum | planned | not needed for over 7 days, the table's retention | 3 | <bytes> | ends versions 1-4
-- > main.default.people | vacuum | planned | not needed for over 7 days, the table's retention | 2 | <bytes> | ends versions 1-3
-- > main.default.visits | compact | planned | 3 small files average <size>, against a target of <size> | 3 | <bytes> | NULL
-- > main.default.visits | vacuum | planned | not needed for over 7 days, the table's retention | 3 | <bytes> | ends versions 1-7
-- > notice: would work on 3 of 3 tables: rewrite <size> and delete <size>; not enabled: 1 more table
-- session: acknowledge-destructive
ALTER TABLE people SET TBLPROPERTIES ('lakesql.vacuum.enabled' = 'false');
MAINTAIN;
-- > table | action | outcome | reason | files | size_bytes | detail
-- > main.default.events | vacuum | done | not needed for over 7 days, the table's retention | 3 | <bytes> | ends versions 1-4
-- > main.default.people | vacuum | skipped | main.default.people forbids the deletion of its files: its property lakesql.vacuum.enabled is "false" | NULL | NULL | NULL
-- > main.default.visits | compact | done | 3 small files average <size>, against a target of <size> | 3 | <bytes> | version 9 has 1 file (<size>) in their place
-- > main.default.visits | vacuum | done | not needed for over 7 days, the table's retention | 3 | <bytes> | ends versions 1-7; retaining 3 files (<size>) that the latest version does not need, reclaimable after 2030-01-17 00:00:29 UTC
-- > notice: worked on 2 of 3 tables: rewrote <size> and deleted <size>; not enabled: 1 more table
SELECT (SELECT sum(id) FROM events), (SELECT sum(id) FROM visits), (SELECT count(*) FROM people);
-- > scalarsubquery() | scalarsubquery() | scalarsubquery()
-- > 6 | 21 | 70
SET lakesql.maintain.maxTime = soon;
-- > error INVALID_CONF_VALUE: "soon" is not a valid value of lakesql.maintain.maxTime
-- >   next:  expected a length of time, such as 90s, 30m or 1h30m
