"""Reads what the engines wrote: delta-rs or pyiceberg names a table's files, and DuckDB or pyarrow reads them."""

from collections.abc import Sequence
from pathlib import Path

import duckdb
import pyarrow.parquet as pq
from deltalake import DeltaTable
from pyiceberg.table import StaticTable


def files(root: Path) -> list[str]:
    if (root / "_delta_log").exists():
        return DeltaTable(root).file_uris()
    tasks = list(StaticTable.from_metadata(str(root)).scan().plan_files())
    assert not any(task.delete_files for task in tasks), "the data files alone do not give the rows"
    return [task.file.file_path for task in tasks]


def size(paths: Sequence[str]) -> int:
    return sum(Path(path).stat().st_size for path in paths)


def query(root: Path, sql: str) -> list[tuple[object, ...]]:
    """Runs a query on the table's files, which it knows as t."""
    with duckdb.connect() as connection:
        connection.read_parquet(files(root), hive_partitioning=True).create_view("t")
        return connection.execute(sql).fetchall()


def digest(root: Path, where: str = "true") -> tuple[object, ...]:
    """Counts and hashes rows, whatever their order and however their timestamps are stored."""
    columns = [
        f"epoch_us({name})" if str(kind).startswith("TIMESTAMP") else str(name)
        for name, kind, *_ in query(root, "DESCRIBE t")
    ]
    return query(root, f"SELECT count(*), sum(hash({', '.join(columns)})) FROM t WHERE {where}")[0]


def smallest_row_group(root: Path) -> int:
    """Counts the rows of the smallest row group that is not the last of its file."""
    footers = [pq.read_metadata(path) for path in files(root)]
    return int(min(f.row_group(i).num_rows for f in footers for i in range(max(1, f.num_row_groups - 1))))


def copied_share(before: Sequence[str], after: Sequence[str]) -> float:
    """The share of the later files' row groups that have, column for column, the sizes of an earlier one."""

    def groups(paths: Sequence[str]) -> list[tuple[int, ...]]:
        found = [f.row_group(i) for f in map(pq.read_metadata, paths) for i in range(f.num_row_groups)]
        return [tuple(group.column(i).total_compressed_size for i in range(group.num_columns)) for group in found]

    earlier, later = set(groups(before)), groups(after)
    return sum(group in earlier for group in later) / len(later)


def bytes_read(root: Path, column: str, values: Sequence[object]) -> float:
    """The mean bytes of the row groups whose bounds let a filter for one of the values in."""
    total = 0
    for footer in map(pq.read_metadata, files(root)):
        index = footer.schema.names.index(column)
        for group in map(footer.row_group, range(footer.num_row_groups)):
            bounds = group.column(index).statistics
            matches = sum(bounds is None or not bounds.has_min_max or bounds.min <= v <= bounds.max for v in values)
            total += matches * sum(group.column(i).total_compressed_size for i in range(group.num_columns))
    return total / len(values)
