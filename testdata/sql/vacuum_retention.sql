-- Retention counts from a file's removal, not its creation.
CREATE TABLE trips (id BIGINT) USING delta;
INSERT INTO trips VALUES (1);
INSERT INTO trips VALUES (2);
-- clock: +2160h
OPTIMIZE trips;
-- clock: +1h
VACUUM trips RETAIN 168 HOURS DRY RUN;
-- With nothing to delete, nothing is committed.
VACUUM trips;
SELECT count(*) FROM trips VERSION AS OF 1;
-- clock: +168h
EXPLAIN VACUUM trips;
VACUUM trips DRY RUN;
VACUUM trips RETAIN 7 DAYS;
SELECT count(*) FROM trips;
SELECT count(*) FROM trips VERSION AS OF 1;
DESCRIBE HISTORY trips LIMIT 3;
