-- Erase one customer from every data file and change file.
CREATE TABLE orders (id BIGINT, email STRING, amount INT)
TBLPROPERTIES (delta.enableDeletionVectors = true, delta.enableChangeDataFeed = true);
INSERT INTO orders VALUES (1, 'ada@example.com', 10), (2, 'bo@example.com', 20), (3, 'ada@example.com', 30);
UPDATE orders SET amount = 35 WHERE id = 3;

-- DELETE only marks the rows, and REORG writes their files anew without them.
DELETE FROM orders WHERE email = 'ada@example.com';
REORG TABLE orders APPLY (PURGE);
SELECT id, amount FROM orders VERSION AS OF 2 WHERE email = 'ada@example.com' ORDER BY id;

-- The old files go once the retention period has passed.
-- clock: +169h
VACUUM orders;
SELECT * FROM orders;
