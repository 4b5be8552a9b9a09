"""Reads Delta tables with delta-rs. Tests write through the deltalake package itself."""

from pathlib import Path

import pyarrow as pa
from deltalake import DeltaTable

from engines.rows import Row, from_arrow


def arrow(root: Path, version: int | None = None) -> pa.Table:
    """Reads with the DataFusion engine, the one that knows deletion vectors and column mapping."""
    return DeltaTable(root, version=version).to_pyarrow_table(engine="datafusion")


def rows(root: Path, version: int | None = None) -> list[Row]:
    return from_arrow(arrow(root, version))


def changes(root: Path) -> list[Row]:
    """Returns the whole change feed, without its timestamps."""
    return from_arrow(pa.table(DeltaTable(root).load_cdf()).drop_columns("_commit_timestamp"))
