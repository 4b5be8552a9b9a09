"""Servers that speak S3, Azure Blob Storage and Google Cloud Storage, each with one bucket and fake credentials."""

import base64
import json
import os
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import boto3
from azure.storage.blob import ContainerClient
from botocore.config import Config

from engines.servers import HOST, free_ports, running

BUCKET = "lake"
ACCESS_KEY, SECRET_KEY = "fake-access-key", "fake-secret-key"
AZURE_ACCOUNT, AZURE_KEY = "fakeaccount", base64.b64encode(b"fake-azure-key").decode()


@dataclass(frozen=True)
class Store:
    root: str
    port: int
    # The variables that lead a client here. Each holds {port} where the port goes.
    variables: dict[str, str]

    def env(self, port: int | None = None) -> dict[str, str]:
        """Returns the variables, for the server itself or for a proxy in front of it."""
        return {name: value.format(port=port or self.port) for name, value in self.variables.items()}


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


def azure_client(store: Store) -> ContainerClient:
    return ContainerClient.from_connection_string(store.env()["AZURE_STORAGE_CONNECTION_STRING"], BUCKET, retry_total=0)


@contextmanager
def seaweedfs(directory: Path) -> Iterator[Store]:
    names = [f"{part}.port{kind}" for part in ["s3", "master", "volume", "filer"] for kind in ["", ".grpc"]]
    ports = dict(zip(names, free_ports(len(names)), strict=True))
    store = Store(
        f"s3://{BUCKET}",
        ports["s3.port"],
        {
            "AWS_ENDPOINT_URL": f"http://{HOST}:{{port}}",
            "AWS_REGION": "us-east-1",
            "AWS_ACCESS_KEY_ID": ACCESS_KEY,
            "AWS_SECRET_ACCESS_KEY": SECRET_KEY,
            "AWS_EC2_METADATA_DISABLED": "true",
        },
    )
    user = {"name": "tests", "credentials": [{"accessKey": ACCESS_KEY, "secretKey": SECRET_KEY}], "actions": ["Admin"]}
    (directory / "s3.json").write_text(json.dumps({"identities": [user]}))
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
    command += [f"-external-url=http://{address}", f"-public-host={address}", "-log-level=error"]
    create = urllib.request.Request(
        f"http://{address}/storage/v1/b", json.dumps({"name": BUCKET}).encode(), {"Content-Type": "application/json"}
    )
    with running(command, directory, lambda: urllib.request.urlopen(create).close(), env={}):
        yield store


SERVERS = {"s3": seaweedfs, "azure": azurite, "gcs": fake_gcs}
