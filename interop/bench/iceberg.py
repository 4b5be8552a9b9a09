"""The cases on Iceberg tables, which hold the rows and files of the Delta tables of the same names."""

import shutil
from collections.abc import Callable, Iterator
from pathlib import Path

import pyarrow.parquet as pq
from pyiceberg.catalog.memory import InMemoryCatalog
from pyiceberg.io.pyarrow import parquet_file_to_data_file
from pyiceberg.table import StaticTable

from bench import reader
from bench.figures import Figure, race
from bench.floors import against_copy
from bench.runner import GIB, Runner

COMMITS = 40
PROPERTIES = {"write.parquet.compression-codec": "snappy", "write.target-file-size-bytes": str(GIB)}


def write(root: Path, sources: list[str]) -> None:
    """Makes a version-hint table of format 2 from Parquet files, which it writes again with field ids."""
    catalog = InMemoryCatalog("bench", warehouse=str(root.parent))
    catalog.create_namespace("db")
    table = catalog.create_table("db.t", pq.read_schema(sources[0]), str(root), properties=PROPERTIES)
    (root / "data").mkdir()
    schema, each = table.schema().as_arrow(), len(sources) // COMMITS
    for first in range(0, len(sources), each):
        with table.transaction() as transaction, transaction.update_snapshot().fast_append() as append:
            for source in sources[first : first + each]:
                path = root / "data" / Path(source).name
                pq.write_table(pq.read_table(source).cast(schema), path, compression="snappy", store_schema=False)
                append.append_data_file(parquet_file_to_data_file(table.io, table.metadata, str(path)))
    for path in list(root.glob("metadata/*.metadata.json")):
        path.unlink()
    metadata = table.metadata.model_copy(update={"metadata_log": []})
    (root / "metadata" / "v1.metadata.json").write_text(metadata.model_dump_json())
    (root / "metadata" / "version-hint.text").write_text("1")


def provide(run: Runner, name: str) -> Path:
    """Iceberg's metadata holds absolute paths, so the table is made where the runs will find their copies of it."""
    root = run.directory / "tables" / f"iceberg_{name}"
    if not root.exists() or StaticTable.from_metadata(str(root)).location() != str(run.copy):
        for stale in (root, run.copy):
            shutil.rmtree(stale, ignore_errors=True)
        write(run.copy, sorted(reader.files(run.table(name))))
        run.copy.rename(root)
    return root


def rewrite(run: Runner, name: str, remark: Callable[[Path, float], str]) -> Figure:
    source, same_rows = provide(run, name), run.same_rows(run.table(name))

    def check(root: Path, output: str) -> None:
        same_rows(root, output)
        assert len(reader.files(root)) == 1, "the table is not compacted"

    ours = run.lakesql(source, "CALL system.rewrite_data_files('t')", check)
    our_size = reader.size(reader.files(run.copy))
    remarks = remark(source, ours.seconds)
    spark = run.spark(source, ["CALL lake.system.rewrite_data_files('lake.t')"], check)
    spark_size = reader.size(reader.files(run.copy)) if spark else 0
    return race(f"Iceberg rewrite_data_files {name}", ours, None, spark, (our_size, 0, spark_size), remarks)


def iceberg_batch(run: Runner) -> Iterator[Figure]:
    def remark(source: Path, seconds: float) -> str:
        copied = reader.copied_share(list(map(str, source.glob("data/*.parquet"))), reader.files(run.copy))
        return f"{copied:.0%} of the row groups copied; {against_copy(run, source, 'data', seconds)}"

    yield rewrite(run, "batch", remark)


def iceberg_stream(run: Runner) -> Iterator[Figure]:
    yield rewrite(run, "stream", lambda *_: f"row groups of at least {reader.smallest_row_group(run.copy):,} rows")
