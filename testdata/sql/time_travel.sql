-- Every spelling of time travel reads the version that was current then.
CREATE TABLE t (id INT);
-- clock: 2030-01-02T12:00:00Z
INSERT INTO t VALUES (1);
-- > num_affected_rows | num_inserted_rows
-- > 1 | 1
-- clock: 2030-01-03T12:00:00Z
INSERT INTO t VALUES (2);
-- > num_affected_rows | num_inserted_rows
-- > 1 | 1
-- clock: 2030-01-10T00:00:00Z
SELECT count(*) FROM t VERSION AS OF 0;
-- > count(1)
-- > 0
SELECT count(*) FROM t FOR SYSTEM_VERSION AS OF 1;
-- > count(1)
-- > 1
SELECT count(*) FROM t VERSION AS OF '2';
-- > count(1)
-- > 2
SELECT count(*) FROM t@v1;
-- > count(1)
-- > 1
SELECT count(*) FROM delta.`./t@v1`;
-- > count(1)
-- > 1
SELECT count(*) FROM t@20300102120000000;
-- > count(1)
-- > 1
SELECT count(*) FROM t TIMESTAMP AS OF '2030-01-03';
-- > count(1)
-- > 1
SELECT count(*) FROM t FOR SYSTEM_TIME AS OF '2030-01-02 11:59:59.999';
-- > count(1)
-- > 0
SELECT count(*) FROM t TIMESTAMP AS OF current_timestamp() - INTERVAL 7 DAYS;
-- > count(1)
-- > 1
-- A past time after the last commit reads the latest version.
SELECT count(*) FROM t TIMESTAMP AS OF '2030-01-09';
-- > count(1)
-- > 2
-- Times are in the session's zone.
SET TIME ZONE 'America/Los_Angeles';
SELECT count(*) FROM t TIMESTAMP AS OF '2030-01-03 04:00:00';
-- > count(1)
-- > 2
SELECT count(*) FROM t TIMESTAMP AS OF '2030-01-03 03:59:59';
-- > count(1)
-- > 1
RESET;
SELECT * FROM t VERSION AS OF 3;
-- > error DELTA_VERSION_NOT_FOUND: <warehouse>/t has no version 3
-- >   next:  choose a version from 0 to 2; DESCRIBE HISTORY lists them
SELECT * FROM t VERSION AS OF 'yesterday';
-- > error TAG_NOT_FOUND: <warehouse>/t has no tag "yesterday"
-- >   next:  SHOW TAGS lists the tags, and SHOW VERSIONS the versions
SELECT * FROM t TIMESTAMP AS OF '2029-12-31';
-- > error DELTA_TIMESTAMP_EARLIER_THAN_COMMIT_RETENTION: 2029-12-31 00:00:00 UTC is before the oldest version of <warehouse>/t, which is 0, from 2030-01-01 00:00:00 UTC
-- >   next:  give a later time, or use VERSION AS OF; DESCRIBE HISTORY lists the versions
SELECT * FROM t TIMESTAMP AS OF '2031-01-01';
-- > error DELTA_TIMESTAMP_GREATER_THAN_COMMIT: 2031-01-01 00:00:00 UTC is in the future; the latest version of <warehouse>/t is 2, from 2030-01-03 12:00:00 UTC
-- >   next:  give a time that has passed, or leave out TIMESTAMP AS OF to read the latest version
SELECT * FROM t TIMESTAMP AS OF '03/01/2030';
-- > error DELTA_TIMESTAMP_INVALID: '03/01/2030' is not a timestamp
-- >   next:  write it in quotes, as '2026-05-26' or '2026-05-26 14:30:00'
