-- A Spark setting that would send a write elsewhere, or skip it, is not passed over.
SET spark.wap.branch = audit;
-- > error UNSUPPORTED_CONF_VALUE: spark.wap.branch makes Spark write to a branch, and lakesql would change the table regardless
-- >   next:  run the writes that rely on it in Spark
SET spark.wap.id = run7;
-- > error UNSUPPORTED_CONF_VALUE: spark.wap.id makes Spark stage writes without publishing them, and lakesql would change the table regardless
-- >   next:  run the writes that rely on it in Spark
SET spark.databricks.delta.write.txnAppId = nightly;
-- > error UNSUPPORTED_CONF_VALUE: spark.databricks.delta.write.txnAppId makes Spark skip a write that was made before, and lakesql would change the table regardless
-- >   next:  run the writes that rely on it in Spark
SET spark.databricks.delta.write.txnVersion = 7;
-- > error UNSUPPORTED_CONF_VALUE: spark.databricks.delta.write.txnVersion makes Spark skip a write that was made before, and lakesql would change the table regardless
-- >   next:  run the writes that rely on it in Spark
RESET spark.wap.branch;
-- Nor is one that would give a statement's text another meaning.
SET spark.sql.groupByOrdinal = false;
-- > error UNSUPPORTED_CONF_VALUE: spark.sql.groupByOrdinal changes what statements mean, and lakesql only behaves as true
-- >   next:  remove the setting, and check that the script does not rely on it
SET spark.sql.orderByOrdinal = false;
-- > error UNSUPPORTED_CONF_VALUE: spark.sql.orderByOrdinal changes what statements mean, and lakesql only behaves as true
-- >   next:  remove the setting, and check that the script does not rely on it
SET spark.sql.variable.substitute = false;
-- > error UNSUPPORTED_CONF_VALUE: spark.sql.variable.substitute changes what statements mean, and lakesql only behaves as true
-- >   next:  remove the setting, and check that the script does not rely on it
SET spark.sql.variable.substitute = true;
-- > notice: spark.sql.variable.substitute is a Spark setting and does nothing here
