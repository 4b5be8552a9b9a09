-- ZORDER BY clusters each partition once, and later runs take only what is new.
-- clock: 2030-01-01T00:00:00Z
CREATE TABLE grid (x BIGINT, y BIGINT, flag BOOLEAN, tags ARRAY<STRING>, p STRING) PARTITIONED BY (p);
INSERT INTO grid SELECT id % 4, id DIV 4, id = 0, NULL, 'a' FROM range(16);
INSERT INTO grid SELECT id, id, false, NULL, 'b' FROM range(3);
OPTIMIZE grid ZORDER BY (x, y) DRY RUN;
OPTIMIZE grid ZORDER BY (x, y);
SELECT x, y FROM grid WHERE p = 'a' LIMIT 8;
OPTIMIZE grid ZORDER BY (X, Y);

-- New rows in one partition leave the other alone.
INSERT INTO grid VALUES (9, 9, true, NULL, 'a');
OPTIMIZE grid ZORDER BY (x, y) DRY RUN;
-- A plain OPTIMIZE does not merge them into the clustered file.
OPTIMIZE grid;
OPTIMIZE grid ZORDER BY (x, y);

-- VORDER keeps the clustering, and is not repeated either.
OPTIMIZE grid VORDER DRY RUN;
OPTIMIZE grid VORDER;
OPTIMIZE grid ZORDER BY (x, y) VORDER;
-- Other columns start over.
OPTIMIZE grid WHERE p = 'b' ZORDER BY (flag, y);
SELECT p, count(*), sum(x), sum(y) FROM grid GROUP BY p ORDER BY p;

OPTIMIZE grid ZORDER BY (falg);
OPTIMIZE grid ZORDER BY (p);
OPTIMIZE grid ZORDER BY (tags);
OPTIMIZE grid ZORDER BY (x, x);
ALTER TABLE grid SET TBLPROPERTIES ('delta.dataSkippingNumIndexedCols' = '1');
OPTIMIZE grid ZORDER BY (y);
