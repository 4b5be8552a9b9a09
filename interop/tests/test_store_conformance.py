"""The storage conformance suite, which is written in Go, on each kind of server."""

import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from engines.lakesql import BINARY
from engines.stores import BUCKET, SERVERS, overlay, s3_client


def conform(store):
    env = {**store.env(), "LAKESQL_TEST_ROOT": f"{store.root}/conformance"}
    command = [BINARY.with_name("conformance"), "-test.run=ServerConforms", "-test.v"]
    done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=600, check=False)
    assert done.returncode == 0 and "--- PASS: TestServerConforms " in done.stdout, done.stdout + done.stderr


@pytest.fixture(scope="module")
def runs(stores, tmp_path_factory):
    """Starts the servers and runs the suite on all of them at once, which saves much waiting."""
    tmp_path_factory.getbasetemp()  # made here, or the threads would race to make it
    with ThreadPoolExecutor() as pool:
        return {kind: pool.submit(lambda kind: conform(stores(kind)), kind) for kind in SERVERS}


@pytest.mark.parametrize("kind", SERVERS)
def test_conforms(stores, runs, kind):
    runs[kind].result()
    if kind == "s3":
        assert not s3_client(stores(kind)).list_multipart_uploads(Bucket=BUCKET).get("Uploads")


def test_the_server_of_the_benchmark_conforms(tmp_path):
    with overlay(tmp_path, tmp_path) as store:
        conform(store)
