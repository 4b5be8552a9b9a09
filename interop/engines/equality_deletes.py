"""Commits equality deletes through Iceberg's Java library, as Flink does. Spark's SQL writes none."""

import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from engines.catalogs import local_path
from engines.spark import Spark


@dataclass(frozen=True)
class EqualityDelete:
    # The values to delete, by column, and the partition of the current spec that they apply to, if it has fields.
    keys: Mapping[str, Sequence[int | str | None]]
    partition: str = ""

    def commit(self, spark: Spark, name: str) -> None:
        table, rows = spark.iceberg_table(name), pa.table(self.keys)
        ids = [table.schema().findField(column).fieldId() for column in self.keys]
        fields = [f.with_metadata({"PARQUET:field_id": str(n)}) for f, n in zip(rows.schema, ids, strict=True)]
        location = f"{table.location()}/data/{uuid.uuid4()}-deletes.parquet"
        path = Path(local_path(location))
        pq.write_table(rows.cast(pa.schema(fields)), path)

        array = spark.jvm.java.util.stream.IntStream.builder()
        for n in ids:
            array.add(n)
        file = spark.jvm.org.apache.iceberg.FileMetadata.deleteFileBuilder(table.spec())
        file.ofEqualityDeletes(array.build().toArray())
        file.withPath(location).withFileSizeInBytes(path.stat().st_size).withRecordCount(len(rows))
        if self.partition:
            file.withPartitionPath(self.partition)
        table.newRowDelta().addDeletes(file.build()).commit()
