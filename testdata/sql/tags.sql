-- A tag names a version, and keeps it through VACUUM and log clean-up.
CREATE TABLE t (id BIGINT) USING delta;
INSERT INTO t VALUES (1);
-- > num_affected_rows | num_inserted_rows
-- > 1 | 1
ALTER TABLE t CREATE TAG audit;
-- > notice: only lakesql knows this tag: another engine's VACUUM ignores it, and may delete the files that it needs
-- > notice: the tag "audit" keeps version 1, of 1 data file (<size>), until it is dropped
INSERT OVERWRITE t VALUES (2);
-- > num_affected_rows | num_inserted_rows
-- > 1 | 1
INSERT OVERWRITE t VALUES (3);
-- > num_affected_rows | num_inserted_rows
-- > 1 | 1
INSERT OVERWRITE t VALUES (4);
-- > num_affected_rows | num_inserted_rows
-- > 1 | 1
EXPLAIN ALTER TABLE t CREATE TAG 'month end' AS OF VERSION 3 RETAIN 20 DAYS;
-- > notice: only lakesql knows this tag: another engine's VACUUM ignores it, and may delete the files that it needs
-- > plan
-- > Tag t at version 3
-- >   - the tag "month end" keeps version 3, of 1 data file (<size>), until 2030-01-21 00:00:06 UTC
ALTER TABLE t CREATE TAG 'month end' AS OF VERSION 3 RETAIN 20 DAYS;
-- > notice: only lakesql knows this tag: another engine's VACUUM ignores it, and may delete the files that it needs
-- > notice: the tag "month end" keeps version 3, of 1 data file (<size>), until 2030-01-21 00:00:07 UTC
SHOW TAGS t;
-- > name | version | type | state | created_at | expires_after
-- > audit | 1 | tag | active | 2030-01-01 00:00:02 | NULL
-- > month end | 3 | tag | active | 2030-01-01 00:00:07 | 2030-01-21 00:00:07
SHOW VERSIONS t;
-- > version | timestamp | operation | readable | state | expires_after | tags
-- > 4 | 2030-01-01 00:00:05 | WRITE | true | current | NULL | []
-- > 3 | 2030-01-01 00:00:04 | WRITE | true | readable | 2030-01-21 00:00:07 | [month end]
-- > 2 | 2030-01-01 00:00:03 | WRITE | true | readable | 2030-01-08 00:00:04 | []
-- > 1 | 2030-01-01 00:00:01 | WRITE | true | readable | NULL | [audit]
-- > 0 | 2030-01-01 00:00:00 | CREATE TABLE | true | readable | 2030-01-31 00:00:01 | []
SELECT * FROM t VERSION AS OF 'audit';
-- > id
-- > 1

-- Mistakes.
SELECT * FROM t VERSION AS OF 'audti';
-- > error TAG_NOT_FOUND: <warehouse>/t has no tag "audti"
-- >   next:  did you mean audit?
SELECT * FROM t VERSION AS OF '2030-01-01';
-- > error TAG_NOT_FOUND: <warehouse>/t has no tag "2030-01-01"
-- >   next:  for a time, write TIMESTAMP AS OF; SHOW TAGS lists the tags
SELECT * FROM t VERSION AS OF 1.5;
-- > error INVALID_TIME_TRAVEL_SPEC: '1.5' is neither a version number nor the name of a tag
-- >   next:  DESCRIBE HISTORY lists the versions and SHOW TAGS the tags; for a time, write TIMESTAMP AS OF
ALTER TABLE t CREATE TAG audit;
-- > error TAG_ALREADY_EXISTS: t already gives the name "audit" to version 1
-- >   next:  choose another name, or DROP TAG first
ALTER TABLE t CREATE TAG IF NOT EXISTS audit;
-- > notice: t already gives the name "audit" to version 1
ALTER TABLE t CREATE TAG '2030';
-- > error INVALID_TAG_NAME: "2030" cannot name a tag, since VERSION AS OF would take it for a version
-- >   next:  put a letter in it, as in 'v2030'
ALTER TABLE t CREATE TAG '';
-- > error INVALID_TAG_NAME: "" cannot name a tag
-- >   next:  give it a name, such as year_end
ALTER TABLE t CREATE TAG x RETAIN 0 DAYS;
-- > error INVALID_TAG_RETENTION: a tag that is retained for no time would keep nothing
-- >   next:  give RETAIN a period above 0, or leave it out to keep the tag until it is dropped
ALTER TABLE t CREATE TAG x AS OF VERSION 99;
-- > error DELTA_VERSION_NOT_FOUND: <warehouse>/t has no version 99
-- >   next:  choose a version from 0 to 4; DESCRIBE HISTORY lists them
ALTER TABLE t DROP TAG x;
-- > error TAG_NOT_FOUND: t has no tag "x"
-- >   next:  SHOW TAGS lists the tags, and SHOW VERSIONS the versions
ALTER TABLE t DROP TAG IF EXISTS x;

-- clock: +240h
VACUUM t;
-- > notice: keeping 2 files (<size>: part-<uuid>.parquet, …) that tags need; SHOW TAGS lists them
-- > path | deleted_files | deleted_bytes | retained_files | retained_bytes | reclaimable_after
-- > <warehouse>/t | 1 | <bytes> | 0 | 0 | NULL
-- > notice: versions that stopped being readable: 2
SHOW VERSIONS t;
-- > version | timestamp | operation | readable | state | expires_after | tags
-- > 6 | 2030-01-11 00:00:22.001 | VACUUM END | true | current | NULL | []
-- > 5 | 2030-01-11 00:00:22 | VACUUM START | true | readable | 2030-02-10 00:00:22.001 | []
-- > 4 | 2030-01-01 00:00:05 | WRITE | true | readable | 2030-02-10 00:00:22 | []
-- > 3 | 2030-01-01 00:00:04 | WRITE | true | readable | 2030-01-21 00:00:07 | [month end]
-- > 2 | 2030-01-01 00:00:03 | WRITE | false | vacuumed | NULL | []
-- > 1 | 2030-01-01 00:00:01 | WRITE | true | readable | NULL | [audit]
-- > 0 | 2030-01-01 00:00:00 | CREATE TABLE | true | readable | 2030-01-31 00:00:01 | []
ALTER TABLE t CREATE TAG late AS OF VERSION 2;
-- > error VERSION_FILES_MISSING: version 2 of t cannot be read: it needs 1 file that VACUUM or someone else deleted, such as <warehouse>/t/part-<uuid>.parquet
-- >   next:  the oldest version after it that still reads is 3; all that read: 0-1, 3-6

-- A lapsed tag reads until a VACUUM has taken its files.
-- clock: +264h
SHOW TAGS t;
-- > name | version | type | state | created_at | expires_after
-- > audit | 1 | tag | active | 2030-01-01 00:00:02 | NULL
-- > month end | 3 | tag | lapsed | 2030-01-01 00:00:07 | 2030-01-21 00:00:07
SELECT * FROM t VERSION AS OF 'month end';
-- > warning: the tag "month end" lapsed at 2030-01-21 00:00:07 UTC, and no longer keeps version 3 from VACUUM
-- > id
-- > 3
VACUUM t;
-- > notice: keeping 1 file (<size>: part-<uuid>.parquet) that tags need; SHOW TAGS lists them
-- > path | deleted_files | deleted_bytes | retained_files | retained_bytes | reclaimable_after
-- > <warehouse>/t | 1 | <bytes> | 0 | 0 | NULL
-- > notice: versions that stopped being readable: 3
SELECT * FROM t VERSION AS OF 'month end';
-- > warning: the tag "month end" lapsed at 2030-01-21 00:00:07 UTC, and no longer keeps version 3 from VACUUM
-- > error VERSION_FILES_MISSING: version 3 of t cannot be read: it needs 1 file that VACUUM or someone else deleted, such as <warehouse>/t/part-<uuid>.parquet
-- >   next:  the oldest version after it that still reads is 4; all that read: 0-1, 4-8

RESTORE t TO VERSION AS OF 'audit';
-- > table_size_after_restore | num_of_files_after_restore | num_removed_files | num_restored_files | removed_files_size | restored_files_size
-- > <bytes> | 1 | 1 | 1 | <bytes> | <bytes>
-- > notice: version 9 of t has the rows of version 1; to undo that, restore version 8
SELECT * FROM t;
-- > id
-- > 1
ALTER TABLE t DROP TAG audit;
-- > notice: no data file is deleted, but the tag "audit" no longer keeps version 1 from VACUUM
ALTER TABLE t CREATE TAG restored;
-- > notice: only lakesql knows this tag: another engine's VACUUM ignores it, and may delete the files that it needs
-- > notice: the tag "restored" keeps version 9, of 1 data file (<size>), until it is dropped
SHOW TAGS t;
-- > name | version | type | state | created_at | expires_after
-- > restored | 9 | tag | active | 2030-01-22 00:00:32 | NULL

-- Tags outlast a replacement of the table, and go with a purge.
CREATE OR REPLACE TABLE t USING delta AS SELECT 'new' AS name;
-- > notice: version 10 replaces t; to undo that, restore version 9
SELECT * FROM t VERSION AS OF 'restored';
-- > id
-- > 1
DROP TABLE t PURGE;
-- > warning: tags do not outlast their table: t has 1 tag, such as "restored"
CREATE TABLE t (id BIGINT) USING delta;
SHOW TAGS t;
-- > name | version | type | state | created_at | expires_after

-- A property forbids VACUUM.
ALTER TABLE t SET TBLPROPERTIES ('lakesql.vacuum.enabled' = 'never');
-- > error DELTA_INVALID_TABLE_PROPERTY_VALUE: "never" is not a valid value of lakesql.vacuum.enabled
-- >   cause: expected true or false
ALTER TABLE t SET TBLPROPERTIES ('lakesql.vacuum.enable' = 'false');
-- > warning: lakesql.vacuum.enable is stored, but means nothing to lakesql; did you mean lakesql.vacuum.enabled?
ALTER TABLE t SET TBLPROPERTIES ('LAKESQL.vacuum.enabled' = 'FALSE');
VACUUM t DRY RUN;
-- > error VACUUM_DISABLED: t forbids the deletion of its files: its property lakesql.vacuum.enabled is "false"
-- >   state: nothing was deleted
-- >   next:  to allow it: ALTER TABLE t UNSET TBLPROPERTIES ('lakesql.vacuum.enabled')
CREATE OR REPLACE TABLE t (id BIGINT) USING delta;
-- > warning: VACUUM is no longer forbidden; set lakesql.vacuum.enabled to false again to forbid it
-- > notice: the new definition drops these properties: lakesql.vacuum.enable, lakesql.vacuum.enabled
-- > notice: version 3 replaces t; to undo that, restore version 2
