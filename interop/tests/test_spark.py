"""Spark and lakesql take turns on one table."""

import pytest

from checks.relay import Relay
from checks.tables import WRITTEN_BY_LAKESQL, WRITTEN_BY_SPARK

SMALL_FILES = {"spark.sql.files.maxRecordsPerFile": "3"}


@pytest.fixture
def relay(table, lakesql, spark):
    return Relay(table, lakesql, spark.new_session({**SMALL_FILES, **table.settings}))


@pytest.mark.parametrize("table", WRITTEN_BY_SPARK, ids=lambda table: table.name)
def test_a_table_of_sparks(relay):
    relay.take_turns(relay.start_in_spark())


@pytest.mark.parametrize("table", WRITTEN_BY_LAKESQL, ids=lambda table: table.name)
def test_a_table_of_lakesqls(relay):
    relay.take_turns(relay.start_in_lakesql())
