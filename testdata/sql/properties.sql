-- Properties are checked, and stored in the form that every engine reads.
CREATE TABLE t (id INT);
ALTER TABLE t SET TBLPROPERTIES ('delta.logRetentionDuration' = 'interval 30 days');
ALTER TABLE t SET TBLPROPERTIES (DELTA.DELETEDFILERETENTIONDURATION = '2 weeks', owner_team 'web');
SHOW TBLPROPERTIES t;
SHOW TBLPROPERTIES t ('delta.logretentionduration');
SHOW TBLPROPERTIES t ('absent');
ALTER TABLE t SET TBLPROPERTIES ('delta.deletedFileRetentionDuration' = '1 days');
ALTER TABLE t SET TBLPROPERTIES ('delta.deletedFileRetentionDuration' = '90 days');
ALTER TABLE t SET TBLPROPERTIES ('delta.deletedFileRetentionDuration' = '1 month');
ALTER TABLE t SET TBLPROPERTIES ('delta.logRetentionDuraton' = '60 days');
ALTER TABLE t SET TBLPROPERTIES ('delta.minWriterVersion' = 101);
ALTER TABLE t SET TBLPROPERTIES (a = 1, a = 2);
EXPLAIN ALTER TABLE t SET TBLPROPERTIES ('delta.enableChangeDataFeed' = true);
ALTER TABLE t SET TBLPROPERTIES ('delta.enableChangeDataFeed' = true, 'delta.appendOnly' = true);
INSERT OVERWRITE t VALUES (1);
ALTER TABLE t UNSET TBLPROPERTIES ('absent');
ALTER TABLE t UNSET TBLPROPERTIES IF EXISTS ('absent', 'owner_team', 'delta.deletedFileRetentionDuration');
SHOW TBLPROPERTIES t;
