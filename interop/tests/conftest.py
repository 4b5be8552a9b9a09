from contextlib import ExitStack
from functools import cache

import pytest

import engines.spark
from engines import catalogs
from engines.lakesql import Lakesql
from engines.stores import SERVERS

pytest.register_assert_rewrite("checks")


@pytest.fixture
def lakesql(tmp_path):
    return Lakesql(tmp_path)


@pytest.fixture(scope="session")
def spark(tmp_path_factory):
    with engines.spark.start(tmp_path_factory.mktemp("spark")) as session:
        yield session


@pytest.fixture
def catalog(request, tmp_path):
    """Is an empty Iceberg catalog, of the type that the test's parameter names."""
    directory = tmp_path / "lake"
    directory.mkdir()
    match request.param:
        case "path":
            yield catalogs.hadoop(directory)
        case "sqlite":
            yield catalogs.sqlite(directory)
        case "rest":
            with catalogs.rest(directory, request.getfixturevalue("spark")) as served:
                yield served
        case "glue":
            with catalogs.glue(directory) as served:
                yield served


@pytest.fixture(scope="session")
def stores(tmp_path_factory):
    """Returns the store of a kind, whose server starts when it is first asked for."""
    with ExitStack() as servers:
        yield cache(lambda kind: servers.enter_context(SERVERS[kind](tmp_path_factory.mktemp(kind))))


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if {"spark", "catalog"} & set(item.fixturenames):  # the REST catalog runs in the JVM
            item.add_marker("spark")
