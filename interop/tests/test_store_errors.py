"""What commonly goes wrong with a store is named, and no secret is shown."""

import base64
import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from engines.lakesql import NO_RETENTION_CHECK, Lakesql, LakesqlError
from engines.servers import HOST
from engines.stores import AZURE_KEY, BUCKET, CLERK, FAKE_AWS, SECRET_KEY, SERVERS, names, s3_client

WRONG, TOKEN = base64.b64encode(b"a-wrong-secret!").decode(), "fake-session-token"
SECRETS = [SECRET_KEY, AZURE_KEY, WRONG, TOKEN, CLERK["AWS_SECRET_ACCESS_KEY"], "Signature="]


def errors(directory, env, root):
    """Returns what reading, creating and listing each report. None may pass the failure off as a missing table."""
    statements = [
        f"SELECT * FROM delta.`{root}/t`",
        f"OPTIMIZE iceberg.`{root}/t`",
        "CREATE TABLE IF NOT EXISTS t (id INT)",
        "DROP TABLE IF EXISTS t PURGE",
        "SHOW TABLES",
        "MAINTAIN",
    ]
    with pytest.raises(LakesqlError) as raised:
        Lakesql(directory, env | {"LAKESQL_WAREHOUSE": root}).script(
            ";\n".join(statements), "--continue-on-error", "--log-format", "json"
        )
    assert not [secret for secret in SECRETS if secret in raised.value.stderr]
    found = [event for event in map(json.loads, raised.value.stderr.splitlines()) if "class" in event]
    assert len(found) == len(statements), raised.value.stderr
    return found


def classes(found):
    return {error["class"] for error in found}


@pytest.mark.parametrize("variable", ["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"])
def test_wrong_s3_credentials(stores, tmp_path, variable):
    found = errors(tmp_path, stores("s3").env() | {variable: WRONG}, f"{stores('s3').root}/errors")
    assert classes(found) == {"STORAGE_BAD_CREDENTIALS"} and variable in found[0]["next"]


def test_a_wrong_azure_key(stores, tmp_path):
    env = {name: value.replace(AZURE_KEY, WRONG) for name, value in stores("azure").env().items()}
    found = errors(tmp_path, env, f"{stores('azure').root}/errors")
    # Azure answers AuthenticationFailed, but Azurite answers as Azure does to a lack of rights.
    assert classes(found) == {"STORAGE_ACCESS_DENIED"} and "AZURE_STORAGE_CONNECTION_STRING" in found[0]["next"]


@pytest.mark.parametrize("kind", SERVERS)
def test_a_missing_bucket(stores, tmp_path, kind):
    root = stores(kind).root.replace(f"//{BUCKET}", "//absent")
    assert classes(errors(tmp_path, stores(kind).env(), f"{root}/errors")) == {"STORAGE_BUCKET_NOT_FOUND"}


@pytest.mark.parametrize(("status", "code"), [(301, "PermanentRedirect"), (400, "AuthorizationHeaderMalformed")])
def test_a_wrong_region(tmp_path, status, code):
    """SeaweedFS has no regions, so a stand-in gives each of S3's two answers."""

    class Elsewhere(BaseHTTPRequestHandler):
        def answer(self):
            body = f"<Error><Code>{code}</Code><Message>Use another endpoint</Message></Error>".encode()
            self.send_response(status)
            self.send_header("x-amz-bucket-region", "eu-north-1")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            if self.command != "HEAD":
                self.wfile.write(body)

        do_GET = do_HEAD = do_PUT = answer

    with ThreadingHTTPServer((HOST, 0), Elsewhere) as server:
        Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            env = FAKE_AWS | {"AWS_ENDPOINT_URL": f"http://{HOST}:{server.server_port}", "AWS_SESSION_TOKEN": TOKEN}
            found = errors(tmp_path, env, f"s3://{BUCKET}/errors")
        finally:
            server.shutdown()
    assert classes(found) == {"STORAGE_WRONG_REGION"} and "AWS_REGION to eu-north-1" in found[0]["next"]


@pytest.mark.parametrize("format", ["delta", "iceberg"])
def test_a_denied_delete(stores, tmp_path, format):
    store, warehouse = stores("s3"), f"denied/{format}"
    # S3 judges each key of a batch. SeaweedFS asks about the bucket instead.
    resources = [f"arn:aws:s3:::{BUCKET}/denied/*", f"arn:aws:s3:::{BUCKET}"]
    denial = {"Effect": "Deny", "Principal": "*", "Action": ["s3:DeleteObject"], "Resource": resources}
    policy = {"Version": "2012-10-17", "Statement": [denial]}
    client, lakesql = s3_client(store), store.lakesql(tmp_path, warehouse)
    client.put_bucket_policy(Bucket=BUCKET, Policy=json.dumps(policy))
    try:
        clerk = Lakesql(tmp_path, dict(lakesql.env) | CLERK)
        clerk.script(f"CREATE TABLE t (id INT) USING {format};" + "INSERT INTO t VALUES (1);" * 3 + "OPTIMIZE t")
        before = names(store, f"{warehouse}/t/")
        with pytest.raises(LakesqlError) as raised:
            clerk.script("VACUUM t RETAIN 0 HOURS", *NO_RETENTION_CHECK)
    finally:
        client.delete_bucket_policy(Bucket=BUCKET)
    message = raised.value.stderr
    assert "cannot delete" in message and "access was denied" in message
    assert not [secret for secret in SECRETS if secret in message]
    assert set(before) <= set(names(store, f"{warehouse}/t/"))

    _, rows = lakesql.script("VACUUM t RETAIN 0 HOURS; SELECT * FROM t", *NO_RETENTION_CHECK)
    assert rows == [{"id": 1}] * 3
    assert sum(name.endswith(".parquet") for name in names(store, f"{warehouse}/t/")) == 1
