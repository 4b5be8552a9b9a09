"""Serves Spark Connect from the suite's one Spark, on loopback."""

from collections.abc import Iterator
from contextlib import contextmanager

from engines.servers import HOST, free_ports
from engines.spark import Spark


@contextmanager
def serve(spark: Spark) -> Iterator[str]:
    """Yields the address of the service."""
    (port,) = free_ports(1)
    jvm = spark.session._jvm
    assert jvm is not None
    settings = jvm.org.apache.spark.SparkEnv.get().conf()
    settings.set("spark.connect.grpc.binding.address", HOST)
    settings.set("spark.connect.grpc.binding.port", str(port))
    service = jvm.org.apache.spark.sql.connect.service.SparkConnectService
    service.start(spark.session.sparkContext._jsc.sc())
    try:
        yield f"sc://{HOST}:{port}"
    finally:
        service.stop(jvm.scala.Option.empty(), jvm.scala.Option.empty())
