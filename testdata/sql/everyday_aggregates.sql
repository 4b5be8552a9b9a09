-- Aggregates beyond count, sum, avg, min and max, and what each does with NULL.
CREATE TABLE marks (id INT, class STRING, mark INT, passed BOOLEAN) USING delta;
INSERT INTO marks VALUES (1, 'a', NULL, NULL), (2, 'a', 4, true), (3, 'a', 9, false), (4, 'a', 4, true), (5, 'a', NULL, true), (6, 'b', 7, true), (7, 'c', NULL, NULL);
-- > num_affected_rows | num_inserted_rows
-- > 7 | 7
SELECT class, count_if(passed) a, bool_and(passed) b, bool_or(passed) c, every(mark > 4) d, any(mark > 8) e, some(NOT passed) f FROM marks GROUP BY class ORDER BY class;
-- > class | a | b | c | d | e | f
-- > a | 3 | false | true | false | true | true
-- > b | 1 | true | true | true | false | false
-- > c | 0 | NULL | NULL | NULL | NULL | NULL
SELECT class, first(mark) a, first(mark, true) b, last(mark) c, last(mark) IGNORE NULLS d, any_value(mark, true) e, min_by(id, mark) f, max_by(mark, id) g FROM marks GROUP BY class ORDER BY class;
-- > class | a | b | c | d | e | f | g
-- > a | NULL | 4 | NULL | 4 | 4 | 4 | NULL
-- > b | 7 | 7 | 7 | 7 | 7 | 6 | 7
-- > c | NULL | NULL | NULL | NULL | NULL | NULL | NULL
SELECT class, round(stddev(mark), 9) a, round(stddev_pop(mark), 9) b, round(variance(mark), 9) c, round(var_pop(mark), 9) d FROM marks GROUP BY class ORDER BY class;
-- > class | a | b | c | d
-- > a | 2.886751346 | 2.357022604 | 8.333333333 | 5.555555556
-- > b | NULL | 0.0 | NULL | 0.0
-- > c | NULL | NULL | NULL | NULL
SELECT class, collect_list(mark) a, size(collect_set(mark)) b, median(mark) c, percentile(mark, 0.75) d, percentile(mark, array(0, 1)) e FROM marks GROUP BY class ORDER BY class;
-- > class | a | b | c | d | e
-- > a | [4, 9, 4] | 2 | 4.0 | 6.5 | [4.0, 9.0]
-- > b | [7] | 1 | 7.0 | 7.0 | [7.0, 7.0]
-- > c | [] | 0 | NULL | NULL | NULL
SELECT count_if(passed) a, bool_or(passed) b, first(id) c, collect_list(id) d, median(id) e, stddev(id) f FROM marks WHERE id < 0;
-- > a | b | c | d | e | f
-- > 0 | NULL | NULL | [] | NULL | NULL
SELECT size(collect_set(id % 100)) a, median(DISTINCT id % 4) b FROM range(20000);
-- > a | b
-- > 100 | 1.5
SELECT percentile(mark, 2) FROM marks;
-- > error DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE: a percentile must be from 0 to 1
-- >   next:  for the 95th, write 0.95
SELECT percentile(mark, id) FROM marks;
-- > error DATATYPE_MISMATCH.NON_FOLDABLE_INPUT: the last argument of percentile must be a constant that is not NULL
SELECT bool_and(mark) FROM marks;
-- > error DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE: bool_and takes a boolean, not int
-- >   next:  CAST the argument
SELECT sum(mark) IGNORE NULLS FROM marks;
-- > error INVALID_SQL_SYNTAX.FUNCTION_WITH_UNSUPPORTED_SYNTAX: sum takes no IGNORE NULLS here
-- >   next:  leave it out
SELECT max_by(id) FROM marks;
-- > error WRONG_NUM_ARGS.WITHOUT_SUGGESTION: max_by cannot take 1 arguments
-- >   next:  call it as max_by(x, key)
