"""The storage conformance suite, which is written in Go, on each kind of server."""

import subprocess

import pytest

from engines.lakesql import BINARY
from engines.stores import BUCKET, SERVERS, overlay, s3_client


def conform(store):
    env = {**store.env(), "LAKESQL_TEST_ROOT": f"{store.root}/conformance"}
    command = [BINARY.with_name("conformance"), "-test.run=ServerConforms", "-test.v"]
    done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=600, check=False)
    print(done.stdout, done.stderr)
    assert done.returncode == 0 and "--- PASS: TestServerConforms " in done.stdout


@pytest.mark.parametrize("kind", SERVERS)
def test_conforms(stores, kind):
    conform(stores(kind))
    if kind == "s3":
        assert not s3_client(stores(kind)).list_multipart_uploads(Bucket=BUCKET).get("Uploads")


def test_the_server_of_the_benchmark_conforms(tmp_path):
    with overlay(tmp_path, tmp_path) as store:
        conform(store)
