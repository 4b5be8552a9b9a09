-- _metadata tells where a row is stored, and stays out of *.
CREATE TABLE trips (id INT, city STRING) USING delta PARTITIONED BY (city) TBLPROPERTIES (delta.enableRowTracking = true);
INSERT INTO trips VALUES (1, 'St Ives'), (2, 'St Ives');
-- > num_affected_rows | num_inserted_rows
-- > 2 | 2
INSERT INTO trips VALUES (3, 'St Ives');
-- > num_affected_rows | num_inserted_rows
-- > 1 | 1
SELECT *, _metadata.row_index, t._metadata.row_id, _metadata.row_commit_version FROM trips t ORDER BY id;
-- > id | city | row_index | row_id | row_commit_version
-- > 1 | St Ives | 0 | 0 | 1
-- > 2 | St Ives | 1 | 1 | 1
-- > 3 | St Ives | 0 | 2 | 2
SELECT count(*) FROM trips GROUP BY _metadata.file_path ORDER BY 1;
-- > count(1)
-- > 1
-- > 2
SELECT id FROM trips WHERE _metadata.file_path LIKE 'file:/%/trips/city=St\%20Ives/' || _metadata.file_name AND _metadata.file_size > 0 AND _metadata.row_index = 0 AND id > 1;
-- > id
-- > 3
OPTIMIZE trips;
-- > version | files_before | files_after | bytes_before | bytes_after | removed_files | added_files | copied_row_groups
-- > 3 | 2 | 1 | <bytes> | <bytes> | 2 | 1 | 0
SELECT id, _metadata.row_id, _metadata.row_commit_version, CAST(_metadata.file_modification_time AS DATE) day FROM trips ORDER BY id;
-- > id | row_id | row_commit_version | day
-- > 1 | 0 | 1 | 2030-01-01
-- > 2 | 1 | 1 | 2030-01-01
-- > 3 | 2 | 2 | 2030-01-01
SELECT count(DISTINCT _metadata.file_name) files FROM trips;
-- > files
-- > 1
SELECT _metadata.file_name FROM (SELECT * FROM trips);
-- > error UNRESOLVED_COLUMN: there is no column _metadata.file_name
-- >   next:  the columns are id, city
-- A table's own column of that name comes first.
CREATE TABLE own (_metadata INT) USING delta;
INSERT INTO own VALUES (7);
-- > num_affected_rows | num_inserted_rows
-- > 1 | 1
SELECT _metadata FROM own;
-- > _metadata
-- > 7
