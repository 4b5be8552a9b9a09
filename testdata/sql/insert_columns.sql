-- INSERT matches columns by position, by a list or by name, and converts values to their types.
CREATE TABLE stock (id INT NOT NULL, label STRING, price DECIMAL(5,2), shop STRING) USING delta PARTITIONED BY (shop);
INSERT INTO stock VALUES (1, 'nail', 0.125, 'east');
-- > num_affected_rows | num_inserted_rows
-- > 1 | 1
INSERT INTO stock (shop, ID) VALUES ('west', 2);
-- > num_affected_rows | num_inserted_rows
-- > 1 | 1
INSERT INTO stock BY NAME SELECT 7 AS price, 3 AS id;
-- > num_affected_rows | num_inserted_rows
-- > 1 | 1
INSERT INTO stock PARTITION (shop = 'east') SELECT id, id, id / 2 FROM range(4, 6);
-- > num_affected_rows | num_inserted_rows
-- > 2 | 2
INSERT INTO stock PARTITION (shop) VALUES (6, '', NULL, '');
-- > num_affected_rows | num_inserted_rows
-- > 1 | 1
SELECT * FROM stock ORDER BY id;
-- > id | label | price | shop
-- > 1 | nail | 0.13 | east
-- > 2 | NULL | NULL | west
-- > 3 | NULL | 7.00 | NULL
-- > 4 | 4 | 2.00 | east
-- > 5 | 5 | 2.50 | east
-- > 6 |  | NULL | NULL

-- None of these commits anything.
INSERT INTO stock SELECT * FROM stock WHERE id > 99;
-- > num_affected_rows | num_inserted_rows
-- > 0 | 0
INSERT INTO stock VALUES (7);
-- > error DELTA_INSERT_COLUMN_ARITY_MISMATCH: the data has 1 column, but the insert into stock needs 4
-- >   next:  supply id, label, price, shop in that order, or list the columns after the table's name
INSERT INTO stock (id, label) VALUES (7);
-- > error INSERT_COLUMN_ARITY_MISMATCH.NOT_ENOUGH_DATA_COLUMNS: the data has 1 column, but the insert into stock needs 2
-- >   next:  supply id, label in that order, or list the columns after the table's name
INSERT INTO stock (id) VALUES (7, 'bolt');
-- > error INSERT_COLUMN_ARITY_MISMATCH.TOO_MANY_DATA_COLUMNS: the data has 2 columns, but the insert into stock needs 1
-- >   next:  supply id in that order, or list the columns after the table's name
INSERT INTO stock (id, id) VALUES (7, 8);
-- > error COLUMN_ALREADY_EXISTS: the column id is inserted twice
-- >   next:  name it once
INSERT INTO stock (id, lable) VALUES (7, 'bolt');
-- > error UNRESOLVED_COLUMN: stock has no column lable
-- >   next:  did you mean label?
INSERT INTO stock BY NAME SELECT 7 AS id, 1 AS weight;
-- > error UNRESOLVED_COLUMN: stock has no column weight
-- >   next:  its columns are id, label, price, shop
INSERT INTO stock (label) VALUES ('bolt');
-- > error DELTA_INSERT_COLUMN_MISMATCH: the column id of stock is NOT NULL, but gets no value
-- >   next:  add it to the inserted columns
INSERT INTO stock PARTITION (label = 'bolt') VALUES (7, 1, 'east');
-- > error NON_PARTITION_COLUMN: label is not a partition column of stock
-- >   next:  it is partitioned by shop
INSERT INTO stock PARTITION (shop = 'east') (id, shop) VALUES (7, 'west');
-- > error STATIC_PARTITION_COLUMN_IN_INSERT_COLUMN_LIST: the column shop has its value from PARTITION (…) already
-- >   next:  leave it out of one or the other
INSERT INTO stock (id) VALUES (3000000000);
-- > error CAST_OVERFLOW_IN_TABLE_INSERT: 3000000000 does not fit int for column id
-- >   state: nothing was committed
-- >   next:  use a wider type, or try_cast to get NULL instead
INSERT INTO stock (id, price) VALUES (7, 1000);
-- > error CAST_OVERFLOW_IN_TABLE_INSERT: 1000 does not fit decimal(5,2) for column price
-- >   state: nothing was committed
-- >   next:  use a type with more digits before the point
INSERT INTO stock (id) SELECT nullif(id, 20000) FROM range(20001);
-- > error DELTA_NOT_NULL_CONSTRAINT_VIOLATED: the column id of stock is NOT NULL, but a row has NULL there
-- >   state: nothing was committed
-- >   next:  give those rows a value, as with coalesce, or leave them out with WHERE
SELECT count(*) FROM stock VERSION AS OF 5;
-- > count(1)
-- > 6
SELECT count(*) FROM stock VERSION AS OF 6;
-- > error DELTA_VERSION_NOT_FOUND: <warehouse>/stock has no version 6
-- >   next:  choose a version from 0 to 5; DESCRIBE HISTORY lists them

-- NOT NULL holds inside structs too.
CREATE TABLE places (spot STRUCT<x: INT NOT NULL, y: INT>) USING delta;
INSERT INTO places VALUES (named_struct('x', 1, 'y', NULL));
-- > num_affected_rows | num_inserted_rows
-- > 1 | 1
INSERT INTO places VALUES (named_struct('x', NULL, 'y', 1));
-- > error DELTA_NOT_NULL_CONSTRAINT_VIOLATED: the column spot.x of places is NOT NULL, but a row has NULL there
-- >   state: nothing was committed
-- >   next:  give those rows a value, as with coalesce, or leave them out with WHERE
SELECT * FROM places;
-- > spot
-- > {1, null}
