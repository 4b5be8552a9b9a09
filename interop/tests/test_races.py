"""Separate processes work on one table at once, and no acknowledged row is lost or doubled.

Each append is a batch of rows with a name, which its commit also carries. Replaying the names in the log says what each
version must hold: a RESTORE takes the batches of its target, and no other operation may change any.
"""

import json
import os
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pyarrow as pa
import pytest
from deltalake import CommitProperties, DeltaTable, write_deltalake
from deltalake.exceptions import CommitFailedError

from checks import log
from engines import deltars
from engines.lakesql import CONFLICT, NO_RETENTION_CHECK, LakesqlError

ROWS = 4
APPENDS, ATTEMPTS = 20, 500
# Why a RESTORE may decline when VACUUM has its eye on the files.
VACUUMED = ("VERSION_FILES_MISSING", "VACUUM_IN_PROGRESS")


class Race:
    def __init__(self, lakesql, *flags):
        self.lakesql, self.flags, self.root = lakesql, flags, lakesql.warehouse / "t"
        self.acknowledged = []
        lakesql.script("CREATE TABLE t (batch STRING, n BIGINT, p BIGINT) USING delta PARTITIONED BY (p)")

    def attempt(self, sql, excused=()):
        """Reports whether the statement succeeded. Losing a conflict is the only failure that needs no excuse."""
        try:
            self.lakesql.script(sql, *self.flags)
        except LakesqlError as error:
            if error.status != CONFLICT and not any(f"[{name}]" in error.stderr for name in excused):
                raise
            return False
        return True

    def append_with_lakesql(self, batch):
        values = ", ".join(f"('{batch}', {n}, {n % 2})" for n in range(ROWS))
        return self.attempt(
            f"SET spark.databricks.delta.commitInfo.userMetadata = {batch};INSERT INTO t VALUES {values}"
        )

    def append_with_delta_rs(self, batch):
        rows = pa.table({"batch": [batch] * ROWS, "n": range(ROWS), "p": [n % 2 for n in range(ROWS)]})
        note = CommitProperties(custom_metadata={"userMetadata": batch})
        try:
            write_deltalake(self.root, rows, mode="append", commit_properties=note)
        except CommitFailedError:
            return False
        return True

    def append_all(self, writer, append, count=APPENDS):
        for attempt in range(ATTEMPTS):
            batch = f"{writer}{attempt}"
            if append(batch):
                self.acknowledged.append(batch)
                count -= 1
            if count == 0:
                return
        raise AssertionError(f"{writer} is starved")

    def restore(self, versions_back, excused=()):
        return self.attempt(f"RESTORE t TO VERSION AS OF {max(0, log.latest(self.root) - versions_back)}", excused)

    def run(self, writers, chores, count=APPENDS):
        """Repeats each chore until the writers have finished and it has succeeded once."""
        written = Event()

        def repeat(chore):
            succeeded = False
            for _ in range(ATTEMPTS):
                succeeded |= chore()
                if succeeded and written.wait(0.05):
                    break
            assert succeeded

        with ThreadPoolExecutor(len(writers) + len(chores)) as pool:
            repeating = [pool.submit(repeat, chore) for chore in chores]
            try:
                for writing in [pool.submit(self.append_all, *writer, count) for writer in writers.items()]:
                    writing.result()
            finally:
                written.set()
            for chore in repeating:
                chore.result()

    def batches_by_version(self):
        held, committed = [[]], []
        for version in range(1, log.latest(self.root) + 1):
            info = log.commit_info(self.root, version)
            if info["operation"] == "WRITE":
                committed.append(info["userMetadata"])
                held.append([*held[-1], info["userMetadata"]])
            elif info["operation"] == "RESTORE":
                held.append(held[int(info["operationParameters"]["version"])])
            else:
                held.append(held[-1])
        assert sorted(committed) == sorted(self.acknowledged)
        return held

    def check(self, since=None):
        """Checks the latest version in both engines, and in lakesql every version since the given one."""
        held = self.batches_by_version()
        assert pairs(deltars.rows(self.root)) == expected(held[-1])
        versions = range(len(held) - 1 if since is None else since, len(held))
        results = self.lakesql.script(";".join(f"SELECT batch, n FROM t VERSION AS OF {v}" for v in versions))
        for version, rows in zip(versions, results, strict=True):
            assert pairs(rows) == expected(held[version]), f"version {version}"

    def operations(self):
        return {log.commit_info(self.root, version)["operation"] for version in log.versions(self.root)}


def pairs(rows):
    return sorted((row["batch"], row["n"]) for row in rows)


def expected(batches):
    return sorted((batch, n) for batch in batches for n in range(ROWS))


def age(root, days):
    """Makes it seem that all files were written, and the removed ones removed, that long ago."""
    then = time.time() - days * 86400
    for version in log.versions(root):
        path = log.commit_path(root, version)
        actions = [json.loads(line) for line in path.read_text().splitlines()]
        for action in actions:
            if "remove" in action:
                action["remove"]["deletionTimestamp"] = int(then * 1000)
        path.write_text("".join(json.dumps(action) + "\n" for action in actions))
    for path in root.rglob("*.parquet"):
        os.utime(path, (then, then))


def test_appends_of_two_engines_all_survive_optimize(lakesql):
    race = Race(lakesql)
    race.run(
        writers={"a": race.append_with_lakesql, "b": race.append_with_lakesql, "rs": race.append_with_delta_rs},
        chores=[lambda: race.attempt("OPTIMIZE t"), lambda: race.attempt("OPTIMIZE t ZORDER BY (n); CHECKPOINT t")],
    )
    assert "OPTIMIZE" in race.operations()
    assert len(deltars.rows(race.root)) == 3 * APPENDS * ROWS
    race.check(since=0)


def test_two_engines_append_during_optimize_vacuum_and_restore(lakesql):
    race = Race(lakesql)
    race.append_all("old", race.append_with_lakesql, count=5)
    lakesql.script("OPTIMIZE t")
    age(race.root, days=30)
    start = log.latest(race.root)
    # Steps that change nothing keep the RESTOREs from the expired versions, and VACUUM sure of files to delete.
    lakesql.script("ALTER TABLE t SET TBLPROPERTIES ('a' = '1'); ALTER TABLE t SET TBLPROPERTIES ('a' = '2')")

    race.run(
        writers={"a": race.append_with_lakesql, "rs": race.append_with_delta_rs},
        chores=[lambda: race.attempt("OPTIMIZE t"), lambda: race.attempt("VACUUM t"), lambda: race.restore(2)],
    )
    assert {"OPTIMIZE", "VACUUM END", "RESTORE"} <= race.operations()
    race.check(since=start)


def test_lakesql_writers_are_safe_even_from_a_vacuum_that_retains_nothing(lakesql):
    # delta-rs stays out: it does not look for a VACUUM that may have taken its uncommitted files.
    race = Race(lakesql, *NO_RETENTION_CHECK)
    race.run(
        writers={"a": race.append_with_lakesql, "b": race.append_with_lakesql},
        chores=[
            lambda: race.attempt("OPTIMIZE t"),
            lambda: race.attempt("VACUUM t RETAIN 0 HOURS"),
            lambda: race.restore(1, VACUUMED),
        ],
    )
    assert {"OPTIMIZE", "VACUUM END"} <= race.operations()
    race.check()


@pytest.mark.parametrize("vectors", [False, True], ids=["rewrites", "deletion_vectors"])
def test_no_acknowledged_change_is_lost_to_another(lakesql, vectors):
    race, count = Race(lakesql), 8
    doomed = "".join(f", ('doomed', {n}, 0)" for n in range(count))
    lakesql.script(f"INSERT INTO t VALUES ('counter', 0, 0){doomed}")

    def update_with_delta_rs(_):
        try:
            DeltaTable(race.root).update({"n": "n + 1"}, predicate="batch = 'counter'")
        except CommitFailedError:
            return False
        return True

    merge = """MERGE INTO t USING (VALUES ('counter'), ('{}')) s(batch) ON t.batch = s.batch
        WHEN MATCHED THEN UPDATE SET n = n + 1 WHEN NOT MATCHED THEN INSERT (batch, n, p) VALUES (s.batch, 0, 0)"""
    writers = {
        "update": lambda _: race.attempt("UPDATE t SET n = n + 1 WHERE batch = 'counter'"),
        "merge": lambda batch: race.attempt(merge.format(batch)),
        "delete": lambda _: race.attempt(
            "DELETE FROM t WHERE batch = 'doomed' AND n = (SELECT min(n) FROM t WHERE batch = 'doomed')"
        ),
    }
    if vectors:
        lakesql.script("ALTER TABLE t SET TBLPROPERTIES (delta.enableDeletionVectors = true)")
    else:
        writers["rs"] = update_with_delta_rs
    race.run(writers, chores=[lambda: race.attempt("OPTIMIZE t")], count=count)

    merged = [(batch, 0) for batch in race.acknowledged if batch.startswith("merge")]
    want = sorted([("counter", count * (len(writers) - 1)), *merged])
    assert pairs(lakesql.rows("SELECT * FROM t")) == pairs(deltars.rows(race.root)) == want
