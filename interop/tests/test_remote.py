"""Statements give the same results here and through a real Spark Connect server."""

import signal
import subprocess
import time

import pytest

import engines.connect
from engines.lakesql import BINARY, PATIENCE_SECONDS, Lakesql, LakesqlError
from engines.servers import HOST, free_ports

SETUP = """
    CREATE SCHEMA s;
    USE s;
    CREATE TABLE t (id INT, p STRING, `a``b` STRING, at TIMESTAMP) USING {format} PARTITIONED BY (p)
        TBLPROPERTIES ({properties});
    INSERT INTO t SELECT id, 'p' || id % 2, 'x', timestamp '2030-01-01 23:00:00' FROM range(6);
    ALTER TABLE t CREATE TAG first;
    INSERT INTO t SELECT id, 'p' || id % 2, 'y', NULL FROM range(6, 12);
"""
SCRIPT = r"""
    SET TIME ZONE 'Asia/Kolkata';
    INSERT INTO t VALUES (20, 'p0', 'it''s \\ $\{{env:HOME}}', '2030-06-01 12:00:00');
    MERGE INTO t USING (VALUES (1), (2), (30)) n (id) ON t.id = n.id
        WHEN MATCHED AND n.id = 1 THEN DELETE WHEN MATCHED THEN UPDATE SET t.`a``b` = 'merged'
        WHEN NOT MATCHED THEN INSERT (id, p, `a``b`, at) VALUES (n.id, 'p1', NULL, NULL);
    {rewrite};
    UPDATE t SET id = -id WHERE s.t.id = 3;
    DELETE FROM t WHERE id IN (4, 5);
    REORG TABLE t APPLY (PURGE);
    SELECT t.*, day(t.at), timestampadd(DAY, 1, t.at), old.id / 2.0, map('k', array(struct(t.id))), NULL,
        INTERVAL 1 MONTH, INTERVAL '1 2' DAY TO HOUR, CAST(t.p AS BINARY), sum(t.id) OVER (ORDER BY t.id)
    FROM t LEFT JOIN t VERSION AS OF 'first' old ON t.id = old.id ORDER BY t.id;
    CHECKSUM TABLE t;
"""
FORMATS = {
    "delta": {
        "properties": "'delta.enableDeletionVectors' = 'true', 'delta.columnMapping.mode' = 'name'",
        "rewrite": "OPTIMIZE t WHERE p = 'p0' ZORDER BY (id)",
    },
    "iceberg": {
        "properties": "'write.delete.mode' = 'merge-on-read'",
        "rewrite": "OPTIMIZE t WHERE p = 'p0' ZORDER BY (id, at)",
    },
}
# Each engine has its own way to lay out files.
LAYOUT = ("version", "files_", "removed_files", "added_files", "_bytes", "bytes_", "row_groups")


@pytest.fixture(scope="module")
def address(spark):
    with engines.connect.serve(spark) as served:
        yield served


def comparable(results):
    return [
        [{name: None if any(part in name for part in LAYOUT) else value for name, value in row.items()} for row in rows]
        for rows in results
    ]


def contents(directory):
    return {path: path.read_bytes() for path in directory.rglob("*") if path.is_file()}


@pytest.mark.parametrize("table_format", FORMATS)
def test_a_script_gives_the_same_results_and_checksum(tmp_path, address, table_format):
    parts = FORMATS[table_format]
    here, there = Lakesql(tmp_path / "here"), Lakesql(tmp_path / "th[e]re")
    for lakesql in (here, there):
        lakesql.warehouse.mkdir()
        lakesql.script(SETUP.format(format=table_format, **parts))
    script = "USE s;" + SCRIPT.format(**parts)

    local, remote = here.script(script), there.script(script, "--remote", address)

    assert comparable(remote) == comparable(local)
    for rewrite in (remote[2][0], remote[5][0]):
        assert rewrite["removed_files"] > 0
    engines_of_commits = [row["engineInfo"].lower() for row in there.rows("DESCRIBE HISTORY s.t LIMIT 6")]
    assert all("spark" in engine for engine in engines_of_commits), engines_of_commits


def test_rewrite_data_files_goes_through_the_tables_catalog(lakesql, address):
    lakesql.script("""
        CREATE CATALOG c USING iceberg OPTIONS (type 'sql', uri 'c.db', warehouse 'c');
        CREATE SCHEMA c.s;
        CREATE TABLE c.s.t AS SELECT 1 AS id;
        INSERT INTO c.s.t VALUES (2);
    """)
    call = "CALL c.system.rewrite_data_files('s.t', sort_order => 'id DESC', options => map('min-input-files', 2){})"
    checksum, preview = lakesql.rows("CHECKSUM TABLE c.s.t"), lakesql.rows(call.format(", dry_run => true"))

    assert lakesql.rows(call.format(""), "--remote", address) == preview
    assert "spark" in lakesql.rows("DESCRIBE HISTORY c.s.t")[0]["engineInfo"]
    assert comparable([lakesql.rows("CHECKSUM TABLE c.s.t")]) == comparable([checksum])


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_an_interrupt_stops_the_job(spark, lakesql, address):
    lakesql.script("CREATE TABLE t (n BIGINT) USING iceberg")
    tracker = spark.session.sparkContext.statusTracker()
    endless = "INSERT INTO t SELECT max(id % 7) FROM range(1000000000000000)"
    command = [BINARY, "--remote", address, "-c", endless]
    with subprocess.Popen(command, cwd=lakesql.warehouse, env={}, stderr=subprocess.PIPE, encoding="utf-8") as process:
        try:
            wait_until(lambda: tracker.getActiveJobsIds() or process.poll() is not None)
            process.send_signal(signal.SIGINT)
            _, stderr = process.communicate(timeout=PATIENCE_SECONDS)
        finally:
            process.kill()

    assert process.returncode == 130, stderr
    assert "nothing was committed" in stderr
    wait_until(lambda: not tracker.getActiveJobsIds())
    assert lakesql.rows("SELECT count(*) AS n FROM t") == [{"n": 0}]


def test_an_unreachable_server_changes_nothing(lakesql):
    lakesql.script("CREATE TABLE t AS SELECT 1 AS id")
    before = contents(lakesql.warehouse)

    with pytest.raises(LakesqlError, match=r"(?s)REMOTE_UNREACHABLE.*t is unchanged"):
        lakesql.script("DELETE FROM t", "--remote", f"sc://{HOST}:{free_ports(1)[0]}")

    assert contents(lakesql.warehouse) == before
