import pytest

import engines.spark
from engines.lakesql import Lakesql

pytest.register_assert_rewrite("checks")


@pytest.fixture
def lakesql(tmp_path):
    return Lakesql(tmp_path)


@pytest.fixture(scope="session")
def spark(tmp_path_factory):
    with engines.spark.start(tmp_path_factory.mktemp("spark")) as session:
        yield session
