"""An empty Iceberg catalog of each type, which every engine knows as `lake`."""

import re
import sys
import urllib.request
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import pyiceberg.catalog
from pyiceberg.table import StaticTable, Table

from engines import rest_catalog
from engines.lakesql import Lakesql
from engines.servers import HOST, free_ports, running
from engines.spark import Spark

ACCESS_KEY, SECRET_KEY, REGION = "fake-access-key", "fake-secret-key", "us-east-1"


@dataclass(frozen=True)
class Catalog:
    warehouse: Path
    # Each engine's options. pyiceberg has no Hadoop catalog, and Spark lacks the jars for Glue.
    for_lakesql: Mapping[str, str]
    for_spark: Mapping[str, str] = field(default_factory=dict)
    for_pyiceberg: Mapping[str, str] = field(default_factory=dict)
    env: Mapping[str, str] = field(default_factory=dict)

    @property
    def by_path(self) -> bool:
        return self.for_lakesql["type"] == "hadoop"

    def lakesql(self, directory: Path) -> Lakesql:
        """Returns lakesql on a new warehouse in the directory, with this catalog."""
        lakesql = Lakesql(directory / "main", self.env)
        lakesql.warehouse.mkdir()
        options = ", ".join(f"'{key}' = '{value}'" for key, value in self.for_lakesql.items())
        lakesql.script(f"CREATE CATALOG lake USING iceberg OPTIONS ({options})")
        return lakesql

    def spark(self, spark: Spark) -> Spark:
        """Returns a session with this catalog, which reads a table's metadata afresh for each statement."""
        options = {f"spark.sql.catalog.lake.{k}": v for k, v in {**self.for_spark, "cache-enabled": "false"}.items()}
        return spark.new_session({"spark.sql.catalog.lake": "org.apache.iceberg.spark.SparkCatalog", **options})

    def pyiceberg(self) -> pyiceberg.catalog.Catalog:
        return pyiceberg.catalog.load_catalog("lake", **self.for_pyiceberg)

    def load(self, table: str) -> Table:
        """Opens a table of the schema db in pyiceberg."""
        if self.by_path:
            return StaticTable.from_metadata(str(self.warehouse / "db" / table))
        return self.pyiceberg().load_table(("db", table))


def local_path(location: object) -> str:
    """Drops the scheme. Iceberg's locations are not URIs: nothing in them is escaped."""
    return re.sub("^file:/+", "/", str(location))


# The catalogs spell the warehouse in the three ways that are met: /path, file:///path and file:/path.
def hadoop(directory: Path) -> Catalog:
    options = {"type": "hadoop", "warehouse": str(directory)}
    return Catalog(directory, options, options)


def sqlite(directory: Path) -> Catalog:
    database, warehouse = directory / "catalog.db", {"warehouse": directory.as_uri()}
    options = {"type": "sql", "uri": f"sqlite:///{database}", **warehouse}
    jdbc = {"type": "jdbc", "uri": f"jdbc:sqlite:{database}", "clients": "1", **warehouse}
    return Catalog(directory, options, jdbc, options)


@contextmanager
def rest(directory: Path, spark: Spark) -> Iterator[Catalog]:
    with rest_catalog.serve(spark.jvm, f"file:{directory}") as uri:
        options = {"type": "rest", "uri": uri}
        yield Catalog(directory, options, {**options, "rest-metrics-reporting-enabled": "false"}, options)


@contextmanager
def glue(directory: Path) -> Iterator[Catalog]:
    (port,) = free_ports(1)
    endpoint = f"http://{HOST}:{port}"
    options = {"type": "glue", "warehouse": directory.as_uri(), "glue.endpoint": endpoint, "glue.region": REGION}
    keys = {"glue.access-key-id": ACCESS_KEY, "glue.secret-access-key": SECRET_KEY}
    env = {"AWS_ACCESS_KEY_ID": ACCESS_KEY, "AWS_SECRET_ACCESS_KEY": SECRET_KEY, "AWS_EC2_METADATA_DISABLED": "true"}
    command = [sys.executable, "-m", "moto.server", "--host", HOST, "--port", str(port)]
    with running(command, directory, lambda: urllib.request.urlopen(f"{endpoint}/moto-api/").close(), env):
        yield Catalog(directory, options, for_pyiceberg={**options, **keys}, env=env)
