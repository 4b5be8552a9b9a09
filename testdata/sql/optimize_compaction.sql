-- OPTIMIZE merges small files within each partition, and changes no row.
-- clock: 2030-01-01T00:00:00Z
CREATE TABLE orders (id BIGINT, day DATE) PARTITIONED BY (day);
OPTIMIZE orders;
INSERT INTO orders VALUES (1, DATE '2026-01-01'), (2, DATE '2026-01-02'), (3, NULL);
INSERT INTO orders VALUES (4, DATE '2026-01-01'), (5, DATE '2026-01-02'), (6, NULL);
INSERT INTO orders VALUES (7, DATE '2026-01-02'), (8, DATE '2026-01-03');
OPTIMIZE orders DRY RUN;
OPTIMIZE orders WHERE day > '2027-01-01';
OPTIMIZE orders WHERE day >= '2026-01-02';
OPTIMIZE orders;
-- A second run commits nothing.
OPTIMIZE orders;
SELECT * FROM orders ORDER BY id;
SELECT id FROM orders WHERE day IS NULL ORDER BY id;
SELECT count(*) FROM orders VERSION AS OF 2;

-- A condition on a data column picks whole files, and drops no row.
CREATE TABLE events (id BIGINT);
INSERT INTO events VALUES (1), (2);
INSERT INTO events VALUES (3), (40);
INSERT INTO events VALUES (50);
OPTIMIZE events WHERE id > 10;
SELECT count(*), sum(id) FROM events;
OPTIMIZE events WHERE missing > 10;

-- Large row groups are copied, unless the session says otherwise.
CREATE TABLE loads AS SELECT id FROM range(100000);
INSERT INTO loads SELECT id FROM range(100000);
OPTIMIZE loads;
INSERT INTO loads SELECT id FROM range(100000);
SET lakesql.optimize.copyRowGroups = false;
OPTIMIZE loads;
SELECT count(*), sum(id) FROM loads;

-- A session's dry run only lists the work.
-- session: dry-run
OPTIMIZE events;
SELECT count(*) FROM events VERSION AS OF 5;
