"""Expressions and queries give Spark's values and types, or fail where Spark fails."""

import os
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from checks.answers import AGGREGATE, AT_ONCE, SCALAR, WINDOW, Referee
from checks.generate import Generator, expand
from checks.values import TABLES
from engines.lakesql import Lakesql
from engines.rows import Failure

SQL = Path(__file__).parents[1] / "sql"
SEED = int(os.environ.get("LAKESQL_SEED", "1"))
ENDS_IN_ORDER = re.compile(r"ORDER BY [^()]*(\([^()]*\)[^()]*)?$")


def templates(name):
    return [line for line in (SQL / f"{name}.txt").read_text("utf-8").splitlines() if line and line[0] != "#"]


def cases(name):
    return [case for template in templates(name) for case in expand(template)]


@pytest.fixture(scope="module")
def warehouse(tmp_path_factory):
    lakesql = Lakesql(tmp_path_factory.mktemp("values"))
    lakesql.script(";".join(f"CREATE TABLE {name} AS {query}" for name, query in TABLES.items()))
    return lakesql


def referee_in(zone, warehouse, spark):
    session = spark.new_session({"spark.sql.session.timeZone": zone})
    for name, query in TABLES.items():
        session.view(name, query)
    return Referee(warehouse, session, ("--set", f"spark.sql.session.timeZone={zone}"))


@pytest.fixture(scope="module")
def referee(warehouse, spark):
    return referee_in("UTC", warehouse, spark)


def expect_none(differences):
    found = [difference for difference in differences if difference]
    if found:
        pytest.fail(f"{len(found)} differences:\n" + "\n".join(found), pytrace=False)


def check_templates(referee, shape, lines):
    differences, valued = referee.expressions(shape, [case for line in lines for case in expand(line)])
    expect_none(differences + [f"{line} never has a value" for line in lines if valued.isdisjoint(expand(line))])


def check_queries(referee, queries):
    with ThreadPoolExecutor(AT_ONCE) as pool:
        expect_none(pool.map(lambda sql: referee.query(sql, bool(ENDS_IN_ORDER.search(sql))), queries))


@pytest.mark.parametrize(("name", "shape"), [("scalars", SCALAR), ("aggregates", AGGREGATE), ("windows", WINDOW)])
def test_written_expressions_agree(referee, name, shape):
    check_templates(referee, shape, templates(name))


def test_times_agree_in_a_zone_with_daylight_saving(warehouse, spark):
    lines = [line for line in templates("scalars") if re.search(r"\{time\}|\(ts\b|timestamp", line)]
    check_templates(referee_in("America/New_York", warehouse, spark), SCALAR, lines)


def test_generated_expressions_agree(referee):
    generator = Generator(SEED)
    expressions = [generator.expression() for _ in range(300)]
    differences, valued = referee.expressions(SCALAR, expressions)
    expect_none(differences)
    assert valued == set(expressions)


def test_written_queries_agree(referee):
    check_queries(referee, cases("queries"))


def test_generated_queries_agree(referee):
    generator = Generator(SEED)
    check_queries(referee, [generator.query() for _ in range(60)])


def test_wrong_queries_fail_in_both(referee):
    queries = cases("errors")
    ours = zip(queries, referee.ask_lakesql(queries), strict=True)
    expect_none(
        [f"lakesql answers {sql}" for sql, outcome in ours if not isinstance(outcome, Failure)]
        + [f"Spark answers {sql}" for sql in queries if not referee.spark.fails(sql)]
    )


def test_each_function_is_compared(warehouse):
    written = " ".join(case for path in SQL.glob("*.txt") for case in cases(path.stem))
    listed = {next(iter(row.values())) for row in warehouse.rows("SHOW FUNCTIONS")}
    assert len(listed) > 100
    assert sorted(listed - set(re.findall(r"(\w+)\(", written.lower()))) == []
