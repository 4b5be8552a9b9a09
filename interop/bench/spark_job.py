"""Statements in a local Spark with its usual compilers: python -m bench.spark_job SCRATCH TARGET_SIZE SQL...

The directory around SCRATCH is the Iceberg catalog `lake`. Prints each statement's rows, and then a line with
the seconds that each took and the JVM's peak memory.
"""

import json
import os
import re
import sys
import time
from pathlib import Path

from pyspark.sql import SparkSession

from engines import spark

NEEDED = [
    "spark.driver.host",
    "spark.driver.bindAddress",
    "spark.log.level",
    "spark.ui.enabled",
    "spark.ui.showConsoleProgress",
    "spark.sql.extensions",
    "spark.sql.catalog.spark_catalog",
    "spark.sql.session.timeZone",
]


def main(scratch: str, target_size: str, *statements: str) -> None:
    cores = len(os.sched_getaffinity(0))
    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    session = SparkSession.builder.config(
        map={
            **{key: spark.SETTINGS[key] for key in NEEDED},
            "spark.master": f"local[{cores}]",
            "spark.driver.memory": "8g",
            "spark.driver.extraClassPath": str(Path(os.environ["LAKESQL_SPARK_JARS"]) / "*"),
            "spark.local.dir": scratch,
            "spark.sql.warehouse.dir": scratch,
            "spark.sql.catalog.lake": "org.apache.iceberg.spark.SparkCatalog",
            "spark.sql.catalog.lake.type": "hadoop",
            "spark.sql.catalog.lake.warehouse": str(Path(scratch).parent),
            # The defaults of these three suit a cluster, and would only slow one machine.
            "spark.sql.shuffle.partitions": str(2 * cores),
            "spark.databricks.delta.snapshotPartitions": str(2 * cores),
            "spark.sql.sources.parallelPartitionDiscovery.parallelism": str(2 * cores),
            "spark.sql.parquet.compression.codec": "snappy",
            "spark.databricks.delta.optimize.maxFileSize": target_size,
            "spark.databricks.delta.vacuum.parallelDelete.enabled": "true",
        }
    ).getOrCreate()
    seconds = []
    for statement in statements:
        started = time.perf_counter()
        for row in session.sql(statement).collect():
            print(",".join(map(str, row)))
        seconds.append(time.perf_counter() - started)
    assert session._jvm is not None
    status = Path(f"/proc/{session._jvm.java.lang.ProcessHandle.current().pid()}/status").read_text()
    print(json.dumps([seconds, int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) * 1024]))
    session.stop()


if __name__ == "__main__":
    main(*sys.argv[1:])
