import pytest

from engines.lakesql import Lakesql


@pytest.fixture
def lakesql(tmp_path):
    return Lakesql(tmp_path)
