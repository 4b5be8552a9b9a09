-- Every value of SET is computed from the row as it was.
CREATE TABLE people (id INT NOT NULL, a INT, b INT DEFAULT 9, home STRUCT<city: STRING, zip: INT>, land STRING) PARTITIONED BY (land);
INSERT INTO people VALUES (1, 10, 20, named_struct('city', 'Oslo', 'zip', 1), 'no'), (2, 0, 0, NULL, 'no'), (3, 5, 6, NULL, 'se');
UPDATE people p SET p.a = b, b = p.a, home.zip = 100 / a WHERE a <> 0;
UPDATE people SET b = DEFAULT, land = 'dk', home = named_struct('zip', 7, 'city', 'Ribe') WHERE id = 2;
SELECT * FROM people ORDER BY id;
UPDATE people SET a = 1, A = 2;
UPDATE people SET home.zip = 1, home = NULL;
UPDATE people SET home.street = 'x';
UPDATE people SET a.x = 1;
UPDATE people SET nobody = 1;
UPDATE people SET home = named_struct('town', 'Ribe', 'zip', 7);
UPDATE people SET a = sum(a);
UPDATE people SET a = 3000000000;
UPDATE people SET id = NULL WHERE id = 3;
ALTER TABLE people ADD CONSTRAINT small CHECK (a < 100);
UPDATE people SET a = a * 10;
-- Generated columns follow, and identity columns stay.
CREATE TABLE prices (id BIGINT GENERATED ALWAYS AS IDENTITY, net INT, gross INT GENERATED ALWAYS AS (net * 2));
INSERT INTO prices (net) VALUES (1), (2);
UPDATE prices SET net = 5 WHERE id = 2;
UPDATE prices SET gross = 3;
UPDATE prices SET id = 3;
INSERT INTO prices (net) VALUES (3);
SELECT * FROM prices ORDER BY id;
