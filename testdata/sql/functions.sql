-- Functions clean up untidy rows, each row with its own pattern.
CREATE TABLE raw (id INT, day STRING, tags STRING, separator STRING, score DOUBLE, payload STRING) USING delta;
INSERT INTO raw VALUES (1, '31/12/2029', 'b,a,b', ',', double('NaN'), '{"user": {"name": "ann lee"}}'), (2, '31/02/2029', 'x  y', ' +', 4, '{}'), (3, NULL, NULL, NULL, NULL, NULL);
-- > num_affected_rows | num_inserted_rows
-- > 3 | 3
SELECT id, try_to_date(day, 'dd/MM/yyyy') AS day, array_join(sort_array(array_distinct(split(tags, separator))), '+') AS tags, nanvl(score, id) AS score, try_divide(6, id - 2) AS ratio, initcap(get_json_object(payload, '$.user.name')) AS name FROM raw ORDER BY id;
-- > id | day | tags | score | ratio | name
-- > 1 | 2029-12-31 | a+b | 1.0 | -6.0 | Ann Lee
-- > 2 | NULL | x+y | 4.0 | NULL | NULL
-- > 3 | NULL | NULL | NULL | 6.0 | NULL
SELECT to_date(day, 'dd/MM/yyyy') FROM raw;
-- > error CANNOT_PARSE_TIMESTAMP: '31/02/2029' is not a valid time of the form 'dd/MM/yyyy'
-- >   next:  correct the value or the pattern, or use try_to_timestamp to get NULL instead
SHOW FUNCTIONS LIKE 'SPLIT*|row_number|sum';
-- > function | kind | signature | description
-- > row_number | window | row_number() OVER (…) | The row's number in its partition, from 1.
-- > split | scalar | split(text, pattern[, limit]) | Splits the text at each match, into at most limit parts.
-- > split_part | scalar | split_part(text, delimiter, number) | Returns one part of the text, counted from 1 or back from -1.
-- > sum | aggregate | sum(x) | The sum of the values that are not NULL. Overflow is an error.
SHOW FUNCTIONS LIKE 'nothing';
-- > function | kind | signature | description
SELECT sin(1);
-- > error UNRESOLVED_ROUTINE: lakesql has no trigonometric functions, so no sin
-- >   next:  run the statement in Spark
