-- Every value of SET is computed from the row as it was.
CREATE TABLE people (id INT NOT NULL, a INT, b INT DEFAULT 9, home STRUCT<city: STRING, zip: INT>, land STRING) PARTITIONED BY (land);
INSERT INTO people VALUES (1, 10, 20, named_struct('city', 'Oslo', 'zip', 1), 'no'), (2, 0, 0, NULL, 'no'), (3, 5, 6, NULL, 'se');
-- > num_affected_rows | num_inserted_rows
-- > 3 | 3
UPDATE people p SET p.a = b, b = p.a, home.zip = 100 / a WHERE a <> 0;
-- > num_affected_rows
-- > 2
UPDATE people SET b = DEFAULT, land = 'dk', home = named_struct('zip', 7, 'city', 'Ribe') WHERE id = 2;
-- > num_affected_rows
-- > 1
SELECT * FROM people ORDER BY id;
-- > id | a | b | home | land
-- > 1 | 20 | 10 | {Oslo, 10} | no
-- > 2 | 0 | 9 | {Ribe, 7} | dk
-- > 3 | 6 | 5 | {null, 20} | se
UPDATE people SET a = 1, A = 2;
-- > error DELTA_CONFLICT_SET_COLUMN: SET gives a more than one value
-- >   next:  keep one of a and A
UPDATE people SET home.zip = 1, home = NULL;
-- > error DELTA_CONFLICT_SET_COLUMN: SET gives home more than one value
-- >   next:  keep one of home.zip and home
UPDATE people SET home.street = 'x';
-- > error FIELD_NOT_FOUND: there is no field home.street
-- >   next:  the fields are city, zip
UPDATE people SET a.x = 1;
-- > error DELTA_UNSUPPORTED_FIELD_UPDATE_NON_STRUCT: a is of type int, so its parts cannot be set
-- >   next:  give the whole of it a new value
UPDATE people SET nobody = 1;
-- > error UNRESOLVED_COLUMN: there is no column nobody
-- >   next:  the columns are id, a, b, home, land
UPDATE people SET home = named_struct('town', 'Ribe', 'zip', 7);
-- > error DELTA_UPDATE_SCHEMA_MISMATCH_EXPRESSION: struct<town:string,zip:int> cannot be stored as struct<city:string,zip:int>, since the fields have other names
-- >   next:  name the fields with named_struct, or CAST the value, which goes by position
UPDATE people SET a = sum(a);
-- > error DELTA_AGGREGATION_NOT_SUPPORTED: SET cannot hold an aggregate or window function
-- >   next:  compute it in a subquery
UPDATE people SET a = 3000000000;
-- > error CAST_OVERFLOW_IN_TABLE_INSERT: 3000000000 does not fit int for column a
-- >   state: nothing was committed
-- >   next:  use a wider type, or try_cast to get NULL instead
UPDATE people SET id = NULL WHERE id = 3;
-- > error DELTA_NOT_NULL_CONSTRAINT_VIOLATED: the column id of people is NOT NULL, but a row has NULL there
-- >   state: nothing was committed
-- >   next:  give those rows a value, as with coalesce, or leave them out with WHERE
ALTER TABLE people ADD CONSTRAINT small CHECK (a < 100);
UPDATE people SET a = a * 10;
-- > error DELTA_VIOLATE_CONSTRAINT_WITH_VALUES: a row with a = 200 breaks the CHECK constraint small (a < 100) in people
-- >   state: nothing was committed
-- >   next:  correct those rows, or leave them out with WHERE
-- Generated columns follow, and identity columns stay.
CREATE TABLE prices (id BIGINT GENERATED ALWAYS AS IDENTITY, net INT, gross INT GENERATED ALWAYS AS (net * 2));
INSERT INTO prices (net) VALUES (1), (2);
-- > num_affected_rows | num_inserted_rows
-- > 2 | 2
UPDATE prices SET net = 5 WHERE id = 2;
-- > num_affected_rows
-- > 1
UPDATE prices SET gross = 3;
-- > error DELTA_VIOLATE_CONSTRAINT_WITH_VALUES: a row with net = 5, gross = 3 breaks the generation expression of column gross (net * 2) in prices
-- >   state: nothing was committed
-- >   next:  correct those rows, or leave them out with WHERE
UPDATE prices SET id = 3;
-- > error DELTA_IDENTITY_COLUMNS_UPDATE_NOT_SUPPORTED: the identity column id of prices cannot be updated
-- >   next:  leave it out of SET
INSERT INTO prices (net) VALUES (3);
-- > num_affected_rows | num_inserted_rows
-- > 1 | 1
SELECT * FROM prices ORDER BY id;
-- > id | net | gross
-- > 1 | 1 | 2
-- > 2 | 5 | 10
-- > 3 | 3 | 6
-- Subqueries see the table as it was before the statement.
CREATE TABLE rates (id BIGINT, rate INT);
INSERT INTO rates VALUES (1, 7), (1, 8), (3, 9), (NULL, 0);
-- > num_affected_rows | num_inserted_rows
-- > 4 | 4
UPDATE prices p SET net = (SELECT max(rate) FROM rates r WHERE r.id = p.id) WHERE id IN (SELECT id FROM rates);
-- > num_affected_rows
-- > 2
DELETE FROM prices WHERE id NOT IN (SELECT id FROM rates);
-- > num_affected_rows
-- > 0
DELETE FROM prices WHERE net = (SELECT max(net) FROM prices);
-- > num_affected_rows
-- > 1
DELETE FROM rates WHERE NOT EXISTS (SELECT * FROM prices WHERE prices.id = rates.id);
-- > num_affected_rows
-- > 2
DELETE FROM rates WHERE EXISTS (SELECT 1 WHERE false);
-- > num_affected_rows
-- > 0
SELECT * FROM prices ORDER BY id;
-- > id | net | gross
-- > 1 | 8 | 16
-- > 2 | 5 | 10
SELECT * FROM rates ORDER BY rate;
-- > id | rate
-- > 1 | 7
-- > 1 | 8
DELETE FROM rates WHERE nothing = 1;
-- > error UNRESOLVED_COLUMN: there is no column nothing
-- >   next:  the columns are id, rate
INSERT INTO rates REPLACE WHERE id IN (SELECT 1) VALUES (1, 1);
-- > error UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY: a subquery cannot be used here
-- >   next:  run the inner query first, and use its result
