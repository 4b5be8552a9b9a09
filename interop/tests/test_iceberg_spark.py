"""Spark and lakesql take turns on one Iceberg table."""

import pytest

from checks.iceberg_relay import Relay
from checks.iceberg_tables import WRITTEN_BY_LAKESQL, WRITTEN_BY_SPARK


def each_of(tables):
    cases = [pytest.param(table, table.catalog, id=f"{table.name}-{table.catalog}") for table in tables]
    return pytest.mark.parametrize(("table", "catalog"), cases, indirect=["catalog"])


@pytest.fixture
def relay(table, catalog, spark, tmp_path):
    return Relay(table, catalog, catalog.lakesql(tmp_path), catalog.spark(spark))


@each_of(WRITTEN_BY_SPARK)
def test_a_table_of_sparks(relay):
    relay.take_turns(relay.start_in_spark())


@each_of(WRITTEN_BY_LAKESQL)
def test_a_table_of_lakesqls(relay):
    relay.take_turns(relay.start_in_lakesql())
