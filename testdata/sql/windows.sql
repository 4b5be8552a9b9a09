-- Window functions rank rows, look at their neighbours and aggregate over frames.
CREATE TABLE sales (id INT, shop STRING, day DATE, amount DECIMAL(6, 2), units INT) USING delta;
INSERT INTO sales VALUES (1, 'a', DATE '2030-01-01', 10.50, 1), (2, 'a', DATE '2030-01-02', 10.50, NULL), (3, 'a', DATE '2030-01-05', 7.25, 4), (4, 'a', DATE '2030-02-03', NULL, 4), (5, 'b', DATE '2030-01-01', 3.00, NULL), (6, 'b', NULL, 4.00, 2), (7, NULL, DATE '2030-01-09', 1.00, 9);
-- > num_affected_rows | num_inserted_rows
-- > 7 | 7
SELECT id, row_number() OVER (PARTITION BY shop ORDER BY amount DESC, id) n, rank() OVER w r, dense_rank() OVER w d, percent_rank() OVER w p, cume_dist() OVER w c FROM sales WINDOW w AS (PARTITION BY shop ORDER BY amount DESC) ORDER BY id;
-- > id | n | r | d | p | c
-- > 1 | 1 | 1 | 1 | 0.0 | 0.5
-- > 2 | 2 | 1 | 1 | 0.0 | 0.5
-- > 3 | 3 | 3 | 2 | 0.6666666666666666 | 0.75
-- > 4 | 4 | 4 | 3 | 1.0 | 1.0
-- > 5 | 2 | 2 | 2 | 1.0 | 1.0
-- > 6 | 1 | 1 | 1 | 0.0 | 0.5
-- > 7 | 1 | 1 | 1 | 0.0 | 1.0
SELECT id, ntile(3) OVER w three, ntile(10) OVER w ten, lag(units) OVER w a, lead(units, 2, -id) OVER w b, lag(units, 1, 0) IGNORE NULLS OVER w c, lead(units) IGNORE NULLS OVER w d, lag(units, -1) OVER w e, lag(units, 0) OVER w f FROM sales WINDOW w AS (ORDER BY id) ORDER BY id;
-- > id | three | ten | a | b | c | d | e | f
-- > 1 | 1 | 1 | NULL | 4 | 0 | 4 | NULL | 1
-- > 2 | 1 | 2 | 1 | 4 | 1 | 4 | 4 | NULL
-- > 3 | 1 | 3 | NULL | NULL | 1 | 4 | 4 | 4
-- > 4 | 2 | 4 | 4 | 2 | 4 | 2 | NULL | 4
-- > 5 | 2 | 5 | 4 | 9 | 4 | 2 | 2 | NULL
-- > 6 | 3 | 6 | NULL | -6 | 4 | 9 | 9 | 2
-- > 7 | 3 | 7 | 2 | -7 | 2 | NULL | NULL | 9
SELECT id, first_value(units) OVER w a, first(units, true) OVER w b, last_value(units) OVER w c, last(units) IGNORE NULLS OVER w d, nth_value(units, 2) OVER w e, nth_value(units, 2) IGNORE NULLS OVER w f FROM sales WINDOW w AS (ORDER BY id ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING) ORDER BY id;
-- > id | a | b | c | d | e | f
-- > 1 | 1 | 1 | NULL | 1 | NULL | NULL
-- > 2 | 1 | 1 | 4 | 4 | NULL | 4
-- > 3 | NULL | 4 | 4 | 4 | 4 | 4
-- > 4 | 4 | 4 | NULL | 4 | 4 | 4
-- > 5 | 4 | 4 | 2 | 2 | NULL | 2
-- > 6 | NULL | 2 | 9 | 9 | 2 | 9
-- > 7 | 2 | 2 | 9 | 9 | 9 | 9
-- The default frame takes in the rows that tie with the current one.
SELECT id, sum(amount) OVER (ORDER BY units) a, count(*) OVER (PARTITION BY shop) b, avg(amount) OVER () c, max(shop) OVER (ORDER BY id DESC ROWS UNBOUNDED PRECEDING) d, sum(units) OVER (ORDER BY id ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING) e, count(units) OVER (ORDER BY id ROWS BETWEEN 3 PRECEDING AND 2 PRECEDING) f, median(units) OVER (ORDER BY id) g, collect_list(units) OVER (PARTITION BY shop ORDER BY id) h FROM sales ORDER BY id;
-- > id | a | b | c | d | e | f | g | h
-- > 1 | 24.00 | 4 | 6.041667 | b | 20 | 0 | 1.0 | [1]
-- > 2 | 13.50 | 4 | 6.041667 | b | 19 | 0 | 1.0 | [1]
-- > 3 | 35.25 | 4 | 6.041667 | b | 19 | 1 | 2.5 | [1, 4]
-- > 4 | 35.25 | 4 | 6.041667 | b | 15 | 1 | 4.0 | [1, 4, 4]
-- > 5 | 13.50 | 2 | 6.041667 | b | 11 | 1 | 4.0 | []
-- > 6 | 28.00 | 2 | 6.041667 | b | 11 | 2 | 3.0 | [2]
-- > 7 | 36.25 | 1 | 6.041667 | NULL | 9 | 1 | 4.0 | [9]
SELECT id, count(*) OVER (ORDER BY units RANGE BETWEEN 2 PRECEDING AND 1 FOLLOWING) a, sum(id) OVER (ORDER BY units DESC RANGE BETWEEN 1 FOLLOWING AND UNBOUNDED FOLLOWING) b, sum(id) OVER (ORDER BY day RANGE 3 PRECEDING) c, sum(id) OVER (ORDER BY day RANGE INTERVAL '1' MONTH PRECEDING) d, sum(id) OVER (ORDER BY amount NULLS LAST RANGE BETWEEN 3.25 PRECEDING AND CURRENT ROW) e, sum(id) OVER (ORDER BY CAST(day AS TIMESTAMP) DESC RANGE INTERVAL '24' HOUR PRECEDING) f FROM sales ORDER BY id;
-- > id | a | b | c | d | e | f
-- > 1 | 2 | 7 | 6 | 6 | 6 | 8
-- > 2 | 2 | 7 | 8 | 8 | 6 | 2
-- > 3 | 3 | 14 | 5 | 11 | 9 | 3
-- > 4 | 3 | 14 | 4 | 14 | 4 | 4
-- > 5 | 2 | 7 | 6 | 6 | 12 | 8
-- > 6 | 2 | 8 | 6 | 6 | 18 | 6
-- > 7 | 1 | 21 | 7 | 18 | 7 | 7
-- NaN is one value, and so are the two zeros.
SELECT n, count(*) OVER (PARTITION BY x) a, rank() OVER (ORDER BY x) b FROM VALUES (1, double('NaN')), (2, double('NaN')), (3, 0d), (4, -0d), (5, NULL) v(n, x) ORDER BY n;
-- > n | a | b
-- > 1 | 2 | 4
-- > 2 | 2 | 4
-- > 3 | 2 | 2
-- > 4 | 2 | 2
-- > 5 | 1 | 1
-- Windows come after grouping and HAVING, and before QUALIFY, DISTINCT and LIMIT.
SELECT shop, sum(units) total, sum(sum(units)) OVER () whole, rank() OVER (ORDER BY count(*) DESC) r FROM sales GROUP BY shop HAVING count(*) > 1 ORDER BY shop;
-- > shop | total | whole | r
-- > a | 9 | 11 | 1
-- > b | 2 | 11 | 2
SELECT id, shop FROM sales QUALIFY row_number() OVER (PARTITION BY shop ORDER BY id DESC) = 1 ORDER BY id;
-- > id | shop
-- > 4 | a
-- > 6 | b
-- > 7 | NULL
SELECT id, count(*) OVER () n, rank() OVER (ORDER BY id DESC) r FROM sales QUALIFY r <= 3 ORDER BY r LIMIT 2;
-- > id | n | r
-- > 7 | 7 | 1
-- > 6 | 7 | 2
SELECT DISTINCT shop, max(id) OVER (PARTITION BY shop) m FROM sales ORDER BY m;
-- > shop | m
-- > a | 4
-- > b | 6
-- > NULL | 7
SELECT id FROM sales ORDER BY sum(units) OVER (PARTITION BY shop), id;
-- > id
-- > 5
-- > 6
-- > 1
-- > 2
-- > 3
-- > 4
-- > 7
SELECT * FROM (SELECT id, row_number() OVER (ORDER BY id) n FROM sales) WHERE id > 5 ORDER BY id;
-- > id | n
-- > 6 | 6
-- > 7 | 7
SELECT id, sum(units) FILTER (WHERE id % 2 = 1) OVER (ORDER BY id) odd FROM sales ORDER BY id;
-- > id | odd
-- > 1 | 1
-- > 2 | 1
-- > 3 | 5
-- > 4 | 5
-- > 5 | 5
-- > 6 | 5
-- > 7 | 14
SELECT rank() OVER (ORDER BY id) r FROM sales WHERE id < 0;
-- > r
-- Partitions may span batches.
SELECT sum(n) n, sum(s) s, sum(t) t FROM (SELECT row_number() OVER (PARTITION BY id % 3 ORDER BY id) n, sum(id) OVER (ORDER BY id) s, min(id) OVER (PARTITION BY id DIV 7 ORDER BY id ROWS BETWEEN 1 FOLLOWING AND UNBOUNDED FOLLOWING) t FROM range(30000));
-- > n | s | t
-- > 150015000 | 4499999995000 | 385705715
SELECT rank() FROM sales;
-- > error WINDOW_FUNCTION_WITHOUT_OVER_CLAUSE: rank needs OVER
-- >   next:  call it as rank() OVER (…)
SELECT rank() OVER () FROM sales;
-- > error WINDOW_FUNCTION_FRAME_NOT_ORDERED: rank needs an ordered window
-- >   next:  add ORDER BY inside OVER (…)
SELECT id FROM sales WHERE rank() OVER (ORDER BY id) = 1;
-- > error WINDOW_FUNCTION_NOT_ALLOWED_IN_CLAUSE: a window function cannot be used here
-- >   next:  filter by its result with QUALIFY, or compute it in a subquery in FROM
SELECT shop FROM sales GROUP BY shop HAVING rank() OVER (ORDER BY shop) = 1;
-- > error WINDOW_FUNCTION_NOT_ALLOWED_IN_CLAUSE: a window function cannot be used in HAVING
-- >   next:  filter by its result with QUALIFY
SELECT id FROM sales QUALIFY id = 1;
-- > error QUALIFY_REQUIRES_WINDOW_FUNCTION: QUALIFY needs a window function, in it or in the select list
-- >   next:  filter with WHERE or HAVING
SELECT abs(id) OVER () FROM sales;
-- > error UNSUPPORTED_EXPR_FOR_WINDOW: abs is neither an aggregate nor a window function, so it takes no OVER
-- >   next:  put OVER right after the aggregate or window function
SELECT count(DISTINCT id) OVER () FROM sales;
-- > error DISTINCT_WINDOW_FUNCTION_UNSUPPORTED: DISTINCT cannot be used with OVER
-- >   next:  to count distinct values, use size(collect_set(x) OVER (…))
SELECT sum(id) OVER nowhere FROM sales;
-- > error MISSING_WINDOW_SPECIFICATION: the window nowhere is not defined
-- >   next:  add WINDOW nowhere AS (…) after FROM, WHERE, GROUP BY and HAVING
SELECT ntile(0) OVER (ORDER BY id) FROM sales;
-- > error DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE: this argument of ntile must be positive
-- >   next:  give a whole number, such as 2
SELECT lag(id, id) OVER (ORDER BY id) FROM sales;
-- > error DATATYPE_MISMATCH.NON_FOLDABLE_INPUT: this argument of lag must be a constant
-- >   next:  give a whole number, such as 2
SELECT rank() OVER (ORDER BY id ROWS 1 PRECEDING) FROM sales;
-- > error WINDOW_FUNCTION_AND_FRAME_MISMATCH: rank cannot be given this frame
-- >   next:  leave ROWS or RANGE out of its window
SELECT sum(id) OVER (ORDER BY id ROWS BETWEEN 2 FOLLOWING AND 1 FOLLOWING) FROM sales;
-- > error DATATYPE_MISMATCH.SPECIFIED_WINDOW_FRAME_WRONG_COMPARISON: the frame starts after it ends
-- >   next:  swap its bounds
SELECT sum(id) OVER (ORDER BY shop RANGE 1 PRECEDING) FROM sales;
-- > error DATATYPE_MISMATCH.SPECIFIED_WINDOW_FRAME_UNACCEPTED_TYPE: a RANGE frame over strings cannot have an offset
-- >   next:  CAST the key to a number or a time, or use ROWS
SELECT sum(id) OVER (ORDER BY id, units RANGE 1 PRECEDING) FROM sales;
-- > error DATATYPE_MISMATCH.RANGE_FRAME_MULTI_ORDER: a RANGE frame with an offset needs exactly one key of order
-- >   next:  order by one expression, or use ROWS
SELECT sum(id) OVER (ORDER BY id ROWS id PRECEDING) FROM sales;
-- > error DATATYPE_MISMATCH.SPECIFIED_WINDOW_FRAME_WITHOUT_FOLDABLE: the bound of a frame must be a constant that is not NULL
-- >   cause: there is no column id
-- >   next:  write it as in 3 PRECEDING
-- session: memory-limit=64MB
SELECT max(n) FROM (SELECT count(*) OVER () n FROM range(5000000));
-- > error MEMORY_LIMIT_EXCEEDED: a partition of the window does not fit in the <size> that the memory limit leaves it
-- >   next:  raise --memory-limit, select fewer columns, or make the partitions smaller with PARTITION BY
