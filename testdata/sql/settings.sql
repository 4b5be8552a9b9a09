-- A setting is applied, refused, or said to do nothing; never silently ignored.
SET spark.databricks.delta.optimize.maxFileSize = 128MB;
SET TIME ZONE '+02:00';
SET;
SET spark.databricks.delta.retentionDurationCheck.enabled;
SET spark.databricks.delta.retentionDurationCheck.enabled = maybe;
SET spark.databricks.delta.retentionDurationCheck.enable = false;
SET spark.native.enabled = true;
SET spark.sql.ansi.enabled = false;
SET lakesql.optimize.copyRowGroup = false;
SET delta.appendOnly = true;
SET TIME ZONE 'Mars/Olympus';
RESET spark.sql.session.timeZone;
SET;
