"""Runs Spark with Delta and Iceberg on loopback, tuned for many statements on tiny tables."""

import base64
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from py4j.java_gateway import JavaObject, JVMView
from py4j.protocol import Py4JJavaError
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

from engines.rows import Failure, Row, from_arrow

# Start-up and compilation cost more than the work itself, so nothing is compiled that can be interpreted.
JVM_OPTIONS = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:ReservedCodeCacheSize=256m -Xmn768m -Duser.timezone=UTC"
SETTINGS = {
    "spark.master": "local[2]",
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.driver.memory": "3g",
    "spark.driver.extraJavaOptions": JVM_OPTIONS,
    "spark.log.level": "OFF",
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.sql.extensions": "io.delta.sql.DeltaSparkSessionExtension,"
    "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions",
    "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.shuffle.partitions": "1",
    "spark.sql.adaptive.enabled": "false",
    "spark.sql.codegen.wholeStage": "false",
    "spark.sql.codegen.factoryMode": "NO_CODEGEN",
    "spark.sql.ui.explainMode": "simple",
    "spark.python.sql.dataFrameDebugging.enabled": "false",
    "spark.sql.maxPlanStringLength": "0",
    "spark.databricks.delta.snapshotPartitions": "1",
}


class Spark:
    """One session of the running Spark. Sessions have their own settings and may run in different threads."""

    def __init__(self, session: SparkSession) -> None:
        self.session = session

    @property
    def jvm(self) -> JVMView:
        assert self.session._jvm is not None
        return self.session._jvm

    def new_session(self, settings: Mapping[str, str]) -> "Spark":
        """Returns a session for the calling thread."""
        session = self.session.newSession()
        for key, value in settings.items():
            session.conf.set(key, value)
        return Spark(session)

    def run(self, sql: str) -> None:
        """Runs one statement that changes something."""
        self.session.sql(sql)

    def rows(self, sql: str) -> list[Row]:
        return from_arrow(self.session.sql(sql).toArrow())

    def outcome(self, sql: str) -> tuple[list[Row], Row] | Failure:
        """Returns the rows and each column's type, or the error."""
        try:
            frame = self.session.sql(sql)
            return from_arrow(frame.toArrow()), {field.name: field.dataType.simpleString() for field in frame.schema}
        except (PySparkException, Py4JJavaError) as error:
            return _failure(error)

    def plain_outcome(self, sql: str) -> list[Row] | Failure:
        """Is for columns of integers, strings and bytes. Unlike Arrow, it needs no job to read a view of values."""
        try:
            rows = self.session.sql(sql).collect()
        except (PySparkException, Py4JJavaError) as error:
            return _failure(error)
        return [
            {name: base64.b64encode(v).decode() if isinstance(v, bytes) else v for name, v in row.asDict().items()}
            for row in rows
        ]

    def fails(self, sql: str) -> bool:
        return isinstance(self.plain_outcome(sql), Failure)

    def view(self, name: str, sql: str) -> None:
        """Names a query, which is analysed only this once."""
        self.session.sql(sql).createOrReplaceTempView(name)

    def iceberg_table(self, name: str) -> JavaObject:
        """Opens a table in Iceberg's Java library."""
        return self.jvm.org.apache.iceberg.spark.Spark3Util.loadIcebergTable(self.session._jsparkSession, name)

    def forget(self, root: Path) -> None:
        """Drops Delta's cached state of a table, so that the next statement reads its log afresh."""
        path = self.jvm.org.apache.hadoop.fs.Path(str(root))
        self.jvm.org.apache.spark.sql.delta.DeltaLog.invalidateCache(self.session._jsparkSession, path)


def _failure(error: Exception) -> Failure:
    return Failure(str(error).strip()[:200].replace("\n", " "))


@contextmanager
def start(scratch: Path) -> Iterator[Spark]:
    """Starts the JVM, which writes only under scratch. A process can do this once."""
    jars = sorted(Path(os.environ.get("LAKESQL_SPARK_JARS", scratch)).glob("*.jar"))
    if not jars:
        raise RuntimeError("LAKESQL_SPARK_JARS names no directory with the formats' jars; `make interop` provides one")
    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    places = {
        "spark.driver.extraClassPath": os.pathsep.join(map(str, jars)),
        "spark.local.dir": str(scratch),
        "spark.sql.warehouse.dir": str(scratch / "warehouse"),
    }
    session = SparkSession.builder.config(map={**SETTINGS, **places}).getOrCreate()
    try:
        yield Spark(session)
    finally:
        session.stop()
