-- DELETE takes the rows for which its condition is true, and touches no other file.
CREATE TABLE orders (id INT, customer STRING, day INT) PARTITIONED BY (day);
INSERT INTO orders VALUES (1, 'ann', 1), (2, 'bob', 1), (3, NULL, 2), (4, 'ann', 2), (5, 'cy', 3), (6, 'di', 4);
EXPLAIN DELETE FROM orders WHERE day = 4;
EXPLAIN DELETE FROM orders WHERE id = 2;
-- session: dry-run
DELETE FROM orders WHERE customer <> 'ann';
-- session: strict acknowledge-destructive
DELETE FROM orders;
DELETE FROM orders AS o WHERE o.customer <> 'ann' AND day < 4;
DELETE FROM orders WHERE day = 4;
SELECT * FROM orders ORDER BY id;
DELETE FROM orders WHERE id;
DELETE FROM orders WHERE id = max(id);
DELETE FROM orders WHERE 1 / (id - 4) < 0;
-- REPLACE WHERE swaps the matching rows for others that must match too.
INSERT INTO orders REPLACE WHERE day = 2 VALUES (7, 'eve', 2), (8, 'fay', 3);
INSERT INTO orders REPLACE WHERE day = 2 VALUES (7, 'eve', NULL);
INSERT INTO orders REPLACE WHERE day = 2 SELECT id * 10, customer, day FROM orders WHERE id = 4;
SELECT * FROM orders ORDER BY id;
-- An append-only table refuses them all.
ALTER TABLE orders SET TBLPROPERTIES ('delta.appendOnly' = 'true');
DELETE FROM orders WHERE id = 1;
UPDATE orders SET id = 0;
INSERT INTO orders REPLACE WHERE day = 2 VALUES (7, 'eve', 2);
TRUNCATE TABLE orders;
ALTER TABLE orders SET TBLPROPERTIES ('delta.appendOnly' = 'false');
TRUNCATE TABLE orders;
SELECT count(*) FROM orders;
SELECT count(*) FROM orders VERSION AS OF 1;
