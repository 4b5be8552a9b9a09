"""The cases on S3. With LAKESQL_BENCH_SMALL=1 they run on tables a twentieth of the size, to try them out."""

import os
import re
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from bench import bucket, reader
from bench.bucket import ROOT, Check, Objects, Outcome
from bench.figures import Figure, mib, race, spell
from bench.runner import GIB, HERE, MEMORY_LIMIT, Runner
from engines.lakesql import BINARY
from engines.proxy import Tally


def table(run: Runner, name: str) -> Path:
    return run.table(f"{name}_small" if os.environ.get("LAKESQL_BENCH_SMALL") else name)


def lakesql(sql: str) -> list[str]:
    flags = ["--quiet", "--csv", "--no-header", "--memory-limit", str(MEMORY_LIMIT)]
    return [str(BINARY), *flags, "-c", sql.format(t=f"delta.`{ROOT}`")]


def deltars(job: str, argument: str = "") -> list[str]:
    return [sys.executable, str(HERE / "deltars_job.py"), job, ROOT, str(GIB), argument]


def with_traffic(outcome: Outcome) -> str:
    requests, moved = outcome.tally["requests"], outcome.tally["bytes"]
    kinds = ", ".join(f"{count:,} {kind}" for kind, count in sorted(requests.items()))
    traffic = f"{sum(requests.values()):,} requests ({kinds}), {mib(moved['down'])} down, {mib(moved.get('up', 0))} up"
    return f"{spell(outcome.measure)}; {traffic}"


def figure(title: str, ours: Outcome, theirs: Outcome | None, **work: float) -> Figure:
    amounts = {"seconds": ours.measure.seconds, **ours.tally["requests"], **ours.tally["bytes"], **work}
    if theirs is None:
        return Figure(title, with_traffic(ours), amounts=amounts)
    compared = race(title, ours.measure, theirs.measure, None)
    return replace(compared, lakesql=with_traffic(ours), deltars=with_traffic(theirs), amounts=amounts)


def rewritten(run: Runner, source: Path) -> Check:
    same_rows, before = run.same_rows(source), {Path(path).name for path in reader.files(source)}

    def check(objects: Objects, output: str, _: Tally) -> None:
        objects.mirror(source, run.copy)
        same_rows(run.copy, output)
        assert before.isdisjoint(Path(path).name for path in reader.files(run.copy)), "some files were not rewritten"

    return check


def s3_optimize(run: Runner) -> Iterator[Figure]:
    for name, title, sql in [
        ("stream", "OPTIMIZE", "OPTIMIZE {t}"),
        ("batch", "OPTIMIZE", "OPTIMIZE {t}"),
        ("batch", "ZORDER", "OPTIMIZE {t} ZORDER BY (device_id, ts)"),
    ]:
        source = table(run, name)
        check, files = rewritten(run, source), reader.files(source)
        ours = bucket.afresh(run, source, lakesql(sql), check)
        theirs = bucket.afresh(run, source, deltars("compact"), check) if name == "stream" else None
        yield figure(f"S3: {title} {source.name}", ours, theirs, files=len(files), bytes=reader.size(files))


def s3_vacuum(run: Runner) -> Iterator[Figure]:
    source = table(run, "litter")
    live = {str(Path(path).relative_to(source)) for path in reader.files(source)}
    dead = {str(path.relative_to(source)) for path in source.glob("shard=*/*")} - live

    def previewed(_: Objects, output: str, tally: Tally) -> None:
        assert set(re.findall(r"shard=\d+/[^,\s]+", output)) == dead, "the preview names other files"
        assert set(tally["requests"]) <= {"list", "read"}, "a dry run changed the table"

    def vacuumed(objects: Objects, _output: str, _tally: Tally) -> None:
        assert {name for name in objects.names() if name.startswith("shard=")} == live, "other files are left"

    with bucket.served(run, source) as server:
        ours, theirs = (
            bucket.typical([bucket.timed(run, server, command, previewed) for _ in range(run.repeats)])
            for command in [lakesql("VACUUM {t} DRY RUN"), deltars("vacuum", "dry")]
        )
    yield figure(f"S3: VACUUM {source.name}, dry", ours, theirs)
    ours = bucket.afresh(run, source, lakesql("VACUUM {t}"), vacuumed)
    theirs = bucket.afresh(run, source, deltars("vacuum", "real"), vacuumed)
    yield figure(f"S3: VACUUM {source.name}", ours, theirs, files=len(dead))
