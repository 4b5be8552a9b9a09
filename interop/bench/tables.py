"""The seeded Delta tables that the benchmark runs on."""

import json
import os
import shutil
import time
import uuid
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from deltalake import DeltaTable

Action = dict[str, dict[str, object]]

INDEXED_COLUMNS = 32
DAY_MS = 86_400_000
EPOCH_US = 1_767_225_600_000_000  # 2026-01-01 UTC
DEVICES = pa.array([f"device-{i:05d}" for i in range(10_000)])
REGIONS = pa.array(["apac", "emea", "latam", "na-east", "na-west", "oceania"])
STATUSES = pa.array(["ok", "warn", "fault", None])
COLUMNS = {
    "seq": "long",
    "device_id": "string",
    "ts": "timestamp",
    "region": "string",
    "temperature": "double",
    "battery": "integer",
    "status": "string",
    "trace": "string",
}


def readings(rng: np.random.Generator, first: int, rows: int) -> pa.Table:
    seq = np.arange(first, first + rows, dtype=np.int64)
    device = rng.integers(0, len(DEVICES), rows)
    trace = rng.bytes(8 * rows).hex().encode()
    return pa.table(
        {
            "seq": seq,
            "device_id": DEVICES.take(device),
            "ts": pa.array(EPOCH_US + seq * 12_000, pa.timestamp("us", "UTC")),
            "region": REGIONS.take(device % len(REGIONS)),
            "temperature": np.round(rng.normal(20, 8, rows), 2),
            "battery": rng.integers(0, 101, rows, dtype=np.int32),
            "status": STATUSES.take(rng.choice(4, rows, p=[0.9, 0.05, 0.01, 0.04])),
            "trace": pa.FixedSizeBinaryArray.from_buffers(pa.binary(16), rows, [None, pa.py_buffer(trace)])
            .cast(pa.binary())
            .cast(pa.string()),
        }
    )


def stats(table: pa.Table) -> str:
    low, high, nulls = {}, {}, {}
    for name in table.column_names[:INDEXED_COLUMNS]:
        if pa.types.is_nested(table[name].type) or name == "message":
            continue
        bounds = pc.min_max(table[name]).as_py()
        if pa.types.is_timestamp(table[name].type):
            bounds = {k: v.isoformat(timespec="milliseconds").replace("+00:00", "Z") for k, v in bounds.items()}
        low[name], high[name], nulls[name] = bounds["min"], bounds["max"], table[name].null_count
    return json.dumps({"numRecords": len(table), "minValues": low, "maxValues": high, "nullCount": nulls})


class Log:
    """Appends commits to a new table's log, each dated as the caller says."""

    def __init__(
        self,
        root: Path,
        columns: Mapping[str, object],
        partition_by: list[str],
        at_ms: int,
        properties: Mapping[str, str] | None = None,
    ) -> None:
        self.dir, self.version = root / "_delta_log", 0
        self.dir.mkdir(parents=True)
        fields = [{"name": n, "type": t, "nullable": True, "metadata": {}} for n, t in columns.items()]
        metadata: dict[str, object] = {
            "id": str(uuid.uuid4()),
            "format": {"provider": "parquet", "options": {}},
            "schemaString": json.dumps({"type": "struct", "fields": fields}),
            "partitionColumns": partition_by,
            "configuration": dict(properties or {}),
            "createdTime": at_ms,
        }
        protocol: dict[str, object] = {"minReaderVersion": 1, "minWriterVersion": 2}
        self.commit("CREATE TABLE", at_ms, [{"protocol": protocol}, {"metaData": metadata}])

    def commit(self, operation: str, at_ms: int, actions: list[Action]) -> None:
        info = {"commitInfo": {"timestamp": at_ms, "operation": operation, "operationParameters": {}}}
        path = self.dir / f"{self.version:020d}.json"
        path.write_text("".join(json.dumps(a) + "\n" for a in [info, *actions]))
        os.utime(path, (at_ms / 1000, at_ms / 1000))
        self.version += 1


def add(root: Path, name: str, at_ms: int, file_stats: str, partition: dict[str, str]) -> Action:
    os.utime(root / name, (at_ms / 1000, at_ms / 1000))
    return {
        "add": {
            "path": name,
            "partitionValues": partition,
            "size": (root / name).stat().st_size,
            "modificationTime": at_ms,
            "dataChange": True,
            "stats": file_stats,
        }
    }


def load(root: Path, columns: Mapping[str, object], parts: Iterable[pa.Table]) -> None:
    """Commits each part as one file, a day ago, and then writes a checkpoint."""
    start = int(time.time() * 1000) - DAY_MS
    log = Log(root, columns, [], start)
    for i, part in enumerate(parts):
        name, at = f"part-{i:06d}.snappy.parquet", start + (i + 1) * 1000
        pq.write_table(part, root / name, compression="snappy", store_schema=False)
        log.commit("WRITE", at, [add(root, name, at, stats(part), {})])
    DeltaTable(root).create_checkpoint()


def appends(root: Path, files: int, rows: int) -> None:
    rng = np.random.default_rng(7)
    load(root, COLUMNS, (readings(rng, i * rows, rows) for i in range(files)))


def wide(root: Path, files: int, rows: int, width: int) -> None:
    """The usual columns, repeated with other values up to the width."""
    rng, copies = np.random.default_rng(7), width // len(COLUMNS)
    columns = {name + (f"_{n}" if n else ""): kind for n in range(copies) for name, kind in COLUMNS.items()}

    def part(first: int) -> pa.Table:
        return pa.table([c for _ in range(copies) for c in readings(rng, first, rows).columns], names=list(columns))

    load(root, columns, (part(i * rows) for i in range(files)))


def nested(root: Path, files: int, rows: int) -> None:
    """Events with a struct, a list, a map and a message of about 500 characters."""
    rng = np.random.default_rng(7)
    words = pa.array([rng.bytes(int(n)).hex() for n in rng.integers(1, 6, 5_000)])

    def lists(values: pa.Array, most: int) -> pa.ListArray:
        offsets = np.concatenate([[0], np.cumsum(rng.integers(0, most, rows))]).astype(np.int32)
        return pa.ListArray.from_arrays(offsets, values.take(rng.zipf(1.3, offsets[-1]) % len(values)))

    def part(first: int) -> pa.Table:
        flat = readings(rng, first, rows).combine_chunks()
        keys = pa.array(["battery", "signal"] * rows)
        return pa.table(
            {
                "seq": flat["seq"],
                "source": flat.select(["device_id", "region", "temperature"]).to_struct_array(),
                "tags": lists(words, 8),
                "levels": pa.MapArray.from_arrays(np.arange(0, 2 * rows + 1, 2), keys, rng.integers(0, 101, 2 * rows)),
                "message": pc.binary_join(lists(words, 150), " "),
            }
        )

    source = [
        {"name": n, "type": COLUMNS[n], "nullable": True, "metadata": {}}
        for n in ["device_id", "region", "temperature"]
    ]
    columns = {
        "seq": "long",
        "source": {"type": "struct", "fields": source},
        "tags": {"type": "array", "elementType": "string", "containsNull": True},
        "levels": {"type": "map", "keyType": "string", "valueType": "long", "valueContainsNull": True},
        "message": "string",
    }
    load(root, columns, (part(i * rows) for i in range(files)))


def partitioned(root: Path, partitions: int, loads: int, rows: int) -> None:
    rng, start = np.random.default_rng(7), int(time.time() * 1000) - DAY_MS
    log = Log(root, {**COLUMNS, "shard": "integer"}, ["shard"], start)
    for n in range(loads):
        at, adds = start + (n + 1) * 1000, []
        for shard in range(partitions):
            part, name = readings(rng, (n * partitions + shard) * rows, rows), f"shard={shard}/part-{n}.snappy.parquet"
            (root / name).parent.mkdir(exist_ok=True)
            pq.write_table(part, root / name, compression="snappy", store_schema=False)
            adds.append(add(root, name, at, stats(part), {"shard": str(shard)}))
        log.commit("WRITE", at, adds)
    DeltaTable(root).create_checkpoint()


def log_only(root: Path, files: int) -> None:
    """A checkpointed log of files of ten rows. The files are not written: a count opens none."""
    rng, start, commits = np.random.default_rng(7), int(time.time() * 1000) - DAY_MS, 100
    log, template = Log(root, COLUMNS, [], start), stats(readings(rng, 0, 10))
    for n in range(commits):
        at = start + (n + 1) * 1000
        log.commit(
            "WRITE",
            at,
            [
                {
                    "add": {
                        "path": f"part-{uuid.UUID(bytes=rng.bytes(16))}.snappy.parquet",
                        "partitionValues": {},
                        "size": 3_000,
                        "modificationTime": at,
                        "dataChange": True,
                        "stats": template.replace('"seq": 0', f'"seq": {10 * i}', 1).replace(
                            '"seq": 9', f'"seq": {10 * i + 9}', 1
                        ),
                    }
                }
                for i in range(n * files // commits, (n + 1) * files // commits)
            ],
        )
    DeltaTable(root).create_checkpoint()


def litter(root: Path, files: int) -> None:
    """Ten overwrites of the whole table: only the last one's files are live."""
    table, sink = readings(np.random.default_rng(7), 0, 10), pa.BufferOutputStream()
    pq.write_table(table, sink, compression="snappy", store_schema=False)
    body, file_stats = sink.getvalue().to_pybytes(), stats(table)
    start = int(time.time() * 1000) - 30 * DAY_MS
    log = Log(root, {**COLUMNS, "shard": "integer"}, ["shard"], start)
    for shard in range(200):
        (root / f"shard={shard}").mkdir()
    live: list[Action] = []
    for generation in range(10):
        at = start + (generation + 1) * 1000
        removes: list[Action] = [
            {
                "remove": {
                    "path": a["path"],
                    "partitionValues": a["partitionValues"],
                    "size": a["size"],
                    "deletionTimestamp": at,
                    "dataChange": True,
                    "extendedFileMetadata": True,
                }
            }
            for a in (action["add"] for action in live)
        ]
        live = []
        for i in range(files // 10):
            name = f"shard={i % 200}/part-{generation}-{i:07d}.snappy.parquet"
            (root / name).write_bytes(body)
            live.append(add(root, name, at, file_stats, {"shard": str(i % 200)}))
        log.commit("WRITE", at, removes + live)


def lake(root: Path, count: int) -> None:
    """A warehouse of enabled tables, each with five small files and one that was removed 10 days ago."""
    part, start = readings(np.random.default_rng(7), 0, 100), int(time.time() * 1000) - 10 * DAY_MS
    file_stats, sink = stats(part), pa.BufferOutputStream()
    pq.write_table(part, sink, compression="snappy", store_schema=False)
    body = sink.getvalue().to_pybytes()
    for number in range(count):
        table = root / f"t{number:04d}"
        log = Log(table, COLUMNS, [], start, {"lakesql.predictiveOptimization.enabled": "true"})
        for i in range(6):
            name, at = f"part-{i}.snappy.parquet", start + (i + 1) * 1000
            (table / name).write_bytes(body)
            log.commit("WRITE", at, [add(table, name, at, file_stats, {})])
        at = start + 7000
        log.commit("DELETE", at, [{"remove": {"path": name, "deletionTimestamp": at, "dataChange": True}}])


MAKERS: dict[str, Callable[[Path], None]] = {
    "stream": lambda root: appends(root, 2_000, 5_000),
    "stream10": lambda root: appends(root, 20_000, 5_000),
    "batch": lambda root: appends(root, 40, 250_000),
    "litter": lambda root: litter(root, 100_000),
    "stream_small": lambda root: appends(root, 100, 5_000),
    "batch_small": lambda root: appends(root, 2, 250_000),
    "litter_small": lambda root: litter(root, 5_000),
    "wide": lambda root: wide(root, 40, 5_000, 400),
    "nested": lambda root: nested(root, 200, 5_000),
    "partitioned": lambda root: partitioned(root, 1_000, 5, 1_000),
    "million": lambda root: log_only(root, 1_000_000),
    "lake250": lambda root: lake(root, 250),
    "lake500": lambda root: lake(root, 500),
    "lake1000": lambda root: lake(root, 1_000),
}


def provide(directory: Path, name: str) -> Path:
    """Returns the named table in a directory, making it first if need be."""
    root, draft = directory / name, directory / f"{name}.draft"
    if not root.exists():
        shutil.rmtree(draft, ignore_errors=True)
        MAKERS[name](draft)
        draft.rename(root)
    return root
