"""Each procedure gives Spark's result, and leaves what Spark leaves, when both start from the same table."""

import os
import shutil
import time
from datetime import UTC, datetime

import pytest

from engines import catalogs
from engines.catalogs import local_path
from engines.equality_deletes import EqualityDelete
from engines.lakesql import NO_RETENTION_CHECK
from engines.rows import bag

T = "lake.db.t"
ALL = "map('rewrite-all', 'true')"
# These depend on how each engine encodes the files that it writes.
OWN_TO_ENGINE = ["added_bytes_count"]


class Twins:
    """Iceberg's metadata holds absolute paths, so the twins take turns in one place."""

    def __init__(self, directory, spark):
        self.catalog = catalogs.hadoop(directory / "lake")
        self.root, self.original = self.catalog.warehouse / "db" / "t", directory / "original"
        self.spark = self.catalog.spark(spark)
        self.write()
        self.lakesql = self.catalog.lakesql(directory)
        self.snapshots = self.catalog.load("t").snapshots()
        self.rows = bag(self.spark.rows(f"SELECT * FROM {T}"))
        shutil.copytree(self.root, self.original)

    def write(self):
        """Leaves 6 files in each of two partitions, with deletes, a tag, a third that is rewritten, and strays."""
        self.spark.run(f"""CREATE TABLE {T} (id BIGINT, p BIGINT, name STRING) USING iceberg PARTITIONED BY (p)
            TBLPROPERTIES ('write.delete.mode' = 'merge-on-read')""")
        for n in range(6):
            ids = f"range({20 * n}, {20 * n + 20}, 1, 1)"
            self.spark.run(f"INSERT INTO {T} SELECT id, if(id = 110, 2, id % 2), concat('n', id) FROM {ids}")
            if n == 1:
                self.spark.run(f"ALTER TABLE {T} CREATE TAG early")
        EqualityDelete({"id": [110]}, "p=2").commit(self.spark, T)
        self.spark.run(f"DELETE FROM {T} WHERE id IN (0, 1, 20, 21, 40, 60, 80)")
        self.spark.run(f"DELETE FROM {T} WHERE id IN (2, 3)")
        self.spark.run(f"CALL lake.system.rewrite_data_files(table => 'db.t', where => 'p = 2', options => {ALL})")
        for name, days in {"data/p=0/old.parquet": 9, "metadata/old.avro": 9, "data/new.parquet": 2}.items():
            (self.root / name).write_bytes(b"stray")
            os.utime(self.root / name, (time.time() - days * 86_400,) * 2)

    def reset(self):
        shutil.rmtree(self.root)
        shutil.copytree(self.original, self.root)

    def files(self):
        """Describes each data file and the deletes that apply to it. Only lakesql drops those that apply to none."""

        def described(file):
            return file.content().name(), file.partition().toString(), file.recordCount(), file.dataSequenceNumber()

        tasks = self.spark.iceberg_table(T).newScan().planFiles().iterator()
        return sorted((described(task.file()), sorted(map(described, task.deletes()))) for task in tasks)

    def outcome(self, call, first):
        """Returns the result of a call, and what it leaves."""
        self.reset()
        for sql in first:
            self.spark.run(sql)
        before = set(self.root.rglob("[!.]*.*"))
        result = [{k: local_path(v) if isinstance(v, str) else v for k, v in row.items()} for row in call()]
        table, old = self.catalog.load("t"), {snapshot.snapshot_id for snapshot in self.snapshots}
        return {
            "result": bag(result, OWN_TO_ENGINE),
            "kept": old & {s.snapshot_id for s in table.snapshots()},
            # Spark removes dangling deletes in a commit of its own.
            "added": {s.summary.operation.value for s in table.snapshots() if s.snapshot_id not in old},
            "refs": sorted(table.refs()),
            "files": self.files(),
            "deleted": before - set(self.root.rglob("*")),
        }

    def compare(self, call, *first):
        """Leaves lakesql's twin in place."""
        sql = f"CALL lake.system.{call}"
        theirs = self.outcome(lambda: self.spark.rows(sql), first)
        ours = self.outcome(lambda: self.lakesql.rows(sql, *NO_RETENTION_CHECK), first)
        assert ours == theirs
        return ours


@pytest.fixture(scope="module")
def twins(tmp_path_factory, spark):
    return Twins(tmp_path_factory.mktemp("twins"), spark)


@pytest.mark.parametrize(
    "call",
    [
        "rewrite_data_files('db.t')",
        "rewrite_data_files(table => 'db.t', where => 'p = 0', options => map('remove-dangling-deletes', 'true'))",
        "rewrite_data_files(table => 'db.t', options => map('min-input-files', '7', 'delete-file-threshold', '1'))",
        "rewrite_data_files(table => 'db.t', strategy => 'sort', sort_order => 'name DESC', where => 'p = 1')",
        f"rewrite_data_files(table => 'db.t', sort_order => 'zorder(id, name)', where => 'id < 30', options => {ALL})",
        "rewrite_position_delete_files('db.t')",
        "rewrite_manifests('db.t')",
    ],
    ids=["binpack", "dangling", "delete_threshold", "sort", "zorder", "position_deletes", "manifests"],
)
def test_rewrites(twins, call):
    assert twins.compare(call)["added"] == {"replace"}
    assert bag(twins.spark.rows(f"SELECT * FROM {T}")) == twins.rows


def test_position_deletes_become_vectors_in_format_3(twins):
    upgrade = f"ALTER TABLE {T} SET TBLPROPERTIES ('format-version' = '3')"
    twins.compare(f"rewrite_position_delete_files('db.t', {ALL})", upgrade)
    assert twins.spark.rows(f"SELECT DISTINCT file_format FROM {T}.files WHERE content = 1") == [
        {"file_format": "PUFFIN"}
    ]
    assert bag(twins.spark.rows(f"SELECT * FROM {T}")) == twins.rows


@pytest.mark.parametrize(
    "arguments", ["older_than => TIMESTAMP '{now}'", "snapshot_ids => array({fourth}L)"], ids=["age", "ids"]
)
def test_expire_snapshots(twins, arguments):
    now, fourth = datetime.now(UTC), twins.snapshots[3].snapshot_id
    outcome = twins.compare(f"expire_snapshots(table => 'db.t', {arguments.format(now=now, fourth=fourth)})")
    assert outcome["deleted"]
    assert bag(twins.spark.rows(f"SELECT * FROM {T}")) == twins.rows


def test_remove_orphan_files(twins):
    assert {path.name for path in twins.compare("remove_orphan_files('db.t')")["deleted"]} == {
        "old.parquet",
        "old.avro",
    }


def test_rollback_to_snapshot(twins):
    twins.compare(f"rollback_to_snapshot('db.t', {twins.snapshots[2].snapshot_id})")
    assert twins.spark.rows(f"SELECT count(*) AS n FROM {T}") == [{"n": 60}]


@pytest.mark.parametrize("catalog", ["sqlite", "rest"], indirect=True)
def test_register_table(twins, catalog, spark, tmp_path):
    twins.reset()
    metadata = twins.catalog.load("t").metadata_location
    session, lakesql = catalog.spark(spark), catalog.lakesql(tmp_path)
    session.run("CREATE NAMESPACE lake.db")
    theirs = session.rows(f"CALL lake.system.register_table('db.theirs', '{metadata}')")
    assert lakesql.rows(f"CALL lake.system.register_table('db.ours', '{metadata}')") == theirs
    assert bag(session.rows("SELECT * FROM lake.db.ours")) == twins.rows
    assert bag(lakesql.rows("SELECT * FROM lake.db.theirs")) == twins.rows
