-- Keep the newest row for each key, and one of any identical rows.
CREATE TABLE customers (id BIGINT, city STRING, updated DATE);
INSERT INTO customers VALUES (1, 'Oslo', '2029-01-05'), (2, 'Lima', '2029-02-01'), (3, 'Pune', '2029-03-09');
-- > num_affected_rows | num_inserted_rows
-- > 3 | 3
INSERT INTO customers VALUES (1, 'Bergen', '2029-06-30'), (2, 'Lima', '2029-02-01');
-- > num_affected_rows | num_inserted_rows
-- > 2 | 2

SELECT id, count(*) AS copies FROM customers GROUP BY id HAVING copies > 1 ORDER BY id;
-- > id | copies
-- > 1 | 2
-- > 2 | 2

INSERT OVERWRITE customers
SELECT * EXCEPT (place)
FROM (SELECT *, row_number() OVER (PARTITION BY id ORDER BY updated DESC) AS place FROM customers)
WHERE place = 1;
-- > num_affected_rows | num_inserted_rows
-- > 3 | 3
SELECT * FROM customers ORDER BY id;
-- > id | city | updated
-- > 1 | Bergen | 2029-06-30
-- > 2 | Lima | 2029-02-01
-- > 3 | Pune | 2029-03-09
