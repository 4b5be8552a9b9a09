-- Keep the newest row for each key, and one of any identical rows.
CREATE TABLE customers (id BIGINT, city STRING, updated DATE);
INSERT INTO customers VALUES (1, 'Oslo', '2029-01-05'), (2, 'Lima', '2029-02-01'), (3, 'Pune', '2029-03-09');
INSERT INTO customers VALUES (1, 'Bergen', '2029-06-30'), (2, 'Lima', '2029-02-01');

SELECT id, count(*) AS copies FROM customers GROUP BY id HAVING copies > 1 ORDER BY id;

INSERT OVERWRITE customers
SELECT * EXCEPT (place)
FROM (SELECT *, row_number() OVER (PARTITION BY id ORDER BY updated DESC) AS place FROM customers)
WHERE place = 1;
SELECT * FROM customers ORDER BY id;
