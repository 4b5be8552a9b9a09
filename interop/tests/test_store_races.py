"""Rival processes and a faulty network never make a table lose a row or take a commit twice."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from engines import proxy
from engines.lakesql import NO_RETENTION_CHECK
from engines.rows import bag
from engines.stores import SERVERS

FORMATS = ["delta", "iceberg"]
SEED = int(os.environ.get("LAKESQL_SEED", "1"))
CREATE = "CREATE TABLE t (batch STRING, n BIGINT, hits BIGINT) USING {}"
ROWS = 3


def insert(batch):
    return "INSERT INTO t VALUES " + ", ".join(f"('{batch}', {n}, 0)" for n in range(ROWS))


def rows_of(batches, hits=0):
    return [{"batch": batch, "n": n, "hits": hits} for batch in batches for n in range(ROWS)]


def operations(history):
    return [row["operation"] for row in reversed(history)]


def race(lakesql, checker, format, appends):
    """Three processes append while a fourth compacts. Appends conflict with nothing, so each must succeed."""
    checker.script(f"{CREATE.format(format)}; {insert('a')}; {insert('b')}")
    batches = [[f"{writer}{n}" for n in range(appends)] for writer in "xyz"]
    scripts = [";".join(map(insert, own)) for own in batches] + ["OPTIMIZE t;" * appends]
    with ThreadPoolExecutor(len(scripts)) as pool:
        *_, compactions = pool.map(lakesql.script, scripts)
    compacted = sum(result[0]["removed_files"] > 0 for result in compactions)
    rows, history = checker.script("SELECT * FROM t; DESCRIBE HISTORY t")
    everything = ["a", "b", *(batch for own in batches for batch in own)]
    assert bag(rows) == bag(rows_of(everything))
    assert operations(history).count("WRITE") == len(everything)
    assert operations(history).count("OPTIMIZE") == compacted > 0
    return 3 * appends + compacted


@pytest.mark.parametrize("format", FORMATS)
def test_four_processes_lose_nothing(stores, tmp_path, format):
    # The delay leaves time between a writer's look at the log and its commit, for a rival to come between.
    with proxy.in_front_of(stores("s3"), tmp_path, delay_ms=5) as slow:
        warehouse, appends = f"race/{format}", 4
        commits = race(
            slow.store.lakesql(tmp_path, warehouse), stores("s3").lakesql(tmp_path, warehouse), format, appends
        )
        # Each process also makes two conditional writes to probe the store.
        assert slow.tally()["requests"]["commit"] > commits + 4 * 2, "no writer lost a race"


@pytest.mark.parametrize("format", FORMATS)
def test_four_processes_lose_nothing_to_faults(stores, tmp_path, format):
    with proxy.in_front_of(stores("s3"), tmp_path, fault_every=10, seed=SEED) as faulty:
        warehouse = f"faulty race/{format}"
        race(faulty.store.lakesql(tmp_path, warehouse), stores("s3").lakesql(tmp_path, warehouse), format, appends=3)
        assert set(faulty.tally()["commit faults"]) == proxy.FAULTS


def survive_faults(store, directory, format):
    """Each statement would show if it ran twice, and must succeed, since no fault lasts."""
    directory.mkdir()
    warehouse = f"faults/{format}"
    statements = [
        *[CREATE.format(format), insert("a"), insert("b"), "UPDATE t SET hits = hits + 1", insert("c"), insert("d")],
        *["OPTIMIZE t", "ALTER TABLE t CREATE TAG four", "DELETE FROM t WHERE batch = 'c'", "CHECKPOINT t"],
        *["UPDATE t SET hits = hits + 1", "DESCRIBE HISTORY t", "VACUUM t RETAIN 0 HOURS"],
    ]
    with proxy.in_front_of(store, directory, fault_every=12, seed=SEED) as faulty:
        *_, history, vacuum = faulty.store.lakesql(directory, warehouse).script(
            ";".join(statements), *NO_RETENTION_CHECK
        )
        assert set(faulty.tally()["commit faults"]) == proxy.FAULTS
    changes = [name for name in operations(history) if name != "CREATE TABLE"]
    assert changes == ["WRITE", "WRITE", "UPDATE", "WRITE", "WRITE", "OPTIMIZE", "DELETE", "UPDATE"]
    assert vacuum[0]["deleted_files"] > 0
    now, tagged = store.lakesql(directory, warehouse).script("SELECT * FROM t; SELECT * FROM t VERSION AS OF 'four'")
    assert bag(now) == bag(rows_of("ab", 2) + rows_of("d", 1))
    assert bag(tagged) == bag(rows_of("ab", 1) + rows_of("cd"))


@pytest.mark.parametrize("kind", SERVERS)
def test_faults_change_nothing(stores, tmp_path, kind):
    store = stores(kind)
    # The time goes in pauses before retries, so the formats run side by side.
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda format: survive_faults(store, tmp_path / format, format), FORMATS))
