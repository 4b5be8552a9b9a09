-- Predictive optimisation is inherited downwards, and the nearest level decides.
CREATE SCHEMA sales;
CREATE TABLE sales.orders (id INT);
DESCRIBE CATALOG main;
-- > info_name | info_value
-- > Catalog Name | main
-- > Catalog Type | warehouse
-- > Location | <warehouse>
-- > Predictive Optimization | DISABLE (by default)
ALTER CATALOG main SET DBPROPERTIES ('delta.predictiveOptimization.enabled' = 'TRUE', owner = 'data');
-- > notice: the work is done when MAINTAIN runs; schedule this hourly, or add --every 1h to keep it running: lakesql --warehouse <warehouse> -c 'MAINTAIN CATALOG main'
DESCRIBE CATALOG main;
-- > info_name | info_value
-- > Catalog Name | main
-- > Catalog Type | warehouse
-- > Location | <warehouse>
-- > Properties | [delta.predictiveOptimization.enabled=true,owner=data]
-- > Predictive Optimization | ENABLE
DESCRIBE SCHEMA sales;
-- > info_name | info_value
-- > Catalog Name | main
-- > Namespace Name | sales
-- > Location | <warehouse>/sales.db
-- > Predictive Optimization | ENABLE (inherited from CATALOG main)
ALTER SCHEMA sales DISABLE PREDICTIVE OPTIMIZATION;
DESCRIBE EXTENDED sales.orders;
-- > col_name | data_type | comment
-- > id | int | NULL
-- >  |  |
-- > # Detailed Table Information |  |
-- > Name | main.sales.orders |
-- > Type | MANAGED |
-- > Location | <warehouse>/sales.db/orders |
-- > Provider | delta |
-- > Table Properties | [delta.minReaderVersion=1,delta.minWriterVersion=2] |
-- > Predictive Optimization | DISABLE (inherited from SCHEMA main.sales) |
ALTER TABLE sales.orders ENABLE PREDICTIVE OPTIMIZATION;
-- > notice: the work is done when MAINTAIN runs; schedule this hourly, or add --every 1h to keep it running: lakesql --warehouse <warehouse> -c 'MAINTAIN SCHEMA main.sales'
DESCRIBE EXTENDED sales.orders;
-- > col_name | data_type | comment
-- > id | int | NULL
-- >  |  |
-- > # Detailed Table Information |  |
-- > Name | main.sales.orders |
-- > Type | MANAGED |
-- > Location | <warehouse>/sales.db/orders |
-- > Provider | delta |
-- > Table Properties | [delta.minReaderVersion=1,delta.minWriterVersion=2,lakesql.predictiveOptimization.enabled=true] |
-- > Predictive Optimization | ENABLE |
ALTER SCHEMA sales INHERIT PREDICTIVE OPTIMIZATION;
DESCRIBE SCHEMA EXTENDED sales;
-- > info_name | info_value
-- > Catalog Name | main
-- > Namespace Name | sales
-- > Location | <warehouse>/sales.db
-- > Predictive Optimization | ENABLE (inherited from CATALOG main)
-- The command is quoted for a shell.
CREATE SCHEMA `it's`;
ALTER SCHEMA `it's` ENABLE PREDICTIVE OPTIMIZATION;
-- > notice: the work is done when MAINTAIN runs; schedule this hourly, or add --every 1h to keep it running: lakesql --warehouse <warehouse> -c 'MAINTAIN SCHEMA main.`it'\''s`'
-- Nothing is stored that would silently do nothing.
ALTER SCHEMA sales SET DBPROPERTIES ('delta.predictiveOptimization.enabled' = 'yes');
-- > error INVALID_PROPERTY_VALUE: delta.predictiveOptimization.enabled must be 'true' or 'false'
-- >   next:  to follow the level above, write INHERIT PREDICTIVE OPTIMIZATION
ALTER SCHEMA sales SET DBPROPERTIES ('delta.predictiveOptimisation.enabled' = 'true');
-- > error INVALID_PROPERTY_KEY: there is no property 'delta.predictiveOptimisation.enabled'
-- >   next:  the switch for predictive optimisation is 'delta.predictiveOptimization.enabled'
ALTER SCHEMA sales SET DBPROPERTIES ('delta.appendOnly' = 'true');
-- > warning: delta.appendOnly is stored, but tables do not inherit it: set it with ALTER TABLE … SET TBLPROPERTIES
ALTER SCHEMA sales SET DBPROPERTIES ('db.password' = 'hunter2');
-- > error INVALID_PROPERTY_KEY: the property 'db.password' looks like a secret, and properties are stored in the warehouse
-- >   next:  keep secrets in the environment
ALTER SCHEMA sale ENABLE PREDICTIVE OPTIMIZATION;
-- > error SCHEMA_NOT_FOUND: there is no schema sale in <warehouse>
-- >   next:  did you mean sales?
ALTER CATALOG main UNSET DBPROPERTIES ('ownr');
-- > error DELTA_UNSET_NON_EXISTENT_PROPERTY: the catalog main has no property 'ownr'
-- >   next:  did you mean owner?
ALTER CATALOG main UNSET DBPROPERTIES IF EXISTS ('ownr', 'owner');
-- session: dry-run
ALTER CATALOG main DISABLE PREDICTIVE OPTIMIZATION;
-- > plan
-- > Alter catalog main
-- >   - set 'delta.predictiveOptimization.enabled' = 'false'
ALTER SCHEMA sales ENABLE PREDICTIVE OPTIMIZATION;
-- > plan
-- > Alter schema sales
-- >   - set 'delta.predictiveOptimization.enabled' = 'true'
DESCRIBE CATALOG main;
-- > info_name | info_value
-- > Catalog Name | main
-- > Catalog Type | warehouse
-- > Location | <warehouse>
-- > Properties | [delta.predictiveOptimization.enabled=true]
-- > Predictive Optimization | ENABLE
