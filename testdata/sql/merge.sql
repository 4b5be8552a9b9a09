-- Each row gets the first clause of its kind whose condition is true.
CREATE TABLE stock (id INT, qty INT, note STRING) USING delta;
INSERT INTO stock VALUES (1, 10, 'a'), (2, 20, 'b'), (3, 30, 'c'), (4, 0, 'd'), (5, 50, 'e'), (NULL, 60, 'f');
-- > num_affected_rows | num_inserted_rows
-- > 6 | 6
CREATE TABLE counted (note STRING, id INT, qty INT, extra STRING) USING delta;
INSERT INTO counted VALUES ('A', 1, 11, 'x'), ('B', 2, 0, 'x'), ('C', 3, NULL, 'x'), ('G', 7, 70, 'x'), ('H', 8, 0, 'x'), (NULL, NULL, NULL, NULL);
-- > num_affected_rows | num_inserted_rows
-- > 6 | 6
MERGE INTO stock t USING counted s ON t.id = s.id
  WHEN MATCHED AND s.qty = 0 THEN DELETE
  WHEN MATCHED AND s.qty > t.qty THEN UPDATE SET qty = t.qty + s.qty, t.note = extra
  WHEN NOT MATCHED AND qty > 0 THEN INSERT *
  WHEN NOT MATCHED BY TARGET THEN INSERT (note, id) VALUES ('empty', id)
  WHEN NOT MATCHED BY SOURCE AND qty = 0 THEN DELETE
  WHEN NOT MATCHED BY SOURCE AND qty = 50 THEN UPDATE SET note = 'not counted';
-- > num_affected_rows | num_updated_rows | num_deleted_rows | num_inserted_rows
-- > 7 | 2 | 2 | 3
SELECT * FROM stock ORDER BY id, qty;
-- > id | qty | note
-- > NULL | NULL | empty
-- > NULL | 60 | f
-- > 1 | 21 | x
-- > 3 | 30 | c
-- > 5 | 50 | not counted
-- > 7 | 70 | G
-- > 8 | NULL | empty
-- An upsert matches columns by name, and ignores those that only the source has.
MERGE INTO stock USING counted ON stock.id = counted.id AND counted.id > 1 WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED AND id = 2 THEN INSERT *;
-- > num_affected_rows | num_updated_rows | num_deleted_rows | num_inserted_rows
-- > 4 | 3 | 0 | 1
SELECT * FROM stock ORDER BY id, qty;
-- > id | qty | note
-- > NULL | NULL | empty
-- > NULL | 60 | f
-- > 1 | 21 | x
-- > 2 | 0 | B
-- > 3 | NULL | C
-- > 5 | 50 | not counted
-- > 7 | 70 | G
-- > 8 | 0 | H
-- Two source rows for one target row are an error, whatever the conditions say.
CREATE TABLE twice USING delta AS SELECT * FROM VALUES (1, 1), (1, 2), (9, 3), (9, 4) AS v(id, qty);
MERGE INTO stock t USING twice s ON t.id = s.id WHEN MATCHED THEN UPDATE SET qty = s.qty;
-- > error DELTA_MULTIPLE_SOURCE_ROW_MATCHING_TARGET_ROW_IN_MERGE: several source rows would change the same row of stock
-- >   state: nothing was committed
-- >   next:  keep one source row for each key, for example with row_number()
MERGE INTO stock t USING twice s ON t.id = s.id WHEN MATCHED AND s.qty = 1 THEN DELETE;
-- > error DELTA_MULTIPLE_SOURCE_ROW_MATCHING_TARGET_ROW_IN_MERGE: several source rows would change the same row of stock
-- >   state: nothing was committed
-- >   next:  keep one source row for each key, for example with row_number()
-- But not for inserts alone, nor for a lone DELETE without a condition.
MERGE INTO stock t USING twice s ON t.id = s.id WHEN NOT MATCHED THEN INSERT (id, qty) VALUES (s.id, s.qty);
-- > num_affected_rows | num_updated_rows | num_deleted_rows | num_inserted_rows
-- > 2 | 0 | 0 | 2
MERGE INTO stock t USING twice s ON t.id = s.id WHEN MATCHED THEN DELETE;
-- > num_affected_rows | num_updated_rows | num_deleted_rows | num_inserted_rows
-- > 3 | 0 | 3 | 0
-- The source may be the target, and a value a subquery.
MERGE INTO stock t USING (SELECT id + 1 AS next FROM stock) ON id = next WHEN MATCHED THEN UPDATE SET qty = (SELECT max(qty) FROM twice);
-- > num_affected_rows | num_updated_rows | num_deleted_rows | num_inserted_rows
-- > 2 | 2 | 0 | 0
SELECT * FROM stock ORDER BY id, qty;
-- > id | qty | note
-- > NULL | NULL | empty
-- > NULL | 60 | f
-- > 2 | 0 | B
-- > 3 | 4 | C
-- > 5 | 50 | not counted
-- > 7 | 70 | G
-- > 8 | 4 | H
-- ON need not be an equality, and the source may be empty.
MERGE INTO stock t USING (SELECT 3 AS low, 5 AS high) s ON t.id BETWEEN low AND high WHEN MATCHED THEN UPDATE SET note = 'mid';
-- > num_affected_rows | num_updated_rows | num_deleted_rows | num_inserted_rows
-- > 2 | 2 | 0 | 0
MERGE INTO stock t USING (SELECT * FROM twice WHERE qty > 9) s ON t.id = s.id WHEN NOT MATCHED BY SOURCE AND t.id IS NULL THEN DELETE;
-- > num_affected_rows | num_updated_rows | num_deleted_rows | num_inserted_rows
-- > 2 | 0 | 2 | 0
SELECT * FROM stock ORDER BY id, qty;
-- > id | qty | note
-- > 2 | 0 | B
-- > 3 | 4 | mid
-- > 5 | 50 | mid
-- > 7 | 70 | G
-- > 8 | 4 | H
-- Structs are matched by the names of their fields.
CREATE TABLE shapes (id INT, size STRUCT<w: INT, h: INT>, parts ARRAY<STRUCT<a: INT, b: STRING>>) USING delta;
INSERT INTO shapes VALUES (1, struct(1, 2), NULL), (2, NULL, NULL), (3, struct(5, 6), NULL);
-- > num_affected_rows | num_inserted_rows
-- > 3 | 3
MERGE INTO shapes t USING (SELECT id, named_struct('h', 20, 'w', 10) AS size, array(named_struct('b', 'x', 'a', id), NULL) AS parts FROM range(1, 5)) s ON t.id = s.id
  WHEN MATCHED AND t.id < 3 THEN UPDATE SET t.size.h = s.size.h
  WHEN MATCHED THEN UPDATE SET *
  WHEN NOT MATCHED THEN INSERT *;
-- > num_affected_rows | num_updated_rows | num_deleted_rows | num_inserted_rows
-- > 4 | 3 | 0 | 1
SELECT * FROM shapes ORDER BY id;
-- > id | size | parts
-- > 1 | {1, 20} | NULL
-- > 2 | {null, 20} | NULL
-- > 3 | {10, 20} | [{3, x}, null]
-- > 4 | {10, 20} | [{4, x}, null]
