-- DESCRIBE HEALTH finds what slows a table down, and learns from the filters of queries.
CREATE TABLE visits (id BIGINT, user_id BIGINT);
DESCRIBE HEALTH visits;
-- > check | subject | status | value | detail | fix
-- > small_files | NULL | ok | 0.0 | no files under <size> can be merged | NULL
-- > deleted_rows | NULL | ok | 0.0 | no row is marked as deleted | NULL
-- > missing_statistics | NULL | ok | 0.0 | every file has statistics | NULL
-- > checkpoint | NULL | ok | 1.0 | each reader replays 1 commit | NULL
-- > retention | NULL | ok | 7.0 | removed files are kept for 7 days and the log for 30 days | NULL
-- > notice: visits is healthy
INSERT INTO visits SELECT id, id % 10 FROM range(0, 10);
-- > num_affected_rows | num_inserted_rows
-- > 10 | 10
INSERT INTO visits SELECT id, id % 10 FROM range(10, 20);
-- > num_affected_rows | num_inserted_rows
-- > 10 | 10
INSERT INTO visits SELECT id, id % 10 FROM range(20, 30);
-- > num_affected_rows | num_inserted_rows
-- > 10 | 10
INSERT INTO visits SELECT id, id % 10 FROM range(30, 40);
-- > num_affected_rows | num_inserted_rows
-- > 10 | 10
INSERT INTO visits SELECT id, id % 10 FROM range(40, 50);
-- > num_affected_rows | num_inserted_rows
-- > 10 | 10
DESCRIBE HEALTH visits;
-- > check | subject | status | value | detail | fix
-- > file_sizes | under <size> | ok | 5.0 | 5 files, <size> | NULL
-- > small_files | NULL | advice | 5.0 | 5 files under <size> (<size> in all) could be merged into 1 file | OPTIMIZE visits
-- > deleted_rows | NULL | ok | 0.0 | no row is marked as deleted | NULL
-- > missing_statistics | NULL | ok | 0.0 | every file has statistics | NULL
-- > checkpoint | NULL | ok | 6.0 | each reader replays 6 commits | NULL
-- > retention | NULL | ok | 7.0 | removed files are kept for 7 days and the log for 30 days | NULL
-- > point_filter | id | ok | 0.2 | a value opens 1 file, 20% | NULL
-- > point_filter | user_id | ok | 1.0 | a value opens 5 files, 100% | NULL
-- > notice: for advice on the order of rows, have filters counted: ALTER TABLE visits ENABLE PREDICTIVE OPTIMIZATION
-- > notice: visits has 1 piece of advice

-- Three filters on a column that no file can be skipped by.
ALTER TABLE visits SET TBLPROPERTIES ('lakesql.predictiveOptimization.enabled' = 'true');
SELECT count(*) FROM visits WHERE user_id = 1;
-- > count(1)
-- > 5
SELECT count(*) FROM visits WHERE user_id IN (2, 3);
-- > count(1)
-- > 10
SELECT count(*) FROM visits WHERE user_id > 8;
-- > count(1)
-- > 5
DESCRIBE HEALTH visits;
-- > check | subject | status | value | detail | fix
-- > file_sizes | under <size> | ok | 5.0 | 5 files, <size> | NULL
-- > small_files | NULL | advice | 5.0 | 5 files under <size> (<size> in all) could be merged into 1 file | OPTIMIZE visits ZORDER BY (user_id)
-- > deleted_rows | NULL | ok | 0.0 | no row is marked as deleted | NULL
-- > missing_statistics | NULL | ok | 0.0 | every file has statistics | NULL
-- > checkpoint | NULL | ok | 7.0 | each reader replays 7 commits | NULL
-- > retention | NULL | ok | 7.0 | removed files are kept for 7 days and the log for 30 days | NULL
-- > point_filter | id | ok | 0.2 | a value opens 1 file, 20% | NULL
-- > point_filter | user_id | ok | 1.0 | a value opens 5 files, 100% | NULL
-- > filter_use | user_id | ok | 3.0 | 3 statements filtered on it in the last 30 days | NULL
-- > zorder | user_id | advice | 1.0 | in the last 30 days, 3 statements filtered on user_id, where one value opens 100% of the files | OPTIMIZE visits ZORDER BY (user_id)
-- > notice: visits has 2 pieces of advice
OPTIMIZE visits ZORDER BY (user_id);
-- > version | files_before | files_after | bytes_before | bytes_after | removed_files | added_files | copied_row_groups
-- > 7 | 5 | 1 | <bytes> | <bytes> | 5 | 1 | 0
DESCRIBE HEALTH visits;
-- > check | subject | status | value | detail | fix
-- > file_sizes | under <size> | ok | 1.0 | 1 file, <size> | NULL
-- > small_files | NULL | ok | 0.0 | no files under <size> can be merged | NULL
-- > deleted_rows | NULL | ok | 0.0 | no row is marked as deleted | NULL
-- > missing_statistics | NULL | ok | 0.0 | every file has statistics | NULL
-- > checkpoint | NULL | ok | 8.0 | each reader replays 8 commits | NULL
-- > retention | NULL | ok | 7.0 | removed files are kept for 7 days and the log for 30 days | NULL
-- > clustering | user_id | ok | 0.0 | every file is in this order | NULL
-- > point_filter | id | ok | 1.0 | a value opens 1 file, 100% | NULL
-- > point_filter | user_id | ok | 1.0 | a value opens 1 file, 100% | NULL
-- > filter_use | user_id | ok | 3.0 | 3 statements filtered on it in the last 30 days | NULL
-- > notice: visits is healthy
DESCRIBE HEALTH nothing;
-- > error TABLE_OR_VIEW_NOT_FOUND: there is no table nothing in <warehouse>
-- >   next:  SHOW TABLES lists them; pass --warehouse to look elsewhere, or write a path as delta.`path`

-- A period too long to count in is never shown as a number of days.
CREATE TABLE kept (id INT);
ALTER TABLE kept SET TBLPROPERTIES ('delta.deletedFileRetentionDuration' = 'interval 1000000 weeks');
-- > notice: time travel is sure to reach back only 30 days, not for ever: removed files are kept that long, but the log may be cleaned sooner; set delta.logRetentionDuration to keep it too
DESCRIBE HEALTH kept;
-- > check | subject | status | value | detail | fix
-- > small_files | NULL | ok | 0.0 | no files under <size> can be merged | NULL
-- > deleted_rows | NULL | ok | 0.0 | no row is marked as deleted | NULL
-- > missing_statistics | NULL | ok | 0.0 | every file has statistics | NULL
-- > checkpoint | NULL | ok | 2.0 | each reader replays 2 commits | NULL
-- > retention | NULL | warning | 30.0 | removed files are kept for ever and the log for 30 days, so files are stored for versions that no longer read | ALTER TABLE kept SET TBLPROPERTIES ('delta.logRetentionDuration' = 'interval 1000000 weeks')
-- > notice: kept has 1 warning
