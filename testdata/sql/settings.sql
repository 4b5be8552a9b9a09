-- A setting is applied, refused, or said to do nothing; never silently ignored.
SET spark.databricks.delta.optimize.maxFileSize = 128MB;
SET TIME ZONE '+02:00';
SET;
-- > key | value
-- > spark.databricks.delta.optimize.maxFileSize | 128MB
-- > spark.sql.session.timeZone | +02:00
SET spark.databricks.delta.retentionDurationCheck.enabled;
-- > key | value
-- > spark.databricks.delta.retentionDurationCheck.enabled | true
SET spark.databricks.delta.retentionDurationCheck.enabled = maybe;
-- > error INVALID_CONF_VALUE: "maybe" is not a valid value of spark.databricks.delta.retentionDurationCheck.enabled
-- >   next:  expected one of: true, false
SET spark.databricks.delta.retentionDurationCheck.enable = false;
-- > warning: spark.databricks.delta.retentionDurationCheck.enable does nothing here; did you mean spark.databricks.delta.retentionDurationCheck.enabled?
SET spark.native.enabled = true;
-- > notice: spark.native.enabled is a Spark setting and does nothing here
SET spark.sql.ansi.enabled = false;
-- > error UNSUPPORTED_CONF_VALUE: spark.sql.ansi.enabled changes what statements mean, and lakesql only behaves as true
-- >   next:  remove the setting, and check that the script does not rely on it
SET lakesql.optimize.copyRowGroup = false;
-- > error SQL_CONF_NOT_FOUND: there is no setting lakesql.optimize.copyRowGroup
-- >   next:  did you mean lakesql.optimize.copyRowGroups?
SET delta.appendOnly = true;
-- > error SQL_CONF_NOT_FOUND: there is no setting delta.appendOnly
-- >   next:  delta.* keys are table properties: use ALTER TABLE … SET TBLPROPERTIES
SET TIME ZONE 'Mars/Olympus';
-- > error INVALID_CONF_VALUE: "Mars/Olympus" is not a valid value of spark.sql.session.timeZone
-- >   next:  expected a time zone, such as UTC, Europe/Paris or +02:00
RESET spark.sql.session.timeZone;
SET;
-- > key | value
-- > spark.databricks.delta.optimize.maxFileSize | 128MB
