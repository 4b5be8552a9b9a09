-- MERGE WITH SCHEMA EVOLUTION adds the source's columns in the commit of the rows. The Delta table's rows are those that Spark gives.
CREATE TABLE t (id INT, a STRING, own INT, s STRUCT<x: INT>) USING delta TBLPROPERTIES ('delta.enableChangeDataFeed' = 'true');
INSERT INTO t VALUES (1, 'a', 7, struct(1)), (3, 'c', 9, struct(3)), (4, 'd', 0, NULL);
-- > num_affected_rows | num_inserted_rows
-- > 3 | 3
MERGE WITH SCHEMA EVOLUTION INTO t USING (SELECT * FROM VALUES (1L, 'A', 1.5, named_struct('y', 1, 'x', 2)), (2L, 'B', 2.5, named_struct('y', 2, 'x', 2)) s(id, a, extra, s)) n ON t.id = n.id WHEN MATCHED AND extra > 1 THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *;
-- > notice: schema evolution: add column extra decimal(2,1)
-- > notice: schema evolution: add column s.y int
-- > num_affected_rows | num_updated_rows | num_deleted_rows | num_inserted_rows
-- > 2 | 1 | 0 | 1
SELECT * FROM t ORDER BY id;
-- > id | a | own | s | extra
-- > 1 | A | 7 | {2, 1} | 1.5
-- > 2 | B | NULL | {2, 2} | 2.5
-- > 3 | c | 9 | {3, null} | NULL
-- > 4 | d | 0 | NULL | NULL
SELECT _change_type, id, extra, s FROM table_changes('t', 2) ORDER BY 1;
-- > _change_type | id | extra | s
-- > insert | 2 | 2.5 | {2, 2}
-- > update_postimage | 1 | 1.5 | {2, 1}
-- > update_preimage | 1 | NULL | {1, null}
-- SET * keeps the struct fields that the source lacks, and INSERT * leaves them NULL.
MERGE WITH SCHEMA EVOLUTION INTO t USING (SELECT * FROM VALUES (1, named_struct('y', 9)), (2, NULL), (4, NULL), (5, named_struct('y', 5)) s(id, s)) n ON t.id = n.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *;
-- > num_affected_rows | num_updated_rows | num_deleted_rows | num_inserted_rows
-- > 4 | 3 | 0 | 1
SELECT id, a, s FROM t ORDER BY id;
-- > id | a | s
-- > 1 | A | {2, 9}
-- > 2 | B | {2, null}
-- > 3 | c | {3, null}
-- > 4 | d | NULL
-- > 5 | NULL | {null, 5}
-- Without *, only what is set is added, with the source's type.
MERGE WITH SCHEMA EVOLUTION INTO t USING (SELECT 1 AS id, 5 AS p, 6 AS q, 7 AS unused) n ON t.id = n.id WHEN MATCHED THEN UPDATE SET p = n.q + 1, q = n.q;
-- > notice: schema evolution: add column p int
-- > notice: schema evolution: add column q int
-- > num_affected_rows | num_updated_rows | num_deleted_rows | num_inserted_rows
-- > 1 | 1 | 0 | 0
MERGE WITH SCHEMA EVOLUTION INTO t USING (SELECT 1 AS id, 5 AS r) n ON t.id = n.id WHEN MATCHED THEN UPDATE SET nowhere = n.r;
-- > error UNRESOLVED_COLUMN: there is no column nowhere
-- >   next:  the columns are id, a, own, s, extra, p, q
-- The columns are added even if no row changes, but not if the statement fails.
MERGE WITH SCHEMA EVOLUTION INTO t USING (SELECT 100 AS id, 5 AS r) n ON t.id = n.id WHEN MATCHED THEN UPDATE SET *;
-- > notice: schema evolution: add column r int
-- > num_affected_rows | num_updated_rows | num_deleted_rows | num_inserted_rows
-- > 0 | 0 | 0 | 0
MERGE WITH SCHEMA EVOLUTION INTO t USING (SELECT 5000000000 AS id, 5 AS never) n ON t.id = n.id WHEN NOT MATCHED THEN INSERT *;
-- > error CAST_OVERFLOW_IN_TABLE_INSERT: 5000000000 does not fit int for column id
-- >   state: nothing was committed
-- >   next:  use a wider type, or try_cast to get NULL instead
ALTER TABLE t SET TBLPROPERTIES ('delta.enableTypeWidening' = 'true');
-- > notice: this raises the table's protocol (reader version 3, writer version 7), which UNSET does not undo; older engines may refuse the table
MERGE WITH SCHEMA EVOLUTION INTO t USING (SELECT 5000000000 AS id, 10.25 AS extra) n ON t.id = n.id WHEN NOT MATCHED THEN INSERT *;
-- > warning: Spark does not read the change data feed across the widening of a column
-- > notice: schema evolution: widen column id to bigint
-- > notice: schema evolution: widen column extra to decimal(4,2)
-- > num_affected_rows | num_updated_rows | num_deleted_rows | num_inserted_rows
-- > 1 | 0 | 0 | 1
SELECT * FROM t ORDER BY id;
-- > id | a | own | s | extra | p | q | r
-- > 1 | A | 7 | {2, 9} | 1.50 | 7 | 6 | NULL
-- > 2 | B | NULL | {2, null} | 2.50 | NULL | NULL | NULL
-- > 3 | c | 9 | {3, null} | NULL | NULL | NULL | NULL
-- > 4 | d | 0 | NULL | NULL | NULL | NULL | NULL
-- > 5 | NULL | NULL | {null, 5} | NULL | NULL | NULL | NULL
-- > 5000000000 | NULL | NULL | NULL | 10.25 | NULL | NULL | NULL
CREATE TABLE i (id INT, own INT, l ARRAY<STRUCT<x: INT>>) USING iceberg PARTITIONED BY (bucket(2, id));
INSERT INTO i VALUES (1, 7, array(struct(1))), (3, 9, array(struct(3))), (4, 0, NULL);
-- > num_affected_rows | num_inserted_rows
-- > 3 | 3
MERGE WITH SCHEMA EVOLUTION INTO i USING (SELECT * FROM VALUES (1L, 1.5, array(named_struct('y', 1))), (5000000000L, 2.5, NULL) s(id, extra, l)) n ON i.id = n.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT * WHEN NOT MATCHED BY SOURCE AND own = 9 THEN UPDATE SET own = 10;
-- > notice: schema evolution: add column extra decimal(2,1)
-- > notice: schema evolution: add column l.element.y int
-- > notice: schema evolution: widen column id to bigint
-- > num_affected_rows | num_updated_rows | num_deleted_rows | num_inserted_rows
-- > 3 | 2 | 0 | 1
SELECT * FROM i ORDER BY id;
-- > id | own | l | extra
-- > 1 | 7 | [{null, 1}] | 1.5
-- > 3 | 10 | [{3, null}] | NULL
-- > 4 | 0 | NULL | NULL
-- > 5000000000 | NULL | NULL | 2.5
-- session: dry-run
MERGE WITH SCHEMA EVOLUTION INTO i USING (SELECT 1 AS id, 1 AS planned) n ON i.id = n.id WHEN MATCHED THEN UPDATE SET *;
-- > notice: schema evolution: add column planned int
-- > num_affected_rows | num_updated_rows | num_deleted_rows | num_inserted_rows | num_removed_files | num_rewritten_files | num_marked_files
-- > 1 | 1 | 0 | 0 | 1 | 0 | 0
-- > notice: this was a dry run: nothing was changed
SHOW COLUMNS IN i;
-- > col_name
-- > id
-- > own
-- > l
-- > extra
