"""How the time to plan a whole lake's maintenance grows with its tables."""

import csv
from collections.abc import Iterator
from pathlib import Path

from bench.figures import Figure, spell
from bench.runner import Check, Runner
from engines.lakesql import BINARY

SIZES = [250, 500, 1_000]


def plans_every_table(count: int) -> Check:
    expected = {
        (f"main.default.t{number:04d}", action, "planned", files)
        for number in range(count)
        for action, files in [("compact", "5"), ("vacuum", "1")]
    }

    def check(root: Path, output: str) -> None:
        rows = [
            (row["table"], row["action"], row["outcome"], row["files"]) for row in csv.DictReader(output.splitlines())
        ]
        assert sorted(rows) == sorted(expected), "the plan is not one compaction and one vacuum for each table"
        assert sum(path.is_file() for path in root.rglob("*")) == 14 * count, "a dry run changed the lake"

    return check


def maintain(run: Runner) -> Iterator[Figure]:
    lakesql = [str(BINARY), "--quiet", "--csv", "--warehouse", str(run.copy), "-c"]
    start_up = run.command(run.table(f"lake{SIZES[0]}"), [*lakesql, "SELECT 1"], lambda _root, _output: None).seconds
    each = []
    for count in SIZES:
        ours = run.command(run.table(f"lake{count}"), [*lakesql, "MAINTAIN DRY RUN"], plans_every_table(count))
        each.append((ours.seconds - start_up) / count)
        outcome = f"{each[-1] * 1000:.2f} ms a table after start-up"
        if count != SIZES[0]:
            outcome += f", **{each[-1] / each[0]:.2f}×** that of {SIZES[0]} tables"
        yield Figure(f"MAINTAIN DRY RUN, {count:,} tables", spell(ours), outcome=outcome)
