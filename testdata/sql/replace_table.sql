-- REPLACE TABLE is one more version of the same table.
REPLACE TABLE stock (id INT);
-- > error TABLE_OR_VIEW_NOT_FOUND: there is no table stock to replace
-- >   next:  use CREATE OR REPLACE TABLE
CREATE OR REPLACE TABLE stock (id INT, shop STRING) PARTITIONED BY (shop)
  TBLPROPERTIES ('delta.deletedFileRetentionDuration' = 'interval 30 days', 'team' = 'retail');
INSERT INTO stock VALUES (1, 'north'), (2, 'south'), (2, 'south');
-- > num_affected_rows | num_inserted_rows
-- > 3 | 3
EXPLAIN CREATE OR REPLACE TABLE stock AS SELECT DISTINCT id, upper(shop) AS branch FROM stock;
-- > warning: delta.deletedFileRetentionDuration falls from 30 days to 7 days, so older versions may be cleaned up sooner; set it again to keep them
-- > notice: the new definition drops these properties: delta.deletedFileRetentionDuration, team
-- > plan
-- > Replace table stock at version 1
-- >   - remove 2 files, with 3 rows
-- >   - column id int
-- >   - column branch string
-- >   Insert into stock
-- >     Distinct id, branch
-- >       Project id, branch
-- >         Scan stock at version 1
-- >           - columns: id, shop
-- >           - files: 2 of 2 read
CREATE OR REPLACE TABLE stock AS SELECT DISTINCT id, upper(shop) AS branch FROM stock;
-- > warning: delta.deletedFileRetentionDuration falls from 30 days to 7 days, so older versions may be cleaned up sooner; set it again to keep them
-- > notice: the new definition drops these properties: delta.deletedFileRetentionDuration, team
-- > notice: version 2 replaces stock; to undo that, restore version 1
SELECT * FROM stock ORDER BY id;
-- > id | branch
-- > 1 | NORTH
-- > 2 | SOUTH
SELECT * FROM stock VERSION AS OF 1 ORDER BY id;
-- > id | shop
-- > 1 | north
-- > 2 | south
-- > 2 | south
-- A query that fails leaves the table as it was.
REPLACE TABLE stock AS SELECT CAST(branch AS INT) AS n FROM stock WHERE id = 1;
-- > error CAST_INVALID_INPUT: 'NORTH' is not a valid int
-- >   state: REPLACE TABLE AS SELECT was not committed, and stock is unchanged by it
-- >   next:  correct the value, or use try_cast to get NULL instead
REPLACE TABLE stock;
-- > error DELTA_EMPTY_DATA: a table needs at least one column
-- >   next:  list the columns, or add AS SELECT
REPLACE TABLE stock (id INT) LOCATION 'elsewhere';
-- > error DELTA_TABLE_LOCATION_MISMATCH: stock is at <warehouse>/stock, not at <warehouse>/elsewhere
-- >   next:  leave LOCATION out
CREATE OR REPLACE TABLE other (id INT) LOCATION 'stock';
-- > error DELTA_CREATE_TABLE_WITH_NON_EMPTY_LOCATION: there is a table at <warehouse>/stock, but it is not other
-- >   next:  to replace it, name it by its path, or first register it with CREATE TABLE … LOCATION
REPLACE TABLE stock (n BIGINT GENERATED ALWAYS AS IDENTITY, note STRING) CLUSTER BY (note) TBLPROPERTIES ('delta.appendOnly' = 'true');
-- > notice: version 3 replaces stock; to undo that, restore version 2
INSERT INTO stock (note) VALUES ('new');
-- > num_affected_rows | num_inserted_rows
-- > 1 | 1
SELECT * FROM stock;
-- > n | note
-- > 1 | new
REPLACE TABLE stock (id INT);
-- > error DELTA_CANNOT_MODIFY_APPEND_ONLY: the table is append-only, so its rows cannot be deleted or overwritten
-- >   next:  to allow it, set the table property delta.appendOnly to false
ALTER TABLE stock UNSET TBLPROPERTIES ('delta.appendOnly');
REPLACE TABLE stock (id INT, shop STRING) PARTITIONED BY (shop);
-- > error DELTA_CLUSTERING_REPLACE_TABLE_WITH_PARTITIONED_TABLE: a table with the feature clustering cannot become a partitioned one
-- >   next:  use CLUSTER BY, or create another table
-- The protocol is never lowered.
REPLACE TABLE stock (id INT);
-- > notice: version 6 replaces stock; to undo that, restore version 5
SHOW TBLPROPERTIES stock;
-- > key | value
-- > delta.feature.appendOnly | supported
-- > delta.feature.clustering | supported
-- > delta.feature.domainMetadata | supported
-- > delta.feature.identityColumns | supported
-- > delta.feature.invariants | supported
-- > delta.minReaderVersion | 1
-- > delta.minWriterVersion | 7
RESTORE stock TO VERSION AS OF 2;
-- > notice: the protocol is not lowered: the table needs reader version 1 and writer version 7
-- > table_size_after_restore | num_of_files_after_restore | num_removed_files | num_restored_files | removed_files_size | restored_files_size
-- > <bytes> | 1 | 0 | 1 | 0 | <bytes>
-- > notice: the schema returns to struct<id:int,branch:string>
-- > notice: version 7 of stock has the rows of version 2; to undo that, restore version 6
SELECT * FROM stock ORDER BY id;
-- > id | branch
-- > 1 | NORTH
-- > 2 | SOUTH
-- session: strict
REPLACE TABLE stock (id INT);
-- > error STRICT_NEEDS_ACKNOWLEDGEMENT: this statement deletes rows or files, which --strict does not allow unasked
-- >   next:  preview it with --dry-run, then pass --acknowledge-destructive
