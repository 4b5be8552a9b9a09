"""Runs each engine's command on a fresh copy of a table, checks what it did, and takes medians."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median

from bench import reader, tables
from engines.lakesql import BINARY

HERE = Path(__file__).parent
GIB = 1 << 30
MEMORY_LIMIT = 512 << 20

# A check gets the table after a run and the run's output, and fails an assertion if either is wrong.
Check = Callable[[Path, str], None]


def unchecked(root: Path, output: str) -> None:
    """For a floor, which writes no table."""


def prints(expected: str) -> Check:
    def check(_: Path, output: str) -> None:
        assert output.strip() == expected, f"expected {expected!r}, got {output!r}"

    return check


@dataclass(frozen=True)
class Measure:
    seconds: float
    peak_bytes: int
    # Spark's time for each statement, which leaves out its start-up.
    statement_seconds: list[float] = field(default_factory=list)


@dataclass
class Runner:
    directory: Path
    repeats: int
    spark_repeats: int

    @property
    def copy(self) -> Path:
        """Where each run finds its table, and leaves it for the caller to look at."""
        return self.directory / "work" / "t"

    def table(self, name: str) -> Path:
        return tables.provide(self.directory / "tables", name)

    def keep(self, name: str) -> Path:
        """Sets the last run's table aside, for later runs to start from."""
        kept = self.directory / "kept" / name
        shutil.rmtree(kept, ignore_errors=True)
        kept.parent.mkdir(exist_ok=True)
        return self.copy.rename(kept)

    def same_rows(self, source: Path, where: str = "true") -> Check:
        expected = reader.digest(source, where)

        def check(root: Path, _: str) -> None:
            assert reader.digest(root) == expected, f"the rows of {source.name} changed"

        return check

    def lakesql(
        self,
        source: Path,
        sql: str,
        check: Check,
        target_size: int = GIB,
        memory: int = MEMORY_LIMIT,
        deletes: bool = False,
    ) -> Measure:
        flags = ["--quiet", "--csv", "--no-header", "--warehouse", str(self.copy.parent), "--memory-limit", str(memory)]
        target = f"spark.databricks.delta.optimize.maxFileSize={target_size}"
        return self.command(source, [str(BINARY), *flags, "--set", target, "-c", sql], check, deletes)

    def deltars(
        self, source: Path, job: str, check: Check, argument: str = "", target_size: int = GIB, deletes: bool = False
    ) -> Measure:
        script = [sys.executable, str(HERE / "deltars_job.py"), job, str(self.copy), str(target_size), argument]
        return self.command(source, script, check, deletes)

    def spark(
        self, source: Path, statements: Sequence[str], check: Check, target_size: int = GIB, deletes: bool = False
    ) -> Measure | None:
        """Runs statements in which {t} is the Delta table, or lake.t the Iceberg one. Is None if Spark is left out."""
        named = [sql.replace("{t}", f"delta.`{self.copy}`") for sql in statements]
        command = [sys.executable, "-m", "bench.spark_job", str(self.copy.parent / "spark"), str(target_size), *named]
        runs = []
        for _ in range(self.spark_repeats):
            seconds, peak, output = self._run(source, command, deletes)
            rows, _, last_line = output.rstrip().rpartition("\n")
            check(self.copy, rows)
            each, jvm_peak = json.loads(last_line)
            runs.append(Measure(seconds, peak + jvm_peak, each))
        return median_of(runs) if runs else None

    def command(self, source: Path, command: Sequence[str], check: Check, deletes: bool = False) -> Measure:
        runs = []
        for _ in range(self.repeats):
            seconds, peak, output = self._run(source, command, deletes)
            check(self.copy, output)
            runs.append(Measure(seconds, peak))
        return median_of(runs)

    def _run(self, source: Path, command: Sequence[str], deletes: bool) -> tuple[float, int, str]:
        shutil.rmtree(self.copy.parent, ignore_errors=True)
        self.copy.parent.mkdir(parents=True)
        # No engine changes a file in place, so links will do, unless the cost of deleting is what is measured.
        subprocess.run(["cp", "-a" if deletes else "-al", source, self.copy], check=True)
        warm(self.copy)
        os.sync()
        return launch(command, self.copy.parent / "usage.json")


def warm(root: Path) -> None:
    """Brings a table's larger files into the page cache."""
    command = ["find", str(root), "-type", "f", "-size", "+16k", "-exec", "cat", "{}", "+"]
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)


def launch(command: Sequence[str], record: Path, env: Mapping[str, str] | None = None) -> tuple[float, int, str]:
    """Returns a command's seconds, peak memory and output."""
    launcher = [sys.executable, "-S", str(HERE / "launch.py"), str(record), *command]
    done = subprocess.run(launcher, capture_output=True, text=True, cwd=HERE.parent, env=env, check=False)
    if done.returncode != 0:
        raise RuntimeError(f"{command} failed:\n{done.stderr[-2000:]}")
    seconds, peak = json.loads(record.read_text())
    return seconds, peak, done.stdout


def median_of(runs: Sequence[Measure]) -> Measure:
    each = [median(times) for times in zip(*(run.statement_seconds for run in runs), strict=True)]
    return Measure(median(run.seconds for run in runs), int(median(run.peak_bytes for run in runs)), each)
