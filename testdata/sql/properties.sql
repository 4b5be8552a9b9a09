-- Properties are checked, and stored in the form that every engine reads.
CREATE TABLE t (id INT);
ALTER TABLE t SET TBLPROPERTIES ('delta.logRetentionDuration' = 'interval 30 days');
-- > notice: time travel is sure to reach back only 7 days, not 30 days: the log is kept that long, but VACUUM deletes removed files sooner; set delta.deletedFileRetentionDuration to keep them too
ALTER TABLE t SET TBLPROPERTIES (DELTA.DELETEDFILERETENTIONDURATION = '2 weeks', owner_team 'web');
-- > notice: time travel is sure to reach back only 14 days, not 30 days: the log is kept that long, but VACUUM deletes removed files sooner; set delta.deletedFileRetentionDuration to keep them too
SHOW TBLPROPERTIES t;
-- > key | value
-- > delta.deletedFileRetentionDuration | interval 2 weeks
-- > delta.logRetentionDuration | interval 30 days
-- > delta.minReaderVersion | 1
-- > delta.minWriterVersion | 2
-- > owner_team | web
SHOW TBLPROPERTIES t ('delta.logretentionduration');
-- > key | value
-- > delta.logRetentionDuration | interval 30 days
SHOW TBLPROPERTIES t ('absent');
-- > notice: t does not have the property 'absent'
-- > key | value
-- > absent | NULL
ALTER TABLE t SET TBLPROPERTIES ('delta.deletedFileRetentionDuration' = '1 days');
-- > warning: delta.deletedFileRetentionDuration is 1 day, less than 7 days: VACUUM may delete files that a reader or writer running for longer than that still needs
-- > notice: time travel is sure to reach back only 1 day, not 30 days: the log is kept that long, but VACUUM deletes removed files sooner; set delta.deletedFileRetentionDuration to keep them too
ALTER TABLE t SET TBLPROPERTIES ('delta.deletedFileRetentionDuration' = '90 days');
-- > notice: time travel is sure to reach back only 30 days, not 90 days: removed files are kept that long, but the log may be cleaned sooner; set delta.logRetentionDuration to keep it too
ALTER TABLE t SET TBLPROPERTIES ('delta.deletedFileRetentionDuration' = '1 month');
-- > error DELTA_INVALID_INTERVAL: delta.deletedFileRetentionDuration: "1 month" is not a valid interval: months and years have no fixed length
-- >   next:  write it like 'interval 30 days'
ALTER TABLE t SET TBLPROPERTIES ('delta.logRetentionDuraton' = '60 days');
-- > error DELTA_UNKNOWN_CONFIGURATION: Delta has no table property delta.logRetentionDuraton
-- >   next:  did you mean delta.logRetentionDuration?
ALTER TABLE t SET TBLPROPERTIES ('delta.minWriterVersion' = 101);
-- > error DELTA_INVALID_PROTOCOL_VERSION: delta.minWriterVersion cannot be 101
-- >   next:  choose a version from 1 to 7
ALTER TABLE t SET TBLPROPERTIES (a = 1, a = 2);
-- > error DUPLICATE_KEY: the property 'a' is given twice
-- >   next:  remove one of the two
EXPLAIN ALTER TABLE t SET TBLPROPERTIES ('delta.enableChangeDataFeed' = true);
-- > notice: this raises the table's protocol (reader version 1, writer version 4), which UNSET does not undo; older engines may refuse the table
-- > plan
-- > Alter table t at version 4
-- >   - set 'delta.enableChangeDataFeed' = 'true'
-- >   - raise the protocol to reader 1, writer 4
-- >   - add the feature changeDataFeed
-- >   - add the feature checkConstraints
-- >   - add the feature generatedColumns
ALTER TABLE t SET TBLPROPERTIES ('delta.enableChangeDataFeed' = true, 'delta.appendOnly' = true);
-- > notice: this raises the table's protocol (reader version 1, writer version 4), which UNSET does not undo; older engines may refuse the table
INSERT OVERWRITE t VALUES (1);
-- > error DELTA_CANNOT_MODIFY_APPEND_ONLY: the table is append-only, so its rows cannot be deleted or overwritten
-- >   next:  to allow it, set the table property delta.appendOnly to false
ALTER TABLE t UNSET TBLPROPERTIES ('absent');
-- > error DELTA_UNSET_NON_EXISTENT_PROPERTY: the table has no property absent
-- >   next:  use UNSET TBLPROPERTIES IF EXISTS
ALTER TABLE t UNSET TBLPROPERTIES IF EXISTS ('absent', 'owner_team', 'delta.deletedFileRetentionDuration');
-- > notice: time travel is sure to reach back only 7 days, not 30 days: the log is kept that long, but VACUUM deletes removed files sooner; set delta.deletedFileRetentionDuration to keep them too
SHOW TBLPROPERTIES t;
-- > key | value
-- > delta.appendOnly | true
-- > delta.enableChangeDataFeed | true
-- > delta.logRetentionDuration | interval 30 days
-- > delta.minReaderVersion | 1
-- > delta.minWriterVersion | 4
