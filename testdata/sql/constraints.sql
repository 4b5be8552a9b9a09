-- A CHECK constraint is added only if every row keeps it, and then binds new rows.
CREATE TABLE parts (id INT, weight DOUBLE, size STRUCT<w: INT, h: INT>);
INSERT INTO parts VALUES (1, 2.5, struct(1, 2)), (2, NULL, struct(3, 4)), (3, -1, struct(5, 6));
-- > num_affected_rows | num_inserted_rows
-- > 3 | 3
ALTER TABLE parts ADD CONSTRAINT heavy CHECK (weight > 0);
-- > error DELTA_NEW_CHECK_CONSTRAINT_VIOLATION: CHECK (weight > 0) is false or NULL for 2 rows of parts
-- >   state: the constraint was not added
-- >   next:  see them with SELECT * FROM parts WHERE (weight > 0) IS NOT TRUE
SELECT id FROM parts WHERE (weight > 0) IS NOT TRUE;
-- > id
-- > 2
-- > 3
EXPLAIN ALTER TABLE parts ADD CONSTRAINT known CHECK (id > 0);
-- > plan
-- > Alter table parts at version 1
-- >   - add constraint known CHECK (id > 0)
-- >   - raise the protocol to reader 1, writer 3
-- >   - add the feature checkConstraints
-- >   Require that no row breaks it
-- >     Aggregate count(1)
-- >       Scan parts at version 1
-- >         - columns: id
-- >         - filter: ((NOT (id > 0)) OR ((id > 0) IS NULL))
-- >         - files: 0 of 1 read, 1 skipped by statistics
ALTER TABLE parts ADD CONSTRAINT Upright CHECK (size.w < size.h /* not square */ AND id IS NOT NULL);
SHOW TBLPROPERTIES parts;
-- > key | value
-- > delta.constraints.upright | size.w < size.h AND id IS NOT NULL
-- > delta.minReaderVersion | 1
-- > delta.minWriterVersion | 3
INSERT INTO parts VALUES (4, 1, struct(2, 2));
-- > error DELTA_VIOLATE_CONSTRAINT_WITH_VALUES: a row with id = 4, size = {2, 2} breaks the CHECK constraint upright (size.w < size.h AND id IS NOT NULL) in parts
-- >   state: nothing was committed
-- >   next:  correct those rows, or leave them out with WHERE
ALTER TABLE parts ADD CONSTRAINT UPRIGHT CHECK (true);
-- > error DELTA_CONSTRAINT_ALREADY_EXISTS: the constraint upright exists already, as CHECK (size.w < size.h AND id IS NOT NULL)
-- >   next:  drop it first, or choose another name
ALTER TABLE parts ADD CONSTRAINT c CHECK (id);
-- > error DELTA_NON_BOOLEAN_CHECK_CONSTRAINT: CHECK (id) is of type int, not boolean
-- >   next:  compare it with something
ALTER TABLE parts ADD CONSTRAINT c CHECK (wieght > 0);
-- > error UNRESOLVED_COLUMN: there is no column wieght
-- >   next:  did you mean weight?
ALTER TABLE parts ADD CONSTRAINT c CHECK (rand() < 2);
-- > error DELTA_NON_DETERMINISTIC_EXPRESSION_IN_CHECK_CONSTRAINT: CHECK (rand() < 2) may give two answers for one row
-- >   next:  leave out random numbers
ALTER TABLE parts ADD CONSTRAINT c CHECK (max(id) < 9);
-- > error DELTA_AGGREGATION_NOT_SUPPORTED: a constraint cannot hold an aggregate or window function
-- >   next:  state what must hold of each row by itself
ALTER TABLE parts ADD CONSTRAINT c CHECK (parts.id < 9);
-- > error UNRESOLVED_COLUMN: there is no column parts.id
-- >   next:  did you mean id?
ALTER TABLE parts ADD CONSTRAINT c CHECK (1 / (id - 1) < 9);
-- > error DIVIDE_BY_ZERO: division by zero
-- >   state: the constraint was not added
-- >   next:  divide by nullif(divisor, 0) to get NULL instead
ALTER TABLE parts ADD CONSTRAINT c PRIMARY KEY (id);
-- > error UNSUPPORTED_FEATURE: lakesql does not support PRIMARY KEY in this statement
-- >   next:  do without it, or run the statement in Spark
ALTER TABLE parts DROP CONSTRAINT uprigt;
-- > error DELTA_CONSTRAINT_DOES_NOT_EXIST: the table has no constraint uprigt
-- >   next:  did you mean upright?
ALTER TABLE parts DROP CONSTRAINT IF EXISTS uprigt;
ALTER TABLE parts DROP CONSTRAINT upright;
INSERT INTO parts VALUES (4, 1, struct(2, 2));
-- > num_affected_rows | num_inserted_rows
-- > 1 | 1
DESCRIBE HISTORY parts;
-- > version | timestamp | userId | userName | operation | operationParameters | job | notebook | clusterId | readVersion | isolationLevel | isBlindAppend | operationMetrics | userMetadata | engineInfo
-- > 4 | 2030-01-01 00:00:18 | NULL | NULL | WRITE | {mode -> Append, partitionBy -> []} | NULL | NULL | NULL | 3 | Serializable | true | {numFiles -> 1, numOutputBytes -> <bytes>, numOutputRows -> 1} | NULL | lakesql/<version>
-- > 3 | 2030-01-01 00:00:17 | NULL | NULL | DROP CONSTRAINT | {existed -> true, expr -> size.w < size.h AND id IS NOT NULL, name -> upright} | NULL | NULL | NULL | 2 | Serializable | true | NULL | NULL | lakesql/<version>
-- > 2 | 2030-01-01 00:00:05 | NULL | NULL | ADD CONSTRAINT | {expr -> size.w < size.h AND id IS NOT NULL, name -> Upright} | NULL | NULL | NULL | 1 | Serializable | false | NULL | NULL | lakesql/<version>
-- > 1 | 2030-01-01 00:00:01 | NULL | NULL | WRITE | {mode -> Append, partitionBy -> []} | NULL | NULL | NULL | 0 | Serializable | true | {numFiles -> 1, numOutputBytes -> <bytes>, numOutputRows -> 3} | NULL | lakesql/<version>
-- > 0 | 2030-01-01 00:00:00 | NULL | NULL | CREATE TABLE | {clusterBy -> [], partitionBy -> [], properties -> {}} | NULL | NULL | NULL | NULL | Serializable | true | NULL | NULL | lakesql/<version>
