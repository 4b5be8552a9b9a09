-- Find the rows that a version deleted, and put them back without undoing later work.
CREATE TABLE orders (id BIGINT, status STRING, amount DECIMAL(9, 2)) TBLPROPERTIES (delta.enableChangeDataFeed = true);
INSERT INTO orders VALUES (1, 'paid', 10.00), (2, 'open', 25.50), (3, 'open', NULL), (4, 'test', 0);
-- > num_affected_rows | num_inserted_rows
-- > 4 | 4
DELETE FROM orders WHERE status <> 'paid' AND id < 4;
-- > num_affected_rows
-- > 2
INSERT INTO orders VALUES (3, 'paid', 7.25), (5, 'open', 12.00);
-- > num_affected_rows | num_inserted_rows
-- > 2 | 2

SELECT * FROM orders VERSION AS OF 1 EXCEPT ALL SELECT * FROM orders VERSION AS OF 2 ORDER BY id;
-- > id | status | amount
-- > 2 | open | 25.50
-- > 3 | open | NULL
SELECT id, status, amount FROM table_changes('orders', 2, 2) WHERE _change_type = 'delete' ORDER BY id;
-- > id | status | amount
-- > 2 | open | 25.50
-- > 3 | open | NULL

-- Order 3 has been entered again since, and stays as it is.
MERGE INTO orders
USING (SELECT * FROM orders VERSION AS OF 1 EXCEPT ALL SELECT * FROM orders VERSION AS OF 2) AS lost
ON orders.id = lost.id
WHEN NOT MATCHED THEN INSERT *;
-- > num_affected_rows | num_updated_rows | num_deleted_rows | num_inserted_rows
-- > 1 | 0 | 0 | 1
SELECT * FROM orders ORDER BY id;
-- > id | status | amount
-- > 1 | paid | 10.00
-- > 2 | open | 25.50
-- > 3 | paid | 7.25
-- > 4 | test | 0.00
-- > 5 | open | 12.00
