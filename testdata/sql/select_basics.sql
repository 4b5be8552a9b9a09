-- Select lists, VALUES, range, subqueries, ordering and limits.
SELECT 1, 'a' AS letter, 1 + 1.5;
-- > 1 | letter | (1 + 1.5)
-- > 1 | a | 2.5
VALUES (1, 'a'), (2.5, NULL);
-- > col1 | col2
-- > 1.0 | a
-- > 2.5 | NULL
SELECT * FROM range(3);
-- > id
-- > 0
-- > 1
-- > 2
SELECT n FROM range(10, 0, -4) AS r(n);
-- > n
-- > 10
-- > 6
-- > 2
SELECT count(*) FROM range(5, 5);
-- > count(1)
-- > 0
SELECT * FROM range(9223372036854775800, 9223372036854775807, 3);
-- > id
-- > 9223372036854775800
-- > 9223372036854775803
-- > 9223372036854775806

CREATE TABLE people (id INT, name STRING, score DOUBLE, home STRUCT<city: STRING, zip: INT>) USING delta;
INSERT INTO people VALUES
  (1, 'Ada', 2.5, named_struct('city', 'Oslo', 'zip', 10)),
  (2, 'Bo', NULL, named_struct('city', 'Lima', 'zip', 20)),
  (3, NULL, CAST('NaN' AS DOUBLE), NULL),
  (4, 'Cy', -1.0, named_struct('city', 'Oslo', 'zip', 30));
-- > num_affected_rows | num_inserted_rows
-- > 4 | 4
SELECT p.*, p.home.* FROM people p WHERE id = 2;
-- > id | name | score | home | city | zip
-- > 2 | Bo | NULL | {Lima, 20} | Lima | 20
SELECT ID, home.city, CAST(score AS STRING), id + 1 FROM people WHERE name < 'B';
-- > ID | city | score | (id + 1)
-- > 1 | Oslo | 2.5 | 2

-- A later item may use an earlier one's name, unless a column has it.
SELECT id * 10 AS tens, tens + 1 AS next, -id AS id, id AS same FROM people WHERE id = 2;
-- > tens | next | id | same
-- > 20 | 21 | -2 | 2
SELECT a = b AS same FROM (SELECT rand() AS a, a AS b FROM range(2));
-- > same
-- > true
-- > true

-- NULL sorts lowest and NaN highest.
SELECT id, score FROM people ORDER BY score;
-- > id | score
-- > 2 | NULL
-- > 4 | -1.0
-- > 1 | 2.5
-- > 3 | NaN
SELECT id, score FROM people ORDER BY 2 DESC LIMIT 3;
-- > id | score
-- > 3 | NaN
-- > 1 | 2.5
-- > 4 | -1.0
SELECT id FROM people ORDER BY score DESC NULLS FIRST LIMIT 2;
-- > id
-- > 2
-- > 3
SELECT name FROM people ORDER BY home.city NULLS LAST, id % 2, id DESC;
-- > name
-- > Bo
-- > Cy
-- > Ada
-- > NULL
SELECT home.city, id FROM people ORDER BY ALL DESC;
-- > city | id
-- > Oslo | 4
-- > Oslo | 1
-- > Lima | 2
-- > NULL | 3

-- ORDER BY prefers a selected name, unless the column is qualified.
SELECT -id AS id FROM people ORDER BY id LIMIT 2;
-- > id
-- > -4
-- > -3
SELECT -id AS id FROM people p ORDER BY p.id LIMIT 2;
-- > id
-- > -1
-- > -2
SELECT id * 2 AS twice FROM people ORDER BY -twice + id LIMIT 1;
-- > twice
-- > 8

SELECT DISTINCT home.city FROM people ORDER BY 1;
-- > city
-- > NULL
-- > Lima
-- > Oslo
SELECT DISTINCT id % 2 FROM people ORDER BY id % 2 DESC;
-- > (id % 2)
-- > 1
-- > 0
SELECT DISTINCT id % 3 AS rest FROM people ORDER BY -rest;
-- > rest
-- > 2
-- > 1
-- > 0
SELECT * FROM range(20000) LIMIT 3 OFFSET 8190;
-- > id
-- > 8190
-- > 8191
-- > 8192
SELECT * FROM range(20000) ORDER BY id DESC LIMIT 2 OFFSET 15000;
-- > id
-- > 4999
-- > 4998
SELECT * FROM range(5) OFFSET 3;
-- > id
-- > 3
-- > 4
SELECT * FROM range(5) LIMIT 0;
-- > id

-- A limit ends the work, and rows beyond it raise no error.
SELECT 10 DIV (2 - id) FROM range(1000000000000) LIMIT 2;
-- > (10 div (2 - id))
-- > 5
-- > 10

-- A filter outside a subquery applies after the subquery's limit.
SELECT n FROM (SELECT id FROM people ORDER BY id LIMIT 2) AS firsts(n) WHERE n > 1;
-- > n
-- > 2
SELECT * FROM (SELECT id, name AS id FROM people WHERE id = 1);
-- > id | id
-- > 1 | Ada
