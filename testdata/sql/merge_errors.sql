-- A MERGE that is in doubt changes nothing.
CREATE TABLE t (id INT NOT NULL, v STRING, box STRUCT<a: INT, b: INT>);
INSERT INTO t VALUES (1, 'a', NULL);
-- > num_affected_rows | num_inserted_rows
-- > 1 | 1
CREATE TABLE s AS VALUES (1, 'x'), (2, 'y');
MERGE INTO t USING s ON id = col1 WHEN MATCHED THEN DELETE WHEN MATCHED THEN UPDATE SET v = col2;
-- > error NON_LAST_MATCHED_CLAUSE_OMIT_CONDITION: this clause has no condition, so no row would reach a later one of its kind
-- >   next:  add AND and a condition, or make it the last
MERGE INTO t USING s ON id = col1 WHEN MATCHED THEN UPDATE SET v = col2, t.v = 'z';
-- > error DELTA_CONFLICT_SET_COLUMN: SET gives v more than one value
-- >   next:  keep one of v and t.v
MERGE INTO t USING s ON id = col1 WHEN MATCHED THEN UPDATE SET box = NULL, box.a = 1;
-- > error DELTA_CONFLICT_SET_COLUMN: SET gives box more than one value
-- >   next:  keep one of box and box.a
MERGE INTO t USING s ON id = col1 WHEN MATCHED THEN UPDATE SET s.col2 = 'z';
-- > error UNRESOLVED_COLUMN: there is no column s.col2
-- >   next:  the columns are id, v, box
MERGE INTO t USING s ON id = col1 WHEN MATCHED THEN UPDATE SET *;
-- > error DELTA_MERGE_UNRESOLVED_EXPRESSION: * needs every column of t, and the source has no id
-- >   next:  add it to the source, list the columns, or write MERGE WITH SCHEMA EVOLUTION
MERGE INTO t USING s ON id = col1 WHEN NOT MATCHED THEN INSERT (id, id) VALUES (1, 2);
-- > error DELTA_DUPLICATE_COLUMNS_ON_INSERT: INSERT names id twice
-- >   next:  name it once
MERGE INTO t USING s ON id = col1 WHEN NOT MATCHED THEN INSERT (id, box.a) VALUES (1, 2);
-- > error DELTA_UNSUPPORTED_NESTED_FIELD_IN_OPERATION: INSERT cannot name the field a
-- >   next:  give the whole of box, with named_struct
MERGE INTO t USING s ON id = col1 WHEN NOT MATCHED THEN INSERT (id, box) VALUES (1, struct(1, 2));
-- > error DELTA_UPDATE_SCHEMA_MISMATCH_EXPRESSION: struct<col1:int,col2:int> cannot be stored as struct<a:int,b:int>, since the fields have other names
-- >   next:  name the fields with named_struct, or CAST the value, which goes by position
MERGE INTO t USING s ON id = col1 WHEN NOT MATCHED THEN INSERT (v) VALUES (col2);
-- > error DELTA_INSERT_COLUMN_MISMATCH: the column id of t is NOT NULL, but gets no value
-- >   next:  add it to the inserted columns
MERGE INTO t USING s ON id = col1 WHEN NOT MATCHED THEN INSERT (id) VALUES (t.id);
-- > error DELTA_MERGE_UNRESOLVED_EXPRESSION: there is no column t.id in the source, which is all that WHEN NOT MATCHED can read
-- >   next:  the columns are col1, col2
MERGE INTO t USING s ON id = col1 WHEN NOT MATCHED BY SOURCE THEN UPDATE SET v = col2;
-- > error DELTA_MERGE_UNRESOLVED_EXPRESSION: there is no column col2 in the target, which is all that WHEN NOT MATCHED BY SOURCE can read
-- >   next:  the columns are id, v, box
MERGE INTO t USING t AS u ON t.id = u.id WHEN MATCHED THEN UPDATE SET v = v;
-- > error AMBIGUOUS_REFERENCE: v names more than one column
-- >   next:  qualify it with its table, or rename one of the columns with AS
MERGE INTO t USING t ON true WHEN MATCHED THEN DELETE;
-- > error AMBIGUOUS_REFERENCE: t names both the target and the source
-- >   next:  give one of them another name with AS
MERGE INTO t USING s ON id = col1 AND rand() < 2 WHEN MATCHED THEN DELETE;
-- > error DELTA_NON_DETERMINISTIC_FUNCTION_NOT_SUPPORTED: a condition of MERGE cannot be random
-- >   next:  draw the number in the source, with USING (SELECT …)
MERGE INTO t USING s ON id = col1 WHEN MATCHED AND id IN (SELECT 7) THEN DELETE;
-- > error DELTA_UNSUPPORTED_SUBQUERY: a condition of MERGE cannot have a subquery
-- >   next:  compute it in the source, with USING (SELECT …)
MERGE INTO t USING s ON id = col1 WHEN MATCHED AND max(id) > 0 THEN DELETE;
-- > error DELTA_AGGREGATION_NOT_SUPPORTED: a condition or value of MERGE cannot hold an aggregate or window function
-- >   next:  compute it in the source, with USING (SELECT …)
MERGE INTO t USING s ON id = col1 WHEN MATCHED AND v THEN DELETE;
-- > error DATATYPE_MISMATCH.FILTER_NOT_BOOLEAN: the condition is of type string, not boolean
-- >   next:  compare it with something
MERGE INTO t USING s ON id = col1 WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT (id) VALUES (NULL);
-- > error DELTA_NOT_NULL_CONSTRAINT_VIOLATED: the column id of t is NOT NULL, but a row has NULL there
-- >   state: nothing was committed
-- >   next:  give those rows a value, as with coalesce, or leave them out with WHERE
SELECT * FROM t;
-- > id | v | box
-- > 1 | a | NULL
-- An append-only table takes a MERGE that only inserts.
ALTER TABLE t SET TBLPROPERTIES ('delta.appendOnly' = 'true');
MERGE INTO t USING s ON id = col1 WHEN MATCHED THEN UPDATE SET v = col2;
-- > error DELTA_CANNOT_MODIFY_APPEND_ONLY: the table is append-only, so its rows cannot be deleted or overwritten
-- >   next:  to allow it, set the table property delta.appendOnly to false
MERGE INTO t USING s ON id = col1 WHEN NOT MATCHED THEN INSERT (id, v) VALUES (col1, col2);
-- > num_affected_rows | num_updated_rows | num_deleted_rows | num_inserted_rows
-- > 1 | 0 | 0 | 1
SELECT * FROM t ORDER BY id;
-- > id | v | box
-- > 1 | a | NULL
-- > 2 | y | NULL
