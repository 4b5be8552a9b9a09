-- A query that cannot be answered says why, under Spark's class.
SELECT idd FROM range(3);
-- > error UNRESOLVED_COLUMN: there is no column idd
-- >   next:  did you mean id?
SELECT x.* FROM range(3);
-- > error CANNOT_RESOLVE_STAR_EXPAND: x is neither a table of the query nor a struct column
-- >   next:  use the table's alias if it has one, or a plain *
SELECT id FROM (SELECT id, id + 1 AS id FROM range(3));
-- > error AMBIGUOUS_REFERENCE: id names more than one column
-- >   next:  qualify it with its table, or rename one of the columns with AS
SELECT id FROM range(3) WHERE id;
-- > error DATATYPE_MISMATCH.FILTER_NOT_BOOLEAN: the condition is of type bigint, not boolean
-- >   next:  compare it with something
SELECT id FROM range(3) WHERE count(*) > 1;
-- > error INVALID_WHERE_CONDITION: the aggregate function count cannot be used in WHERE
-- >   next:  aggregates belong in the select list or HAVING; to work on their results, use a subquery in FROM

SELECT id, count(*) FROM range(3);
-- > error MISSING_GROUP_BY: the column id is neither grouped by nor inside an aggregate
-- >   next:  name it in GROUP BY, or aggregate it, as in max(id)
SELECT id FROM range(3) GROUP BY id % 2;
-- > error MISSING_AGGREGATION: the column id is neither grouped by nor inside an aggregate
-- >   next:  name it in GROUP BY, or aggregate it, as in max(id)
SELECT id + count(*) FROM range(3) GROUP BY ALL;
-- > error UNRESOLVED_ALL_IN_GROUP_BY: the column id is neither grouped by nor inside an aggregate
-- >   next:  name it in GROUP BY, or aggregate it, as in max(id)
SELECT id FROM range(3) GROUP BY 2;
-- > error GROUP_BY_POS_OUT_OF_RANGE: position 2 is not in the select list
-- >   next:  give a position from 1 to 1
SELECT count(*) FROM range(3) GROUP BY 1;
-- > error GROUP_BY_POS_AGGREGATE: position 1 is count(1), which holds an aggregate
-- >   next:  group by the columns that are not aggregates
SELECT id FROM range(3) GROUP BY count(*);
-- > error GROUP_BY_AGGREGATE: the aggregate function count cannot be used in GROUP BY
-- >   next:  aggregates belong in the select list or HAVING; to work on their results, use a subquery in FROM
SELECT sum(count(*)) FROM range(3);
-- > error NESTED_AGGREGATE_FUNCTION: the aggregate function count cannot be used in the argument of another
-- >   next:  aggregates belong in the select list or HAVING; to work on their results, use a subquery in FROM
SELECT cuont(*) FROM range(3) GROUP BY id;
-- > error UNRESOLVED_ROUTINE: there is no function cuont
-- >   next:  did you mean count?
SELECT sum(id, id) FROM range(3);
-- > error WRONG_NUM_ARGS.WITHOUT_SUGGESTION: sum cannot take 2 arguments
-- >   next:  call it as sum(x)
SELECT sum(id > 1) FROM range(3);
-- > error DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE: sum takes a number or an interval, not boolean
-- >   next:  CAST the argument to a number
SELECT max(map(1, id)) FROM range(3);
-- > error DATATYPE_MISMATCH.INVALID_ORDERING_TYPE: max cannot order values of type map<int,bigint>
-- >   next:  pick a part of the value, or CAST it to STRING

SELECT id FROM range(3) ORDER BY 2;
-- > error ORDER_BY_POS_OUT_OF_RANGE: position 2 is not in the select list
-- >   next:  give a position from 1 to 1
SELECT id FROM range(3) ORDER BY count(*);
-- > error UNSUPPORTED_EXPR_FOR_OPERATOR: the aggregate function count cannot be used in the ORDER BY of a query that does not aggregate
-- >   next:  aggregates belong in the select list or HAVING; to work on their results, use a subquery in FROM
SELECT id FROM range(3) ORDER BY map(1, id);
-- > error DATATYPE_MISMATCH.INVALID_ORDERING_TYPE: values of type map<int,bigint> have no order
-- >   next:  order by a part of the value, or CAST it to STRING
SELECT DISTINCT id % 2 FROM range(3) ORDER BY id;
-- > error UNRESOLVED_COLUMN: there is no column id
-- >   next:  the columns are `(id % 2)`
SELECT id FROM range(3) LIMIT -1;
-- > error INVALID_LIMIT_LIKE_EXPRESSION.IS_NEGATIVE: LIMIT cannot be negative
-- >   next:  give a whole number of rows, 0 or more
SELECT id FROM range(3) LIMIT id;
-- > error INVALID_LIMIT_LIKE_EXPRESSION.IS_UNFOLDABLE: LIMIT must be a constant
-- >   next:  give a whole number of rows, 0 or more
SELECT id FROM range(3) LIMIT '1';
-- > error INVALID_LIMIT_LIKE_EXPRESSION.DATA_TYPE: LIMIT cannot be of type string
-- >   next:  give a whole number of rows, 0 or more

VALUES (1), (1, 2);
-- > error INVALID_INLINE_TABLE.NUM_COLUMNS_MISMATCH: row 2 of VALUES has 2 values, but the first has 1
-- >   next:  give every row the same number of values
VALUES (1), ('a');
-- > error INVALID_INLINE_TABLE.INCOMPATIBLE_TYPES_IN_INLINE_TABLE: column 1 of VALUES mixes int and string
-- >   next:  CAST the column's values to one type
SELECT * FROM range(1, 2, 0);
-- > error FAILED_FUNCTION_CALL: the step of range is 0
-- >   next:  give a positive step to count up, or a negative one to count down
SELECT * FROM range(2) AS r(a, b);
-- > error NUM_TABLE_VALUE_ALIASES_MISMATCH: the alias r names 2 columns, but the relation has 1
-- >   next:  give one name for each column
SELECT * FROM rang(3);
-- > error UNRESOLVABLE_TABLE_VALUED_FUNCTION: there is no table function rang
-- >   next:  did you mean range?
