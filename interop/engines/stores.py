"""Servers that speak S3, Azure Blob Storage and Google Cloud Storage, each with one bucket and fake credentials."""

import base64
import json
import os
import socket
import urllib.parse
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import boto3
from azure.storage.blob import ContainerClient
from botocore.config import Config

from engines.lakesql import BINARY, Lakesql
from engines.servers import HOST, free_ports, running

BUCKET = "lake"
ACCESS_KEY, SECRET_KEY = "fake-access-key", "fake-secret-key"
AZURE_ACCOUNT, AZURE_KEY = "fakeaccount", base64.b64encode(b"fake-azure-key").decode()
# Every client gets these, whatever its store, so that none goes looking for real credentials.
FAKE_AWS = {
    "AWS_REGION": "us-east-1",
    "AWS_ACCESS_KEY_ID": ACCESS_KEY,
    "AWS_SECRET_ACCESS_KEY": SECRET_KEY,
    "AWS_EC2_METADATA_DISABLED": "true",
}
S3_VARIABLES = {"AWS_ENDPOINT_URL": f"http://{HOST}:{{port}}"}
# This user of the S3 server is no administrator, so a bucket's policy binds it.
CLERK = {"AWS_ACCESS_KEY_ID": "fake-clerk-key", "AWS_SECRET_ACCESS_KEY": "fake-clerk-secret"}


@dataclass(frozen=True)
class Store:
    root: str
    port: int
    # The variables that lead a client here. Each holds {port} where the port goes.
    variables: dict[str, str]

    def env(self) -> dict[str, str]:
        return FAKE_AWS | {name: value.format(port=self.port) for name, value in self.variables.items()}

    def lakesql(self, directory: Path, warehouse: str) -> Lakesql:
        """Returns lakesql in a working directory, with a warehouse in the bucket."""
        return Lakesql(directory, self.env() | {"LAKESQL_WAREHOUSE": f"{self.root}/{warehouse}"})


def program(name: str) -> str:
    if name not in os.environ:
        raise RuntimeError(f"{name} names no program; `make interop` provides one")
    return os.environ[name]


def s3_client(store: Store) -> Any:
    return boto3.client(
        "s3",
        endpoint_url=store.env()["AWS_ENDPOINT_URL"],
        region_name="us-east-1",
        aws_access_key_id=ACCESS_KEY,
        aws_secret_access_key=SECRET_KEY,
        config=Config(retries={"total_max_attempts": 1}),
    )


def delta_rs_options(store: Store) -> dict[str, str]:
    return store.env() | {"AWS_ALLOW_HTTP": "true"}


def azure_client(store: Store) -> ContainerClient:
    return ContainerClient.from_connection_string(store.env()["AZURE_STORAGE_CONNECTION_STRING"], BUCKET, retry_total=0)


def names(store: Store, prefix: str) -> list[str]:
    """Lists the objects under a prefix, without it, through a client that is not lakesql's."""
    if store.root.startswith("s3:"):
        pages = s3_client(store).get_paginator("list_objects_v2").paginate(Bucket=BUCKET, Prefix=prefix)
        keys = [entry["Key"] for page in pages for entry in page.get("Contents", [])]
    elif store.root.startswith("abfss:"):
        keys = list(azure_client(store).list_blob_names(name_starts_with=prefix))
    else:
        query = urllib.parse.urlencode({"prefix": prefix})
        with urllib.request.urlopen(f"http://{HOST}:{store.port}/storage/v1/b/{BUCKET}/o?{query}") as reply:
            keys = [item["name"] for item in json.load(reply).get("items", [])]
    return sorted(key.removeprefix(prefix) for key in keys)


@contextmanager
def seaweedfs(directory: Path) -> Iterator[Store]:
    flags = [f"{part}.port{kind}" for part in ["s3", "master", "volume", "filer"] for kind in ["", ".grpc"]]
    ports = dict(zip(flags, free_ports(len(flags)), strict=True))
    store = Store(f"s3://{BUCKET}", ports["s3.port"], S3_VARIABLES)
    users = [
        {
            "name": name,
            "credentials": [{"accessKey": keys["AWS_ACCESS_KEY_ID"], "secretKey": keys["AWS_SECRET_ACCESS_KEY"]}],
            "actions": actions,
        }
        for name, keys, actions in [("tests", FAKE_AWS, ["Admin"]), ("clerk", CLERK, ["Read", "List", "Write"])]
    ]
    (directory / "s3.json").write_text(json.dumps({"identities": users}))
    command = [
        *[program("LAKESQL_SEAWEEDFS"), "server", "-dir=.", f"-ip={HOST}", f"-ip.bind={HOST}"],
        *["-master.telemetry=false", "-master.peers=none", "-volume.max=64", "-volume.minFreeSpace=0"],
        *["-master.volumeSizeLimitMB=2000", "-s3", "-s3.config=s3.json", "-s3.port.iceberg=0", "-s3.iam=false"],
        *[f"-{name}={port}" for name, port in ports.items()],
    ]
    client = s3_client(store)

    def prepare() -> None:
        if not client.list_buckets()["Buckets"]:
            client.create_bucket(Bucket=BUCKET)
        client.put_object(Bucket=BUCKET, Key="_ready", Body=b"0" * 10_000)

    with running(command, directory, prepare, env={"TMPDIR": str(directory)}):
        yield store


@contextmanager
def overlay(directory: Path, contents: Path, prefix: str = "") -> Iterator[Store]:
    """The benchmark's S3, which serves local files and keeps changes in memory."""
    store = Store(f"s3://{BUCKET}", free_ports(1)[0], S3_VARIABLES)
    command = [str(BINARY.with_name("overlay")), f"-port={store.port}", f"-prefix={prefix}", str(contents)]
    with running(command, directory, lambda: socket.create_connection((HOST, store.port)).close(), env={}):
        yield store


@contextmanager
def azurite(directory: Path) -> Iterator[Store]:
    connection = f"DefaultEndpointsProtocol=http;AccountName={AZURE_ACCOUNT};AccountKey={AZURE_KEY}"
    store = Store(
        f"abfss://{BUCKET}@{AZURE_ACCOUNT}.dfs.core.windows.net",
        free_ports(1)[0],
        {"AZURE_STORAGE_CONNECTION_STRING": f"{connection};BlobEndpoint=http://{HOST}:{{port}}/{AZURE_ACCOUNT}"},
    )
    command = [program("LAKESQL_AZURITE"), "--blobHost", HOST, "--blobPort", str(store.port), "--silent"]
    command += ["--inMemoryPersistence", "--disableTelemetry", "--skipApiVersionCheck"]
    env = {"PATH": os.environ["PATH"], "AZURITE_ACCOUNTS": f"{AZURE_ACCOUNT}:{AZURE_KEY}"}
    with running(command, directory, azure_client(store).create_container, env):
        yield store


@contextmanager
def fake_gcs(directory: Path) -> Iterator[Store]:
    store = Store(f"gs://{BUCKET}", free_ports(1)[0], {"STORAGE_EMULATOR_HOST": f"{HOST}:{{port}}"})
    address = f"{HOST}:{store.port}"
    command = [program("LAKESQL_FAKE_GCS"), "-scheme=http", f"-host={HOST}", f"-port={store.port}", "-backend=memory"]
    command += [f"-external-url=http://{address}", f"-public-host={HOST}", "-log-level=error"]
    create = urllib.request.Request(
        f"http://{address}/storage/v1/b", json.dumps({"name": BUCKET}).encode(), {"Content-Type": "application/json"}
    )
    with running(command, directory, lambda: urllib.request.urlopen(create).close(), env={}):
        yield store


SERVERS = {"s3": seaweedfs, "azure": azurite, "gcs": fake_gcs}
