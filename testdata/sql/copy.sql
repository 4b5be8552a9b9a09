-- Rows go out as files, and come back the same.
CREATE TABLE sent (id INT, note STRING, price DECIMAL(6, 2), day DATE);
INSERT INTO sent VALUES (1, 'a, "b"', 1.50, DATE'2024-01-31'), (2, '', NULL, NULL), (3, NULL, 1234.00, DATE'2024-02-01');
-- > num_affected_rows | num_inserted_rows
-- > 3 | 3
COPY (SELECT * FROM sent WHERE id < 3) TO './in/first.csv';
-- > path | num_rows | size_bytes
-- > <warehouse>/in/first.csv | 2 | <bytes>
COPY (SELECT * FROM sent) TO './in/first.csv';
-- > error PATH_ALREADY_EXISTS: <warehouse>/in/first.csv exists
-- >   next:  choose another name, or add (OVERWRITE)
COPY (SELECT * FROM sent) TO './sent/export.csv';
-- > error PATH_INSIDE_TABLE: <warehouse>/sent/export.csv would be among the files of the table or warehouse at <warehouse>/sent
-- >   state: nothing was written
-- >   next:  write it outside that directory
SELECT * FROM csv.`./in/*.csv` ORDER BY id;
-- > id | note | price | day
-- > 1 | a, "b" | 1.50 | 2024-01-31
-- > 2 |  | NULL | NULL
CREATE TABLE got (id INT NOT NULL, note STRING, price DECIMAL(6, 2), day DATE);
COPY INTO got FROM './in';
-- > num_affected_rows | num_inserted_rows | num_loaded_files | num_skipped_files
-- > 2 | 2 | 1 | 0

-- A second run loads only what is new.
COPY (SELECT * FROM sent WHERE id = 3) TO './in/second.csv' (DELIMITER ';');
-- > path | num_rows | size_bytes
-- > <warehouse>/in/second.csv | 1 | <bytes>
COPY INTO got FROM './in';
-- > num_affected_rows | num_inserted_rows | num_loaded_files | num_skipped_files
-- > 1 | 1 | 1 | 1
-- > notice: skipped 1 file loaded before; DELETE and RESTORE do not undo that, but COPY_OPTIONS ('force' = 'true') loads files again
COPY INTO got FROM './in';
-- > num_affected_rows | num_inserted_rows | num_loaded_files | num_skipped_files
-- > 0 | 0 | 0 | 2
-- > notice: skipped 2 files loaded before; DELETE and RESTORE do not undo that, but COPY_OPTIONS ('force' = 'true') loads files again
SELECT count(*) AS rows, count(note) AS notes FROM (SELECT * FROM got INTERSECT ALL SELECT * FROM sent);
-- > rows | notes
-- > 3 | 2

-- One bad row keeps out the good files too.
COPY (SELECT 4 AS id, 'd' AS note, 4.00 AS price, DATE'2024-02-04' AS day) TO './in/third.csv';
-- > path | num_rows | size_bytes
-- > <warehouse>/in/third.csv | 1 | <bytes>
COPY (SELECT 5 AS id, 'e' AS note, 'free' AS price, DATE'2024-02-05' AS day) TO './in/wrong.csv';
-- > path | num_rows | size_bytes
-- > <warehouse>/in/wrong.csv | 1 | <bytes>
COPY INTO got FROM './in';
-- > error MALFORMED_RECORD_IN_PARSING: <warehouse>/in/wrong.csv, line 2, column price: "free" is not a number with the decimal separator '.'
-- >   state: nothing was committed
-- >   next:  if it stands for NULL, name it in the option nullValue
SELECT count(*) FROM got;
-- > count(1)
-- > 3
-- remove: in/wrong.csv
COPY INTO got FROM './in';
-- > num_affected_rows | num_inserted_rows | num_loaded_files | num_skipped_files
-- > 1 | 1 | 1 | 2
-- > notice: skipped 2 files loaded before; DELETE and RESTORE do not undo that, but COPY_OPTIONS ('force' = 'true') loads files again

-- A file that has changed since is neither skipped nor loaded twice.
COPY (SELECT * FROM sent) TO './in/first.csv' (OVERWRITE);
-- > path | num_rows | size_bytes
-- > <warehouse>/in/first.csv | 3 | <bytes>
COPY INTO got FROM './in';
-- > error COPY_INTO_FILE_CHANGED: <warehouse>/in/first.csv has changed since it was loaded into got
-- >   state: nothing was loaded
-- >   next:  move it away; or, to add all of its rows, load it alone with COPY_OPTIONS ('force' = 'true')
TRUNCATE TABLE got;
-- > num_affected_rows
-- > 4
COPY INTO got FROM './in/first.csv' COPY_OPTIONS ('force' = 'true');
-- > num_affected_rows | num_inserted_rows | num_loaded_files | num_skipped_files
-- > 3 | 3 | 1 | 0

-- JSON Lines and Parquet.
COPY (SELECT * FROM got) TO './out/all.jsonl';
-- > path | num_rows | size_bytes
-- > <warehouse>/out/all.jsonl | 3 | <bytes>
COPY (SELECT * FROM got) TO './out/all.parquet';
-- > path | num_rows | size_bytes
-- > <warehouse>/out/all.parquet | 3 | <bytes>
COPY INTO got FROM './out';
-- > error UNSUPPORTED_FILE_FORMAT: the names of the files at ./out do not show one format
-- >   next:  add FILEFORMAT = CSV, JSON or PARQUET, or choose among the files with PATTERN
COPY INTO got FROM './out' PATTERN = '*.jsonl';
-- > num_affected_rows | num_inserted_rows | num_loaded_files | num_skipped_files
-- > 3 | 3 | 1 | 0
COPY INTO got FROM './out' PATTERN = '*.parquet';
-- > num_affected_rows | num_inserted_rows | num_loaded_files | num_skipped_files
-- > 3 | 3 | 1 | 0
SELECT *, count(*) AS copies FROM got GROUP BY id, note, price, day ORDER BY id;
-- > id | note | price | day | copies
-- > 1 | a, "b" | 1.50 | 2024-01-31 | 3
-- > 2 |  | NULL | NULL | 3
-- > 3 | NULL | 1234.00 | 2024-02-01 | 3
