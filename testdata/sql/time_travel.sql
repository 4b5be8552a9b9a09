-- Every spelling of time travel reads the version that was current then.
CREATE TABLE t (id INT);
-- clock: 2030-01-02T12:00:00Z
INSERT INTO t VALUES (1);
-- clock: 2030-01-03T12:00:00Z
INSERT INTO t VALUES (2);
-- clock: 2030-01-10T00:00:00Z
SELECT count(*) FROM t VERSION AS OF 0;
SELECT count(*) FROM t FOR SYSTEM_VERSION AS OF 1;
SELECT count(*) FROM t VERSION AS OF '2';
SELECT count(*) FROM t@v1;
SELECT count(*) FROM delta.`./t@v1`;
SELECT count(*) FROM t@20300102120000000;
SELECT count(*) FROM t TIMESTAMP AS OF '2030-01-03';
SELECT count(*) FROM t FOR SYSTEM_TIME AS OF '2030-01-02 11:59:59.999';
SELECT count(*) FROM t TIMESTAMP AS OF current_timestamp() - INTERVAL 7 DAYS;
-- A past time after the last commit reads the latest version.
SELECT count(*) FROM t TIMESTAMP AS OF '2030-01-09';
-- Times are in the session's zone.
SET TIME ZONE 'America/Los_Angeles';
SELECT count(*) FROM t TIMESTAMP AS OF '2030-01-03 04:00:00';
SELECT count(*) FROM t TIMESTAMP AS OF '2030-01-03 03:59:59';
RESET;
SELECT * FROM t VERSION AS OF 3;
SELECT * FROM t VERSION AS OF 'yesterday';
SELECT * FROM t TIMESTAMP AS OF '2029-12-31';
SELECT * FROM t TIMESTAMP AS OF '2031-01-01';
SELECT * FROM t TIMESTAMP AS OF '03/01/2030';
