-- Find the rows that a version deleted, and put them back without undoing later work.
CREATE TABLE orders (id INT, day DATE, total INT) PARTITIONED BY (day);
INSERT INTO orders VALUES (1, '2030-01-01', 10), (2, '2030-01-01', 20), (3, '2030-01-02', 30), (4, '2030-01-03', 40);
DELETE FROM orders WHERE total BETWEEN 20 AND 30;
UPDATE orders SET total = 11 WHERE id = 1;
SELECT * FROM orders VERSION AS OF 1 EXCEPT ALL SELECT * FROM orders VERSION AS OF 2 ORDER BY id;
-- What ON says of the target alone skips its files.
EXPLAIN MERGE INTO orders t USING orders VERSION AS OF 1 s ON t.id = s.id AND t.day < '2030-01-03' WHEN NOT MATCHED AND s.day < '2030-01-03' THEN INSERT *;
-- Unless a clause wants the rows that do not match.
EXPLAIN MERGE INTO orders t USING orders VERSION AS OF 1 s ON t.id = s.id AND t.day < '2030-01-03' WHEN NOT MATCHED BY SOURCE THEN DELETE;
-- session: dry-run
MERGE INTO orders t USING orders VERSION AS OF 1 s ON t.id = s.id WHEN MATCHED AND t.total != s.total THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *;
-- session:
MERGE INTO orders t
USING (SELECT * FROM orders VERSION AS OF 1 EXCEPT ALL SELECT * FROM orders VERSION AS OF 2) lost
ON t.id = lost.id
WHEN NOT MATCHED THEN INSERT *;
SELECT * FROM orders ORDER BY id;
DESCRIBE HISTORY orders LIMIT 1;
