"""Runs a command on a fresh copy of a table in S3, behind a proxy that delays and counts its requests."""

import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from pyarrow import fs

from bench.runner import Measure, Runner, launch, median_of, warm
from engines import proxy, stores
from engines.stores import BUCKET, Store

DELAY_MS = 30
PREFIX = f"{BUCKET}/t"
ROOT = f"s3://{PREFIX}"


@dataclass(frozen=True)
class Outcome:
    measure: Measure
    # The traffic of the last run.
    tally: proxy.Tally


class Objects:
    """The table's objects, reached without the proxy."""

    def __init__(self, store: Store) -> None:
        os.environ.update(stores.FAKE_AWS)
        self.s3 = fs.S3FileSystem(
            access_key=stores.ACCESS_KEY,
            secret_key=stores.SECRET_KEY,
            region=stores.FAKE_AWS["AWS_REGION"],
            endpoint_override=store.env()["AWS_ENDPOINT_URL"],
        )

    def names(self) -> set[str]:
        listed = self.s3.get_file_info(fs.FileSelector(PREFIX, recursive=True))
        return {entry.path.removeprefix(f"{PREFIX}/") for entry in listed if entry.is_file}

    def mirror(self, source: Path, copy: Path) -> None:
        """Makes a local copy of what a rewrite has left, fetching only the objects that the source lacks."""
        shutil.rmtree(copy, ignore_errors=True)
        copy.mkdir(parents=True)
        for name in self.names():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            if (source / name).exists() and not name.endswith("_last_checkpoint"):
                (copy / name).hardlink_to(source / name)
            else:
                with self.s3.open_input_stream(f"{PREFIX}/{name}", compression=None) as stream:
                    (copy / name).write_bytes(stream.read())


# A check gets the objects after a run, the run's output and its traffic.
Check = Callable[[Objects, str, proxy.Tally], None]


@contextmanager
def served(run: Runner, source: Path) -> Iterator[tuple[Objects, proxy.Proxy]]:
    work = run.copy.parent
    shutil.rmtree(work, ignore_errors=True)
    (work / "proxy").mkdir(parents=True)
    (work / "server").mkdir()
    warm(source)
    with (
        stores.overlay(work / "server", source, "t/") as store,
        proxy.in_front_of(store, work / "proxy", DELAY_MS) as slow,
    ):
        yield Objects(store), slow


def timed(run: Runner, server: tuple[Objects, proxy.Proxy], command: Sequence[str], check: Check) -> Outcome:
    objects, slow = server
    seconds, peak, output = launch(command, run.copy.parent / "usage.json", stores.delta_rs_options(slow.store))
    tally = slow.tally()
    check(objects, output, tally)
    return Outcome(Measure(seconds, peak), tally)


def typical(outcomes: Sequence[Outcome]) -> Outcome:
    return Outcome(median_of([outcome.measure for outcome in outcomes]), outcomes[-1].tally)


def afresh(run: Runner, source: Path, command: Sequence[str], check: Check) -> Outcome:
    outcomes = []
    for _ in range(run.repeats):
        with served(run, source) as server:
            outcomes.append(timed(run, server, command, check))
    return typical(outcomes)
