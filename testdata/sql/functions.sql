-- Functions clean up untidy rows, each row with its own pattern.
CREATE TABLE raw (id INT, day STRING, tags STRING, separator STRING, score DOUBLE, payload STRING) USING delta;
INSERT INTO raw VALUES (1, '31/12/2029', 'b,a,b', ',', double('NaN'), '{"user": {"name": "ann lee"}}'), (2, '31/02/2029', 'x  y', ' +', 4, '{}'), (3, NULL, NULL, NULL, NULL, NULL);
SELECT id, try_to_date(day, 'dd/MM/yyyy') AS day, array_join(sort_array(array_distinct(split(tags, separator))), '+') AS tags, nanvl(score, id) AS score, try_divide(6, id - 2) AS ratio, initcap(get_json_object(payload, '$.user.name')) AS name FROM raw ORDER BY id;
SELECT to_date(day, 'dd/MM/yyyy') FROM raw;
SHOW FUNCTIONS LIKE 'SPLIT*|row_number|sum';
SHOW FUNCTIONS LIKE 'nothing';
