"""What is measured. Each case runs lakesql and its peers in turn, and yields rows of the table."""

import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from statistics import median

import numpy as np
from deltalake import write_deltalake

from bench import reader, tables
from bench.figures import Figure, mib, race, spell
from bench.floors import against_copy
from bench.iceberg import iceberg_batch, iceberg_stream
from bench.maintain import maintain
from bench.runner import GIB, MEMORY_LIMIT, Runner, prints, unchecked
from bench.s3 import s3_optimize, s3_vacuum

SMALL_FILES = 16 << 20
ZORDER = "OPTIMIZE {t} ZORDER BY (device_id, ts)"
STREAM_ROWS = 10_000_000
GROUP_BY = """SELECT region, status, count(*), sum(battery), max(temperature) FROM {t}
    GROUP BY region, status ORDER BY 1, 2 NULLS FIRST"""
SCAN = """SELECT count(*), sum(battery), sum(seq), count(ts), sum(temperature),
    sum(length(device_id)), sum(length(region)), sum(length(status)), sum(length(trace)) FROM {t}"""


def output_size(run: Runner) -> int:
    return reader.size(reader.files(run.copy))


def compaction(run: Runner, name: str, title: str, remark: Callable[[float], str]) -> Figure:
    source = run.table(name)
    check = run.same_rows(source)
    ours, our_size = run.lakesql(source, "OPTIMIZE t", check), output_size(run)
    remarks = remark(ours.seconds)
    deltars, deltars_size = run.deltars(source, "compact", check), output_size(run)
    spark, spark_size = run.spark(source, ["OPTIMIZE {t}"], check), output_size(run)
    return race(title, ours, deltars, spark, (our_size, deltars_size, spark_size), remarks)


def batch(run: Runner) -> Iterator[Figure]:
    yield compaction(
        run, "batch", "OPTIMIZE batch", lambda seconds: against_copy(run, run.table("batch"), ".", seconds)
    )


def stream(run: Runner) -> Iterator[Figure]:
    figure = compaction(
        run,
        "stream",
        "OPTIMIZE stream",
        lambda _: f"row groups of at least {reader.smallest_row_group(run.copy):,} rows",
    )
    yield figure
    source = run.table("stream")
    check = run.same_rows(source)
    ours, our_size = run.lakesql(source, "OPTIMIZE t VORDER", check), output_size(run)
    replace(run, repeats=1).deltars(source, "compact", check)
    saving = 1 - our_size / output_size(run)
    yield Figure(
        "VORDER stream", spell(ours, our_size), outcome=f"**{saving:.0%} smaller** than delta-rs's plain compaction"
    )


def shapes(run: Runner) -> Iterator[Figure]:
    yield compaction(run, "nested", "OPTIMIZE nested", lambda _: "")
    yield compaction(run, "partitioned", "OPTIMIZE partitioned", lambda _: "")


def filter_costs(root: Path) -> str:
    """Spells the bytes that a filter on each Z-order column reads, over 200 evenly spread values."""
    devices = tables.DEVICES.to_pylist()[25::50]
    times = [
        datetime.fromtimestamp((tables.EPOCH_US + seq * 12_000) / 1e6, UTC)
        for seq in range(25_000, STREAM_ROWS, 50_000)
    ]
    return f"{mib(reader.bytes_read(root, 'device_id', devices))}, {mib(reader.bytes_read(root, 'ts', times))}"


def zorder(run: Runner) -> Iterator[Figure]:
    source = run.table("stream")
    check, sql = run.same_rows(source), ZORDER.format(t="t")
    ours, our_size = run.lakesql(source, sql, check, SMALL_FILES), output_size(run)
    ordered = run.keep("ordered")
    deltars, deltars_size = run.deltars(source, "zorder", check, "device_id,ts", SMALL_FILES), output_size(run)
    deltars_costs = filter_costs(run.copy)
    spark, spark_size = run.spark(source, [ZORDER], check, SMALL_FILES), output_size(run)
    yield race("ZORDER stream", ours, deltars, spark, (our_size, deltars_size, spark_size))
    yield Figure(
        "Then a filter on device_id, on ts reads",
        filter_costs(ordered),
        deltars_costs,
        outcome="mean size of the row groups that may match",
    )

    device = "device_id = 'device-04242'"
    check = run.same_rows(ordered, f"NOT {device}")
    ours = run.lakesql(ordered, f"DELETE FROM t WHERE {device}", check, SMALL_FILES)
    deltars = run.deltars(ordered, "delete", check, device)
    yield race("DELETE one device", ours, deltars, run.spark(ordered, [f"DELETE FROM {{t}} WHERE {device}"], check))

    write_deltalake(ordered, tables.readings(np.random.default_rng(8), STREAM_ROWS, STREAM_ROWS // 100), mode="append")
    ours = run.lakesql(ordered, sql, run.same_rows(ordered), SMALL_FILES)
    kept = {Path(path).name for path in reader.files(run.copy)}
    before = reader.files(ordered)
    share = reader.size([path for path in before if Path(path).name not in kept]) / reader.size(before)
    yield Figure("ZORDER again after 1% more rows", spell(ours), outcome=f"rewrites **{share:.1%}** of the bytes")


def vacuum(run: Runner) -> Iterator[Figure]:
    source = run.table("litter")
    live = {str(Path(path).relative_to(source)) for path in reader.files(source)}

    def data_files(root: Path) -> set[str]:
        return {str(path.relative_to(root)) for path in root.glob("shard=*/*.parquet")}

    everything = data_files(source)

    def previewed(root: Path, output: str) -> None:
        # Spark's preview stops at 1,000 files.
        named = {"shard=" + line.split("shard=")[1].split(",")[0] for line in output.splitlines() if ".parquet" in line}
        assert named and named <= everything - live and data_files(root) == everything

    def vacuumed(root: Path, _: str) -> None:
        assert data_files(root) == live

    find = ["find", str(run.copy), "-type", "f", "-name", "part-[0-8]-*", "-mtime", "+7"]
    for title, clause, check, deletes in [
        ("VACUUM litter, dry", " DRY RUN", previewed, False),
        ("VACUUM litter", "", vacuumed, True),
    ]:
        ours = run.lakesql(source, f"VACUUM t{clause}", check, deletes=deletes)
        deltars = run.deltars(source, "vacuum", check, "real" if deletes else "dry", deletes=deletes)
        spark = run.spark(source, [f"VACUUM {{t}}{clause}"], check, deletes=deletes)
        floor = run.command(source, [*find, "-delete" if deletes else "-print"], check, deletes)
        yield race(
            title,
            ours,
            deltars,
            spark,
            remark=f"{ours.seconds / floor.seconds:.2f}× the time of `find` ({floor.seconds:.2f} s)",
        )


def million(run: Runner) -> Iterator[Figure]:
    source, check = run.table("million"), prints("10000000")
    ours = run.lakesql(source, "SELECT count(*) FROM t", check, memory=GIB)
    yield race(
        "count(*) of 1,000,000 files",
        ours,
        run.deltars(source, "count", check),
        run.spark(source, ["SELECT count(*) FROM {t}"], check),
    )


def group_by(run: Runner) -> Iterator[Figure]:
    source = run.table("batch")
    rows = reader.query(source, GROUP_BY.format(t="t"))
    ours = run.lakesql(
        source,
        GROUP_BY.format(t="t"),
        prints("\n".join(",".join("" if v is None else str(v) for v in row) for row in rows)),
    )
    script = "import duckdb, sys; print(duckdb.execute(sys.argv[1]).fetchall())"
    duckdb = run.command(
        source, [sys.executable, "-c", script, GROUP_BY.format(t=f"'{run.copy}/*.parquet'")], prints(str(rows))
    )
    yield Figure(
        "GROUP BY batch",
        spell(ours),
        outcome=f"**{ours.seconds / duckdb.seconds:.1f}×** the time of DuckDB ({spell(duckdb)})",
    )


def scale(run: Runner) -> Iterator[Figure]:
    rates: dict[str, float] = {}
    for name in ["stream", "stream10", "wide"]:
        source = run.table(name)
        check, size = run.same_rows(source), reader.size(reader.files(source))
        runner = replace(run, repeats=1) if name == "stream10" else run
        for title, sql, target_size in [("OPTIMIZE", "OPTIMIZE t", GIB), ("ZORDER", ZORDER.format(t="t"), SMALL_FILES)]:
            ours = runner.lakesql(source, sql, check, target_size)
            base = rates.setdefault(title, ours.seconds / size)
            if name != "stream":
                outcome = f"**{ours.seconds / size / base:.2f}×** the time per byte of stream"
                outcome += f"; {ours.peak_bytes / MEMORY_LIMIT:.2f}× the memory limit"
                yield Figure(f"{title} {name}", spell(ours, output_size(run)), outcome=outcome)


def copied_groups(run: Runner) -> Iterator[Figure]:
    source, once = run.table("batch"), replace(run, repeats=1)
    check, layouts = run.same_rows(source), []
    for copying in ["true", "false"]:
        once.lakesql(source, f"SET lakesql.optimize.copyRowGroups = {copying}; OPTIMIZE t", check)
        layouts.append(run.keep(f"copying-{copying}"))
    # delta-rs keeps the inputs' encodings, so its rewrite shows what the size of row groups alone is worth.
    once.deltars(source, "compact", check)
    layouts.append(run.keep("copying-peer"))
    # The three take turns in one process, and the first round, which warms it up, is dropped.
    turns, seconds = layouts * 6, []
    for root in turns:
        started = time.perf_counter()
        reader.query(root, SCAN.format(t="t"))
        seconds.append(time.perf_counter() - started)
    spark = run.spark(source, [SCAN.format(t=f"delta.`{root}`") for root in turns[:12]], unchecked)

    def slowdown(times: list[float], rewritten: int) -> str:
        return f"**{median(times[3::3]) / median(times[3 + rewritten :: 3]):.2f}×**"

    for rewritten, whose in [(2, "delta-rs's"), (1, "lakesql's")]:
        outcome = f"DuckDB takes {slowdown(seconds, rewritten)} the time"
        if spark:
            outcome += f", Spark {slowdown(spark.statement_seconds, rewritten)}"
        yield Figure(f"Scan of batch: copied row groups against {whose} full rewrite", "", outcome=outcome)


CASES: dict[str, Callable[[Runner], Iterator[Figure]]] = {
    case.__name__: case
    for case in [
        batch,
        stream,
        iceberg_batch,
        iceberg_stream,
        zorder,
        vacuum,
        million,
        group_by,
        shapes,
        scale,
        copied_groups,
        maintain,
        s3_optimize,
        s3_vacuum,
    ]
}
