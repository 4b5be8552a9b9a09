"""kill -9 at any moment leaves the rows from before a statement or after it, and running it again finishes the job."""

import random
import shutil
from collections.abc import Callable
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as csv
import pyarrow.parquet as pq
import pytest
from deltalake import DeltaTable, write_deltalake

from engines import deltars
from engines.lakesql import NO_RETENTION_CHECK, PATIENCE_SECONDS, Lakesql, LakesqlError

APPENDS, ROWS_EACH = 4, 300
KILLS, ATTEMPTS = 5, 100
ROWS = pa.table(
    {
        "id": range(APPENDS * ROWS_EACH),
        "name": [f"n{i * 7919 % 500}" for i in range(APPENDS * ROWS_EACH)],
        "p": [i % 3 for i in range(APPENDS * ROWS_EACH)],
    }
)
MAPPED = "ALTER TABLE t SET TBLPROPERTIES ('delta.columnMapping.mode' = 'name')"
VECTORS = "ALTER TABLE t SET TBLPROPERTIES (delta.enableDeletionVectors = true, delta.enableChangeDataFeed = true)"
MORE_ROWS = ROWS.set_column(0, "id", pc.add(ROWS["id"], len(ROWS)))
MERGE = f"""MERGE INTO t
    USING (SELECT id + {len(ROWS)} AS id, name, p FROM t UNION ALL SELECT * FROM t WHERE id < 500) s
    ON t.id = s.id WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT *"""


def appended(root):
    for start in range(0, len(ROWS), ROWS_EACH):
        write_deltalake(root, ROWS.slice(start, ROWS_EACH), mode="append", partition_by=["p"])


def source_only(root):
    appended(root.with_name("source"))


def with_csv_files(root):
    appended(root)
    root.with_name("incoming").mkdir()
    for start in range(0, len(ROWS), ROWS_EACH):
        csv.write_csv(MORE_ROWS.slice(start, ROWS_EACH), root.with_name("incoming") / f"{start}.csv")


def plain_parquet(root):
    pq.write_to_dataset(ROWS, root, partition_cols=["p"])


def without_statistics(root):
    plain_parquet(root)
    Lakesql(root.parent).script("CONVERT TO DELTA parquet.`./t` NO STATISTICS PARTITIONED BY (p BIGINT)")


def one_partition_lost(root):
    appended(root)
    shutil.rmtree(root / "p=0")


def unpartitioned(root):
    for start in range(0, len(ROWS), ROWS_EACH):
        write_deltalake(root, ROWS.slice(start, ROWS_EACH), mode="append")


class Statement(NamedTuple):
    sql: str
    # None stands for a table that cannot be read.
    before: pa.Table | None = ROWS
    after: pa.Table = ROWS
    make: Callable = appended
    setup: str = ""
    # Whether a second run is harmless if the first has committed.
    repeatable: bool = True
    # The table property that it sets, where the rows cannot tell whether it has committed.
    sets: str = ""

    def has_committed(self, root, rows_changed):
        return self.sets in DeltaTable(root).metadata().configuration if self.sets else rows_changed


STATEMENTS = {
    "create": Statement(
        "CREATE TABLE t USING delta PARTITIONED BY (p) AS SELECT * FROM source",
        before=None,
        make=source_only,
        repeatable=False,
    ),
    "insert": Statement("INSERT INTO t SELECT * FROM t", after=pa.concat_tables([ROWS, ROWS]), repeatable=False),
    "overwrite": Statement("INSERT OVERWRITE t SELECT * FROM t WHERE id < 500", after=ROWS.slice(0, 500)),
    "replace_where": Statement(
        "INSERT INTO t REPLACE WHERE id >= 400 SELECT * FROM t WHERE id BETWEEN 400 AND 499", after=ROWS.slice(0, 500)
    ),
    "replace_table": Statement("CREATE OR REPLACE TABLE t AS SELECT id, p FROM t", after=ROWS.drop_columns("name")),
    "delete": Statement("DELETE FROM t WHERE id >= 500", after=ROWS.slice(0, 500)),
    "delete_by_vector": Statement("DELETE FROM t WHERE id >= 500", setup=VECTORS, after=ROWS.slice(0, 500)),
    "update": Statement(f"UPDATE t SET id = id + {len(ROWS)}", setup=VECTORS, after=MORE_ROWS, repeatable=False),
    "merge": Statement(MERGE, after=pa.concat_tables([ROWS.slice(500), MORE_ROWS]), repeatable=False),
    "truncate": Statement("TRUNCATE TABLE t", after=ROWS.slice(0, 0)),
    "add_constraint": Statement(
        "ALTER TABLE t ADD CONSTRAINT named CHECK (length(name) > 1)", repeatable=False, sets="delta.constraints.named"
    ),
    "copy_into": Statement(
        "COPY INTO t FROM 'incoming' FILEFORMAT = CSV FORMAT_OPTIONS ('header' = 'true')",
        make=with_csv_files,
        after=pa.concat_tables([ROWS, MORE_ROWS]),
    ),
    "optimize": Statement("OPTIMIZE t"),
    "zorder": Statement("OPTIMIZE t ZORDER BY (name, id)"),
    "cluster": Statement("OPTIMIZE t FULL", make=unpartitioned, setup="ALTER TABLE t CLUSTER BY (name, id)"),
    "reorg": Statement(
        "REORG TABLE t APPLY (PURGE)",
        setup=f"{MAPPED}; ALTER TABLE t DROP COLUMN name",
        before=ROWS.drop_columns("name"),
        after=ROWS.drop_columns("name"),
    ),
    "vacuum": Statement("VACUUM t RETAIN 0 HOURS", setup="OPTIMIZE t"),
    "restore": Statement("RESTORE t TO VERSION AS OF 1", setup="OPTIMIZE t", after=ROWS.slice(0, 2 * ROWS_EACH)),
    "repair": Statement(
        "FSCK REPAIR TABLE t", make=one_partition_lost, before=None, after=ROWS.filter(pc.field("p") != 0)
    ),
    "checkpoint": Statement("CHECKPOINT t"),
    "checkpoint_v2": Statement("CHECKPOINT t", setup="ALTER TABLE t SET TBLPROPERTIES ('delta.checkpointPolicy'='v2')"),
    "analyze": Statement("ANALYZE TABLE t COMPUTE DELTA STATISTICS", make=without_statistics),
    "convert": Statement("CONVERT TO DELTA parquet.`./t` PARTITIONED BY (p BIGINT)", make=plain_parquet, before=None),
    "enable_row_tracking": Statement("ALTER TABLE t SET TBLPROPERTIES ('delta.enableRowTracking' = 'true')"),
    "add_column": Statement(
        "ALTER TABLE t ADD COLUMN more BIGINT",
        after=ROWS.append_column("more", pa.nulls(len(ROWS))),
        repeatable=False,
    ),
    "rename_column": Statement(
        "ALTER TABLE t RENAME COLUMN name TO label",
        setup=MAPPED,
        after=ROWS.rename_columns({"name": "label"}),
        repeatable=False,
    ),
    "drop_column": Statement(
        "ALTER TABLE t DROP COLUMN name", setup=MAPPED, after=ROWS.drop_columns("name"), repeatable=False
    ),
}


def by_id(rows):
    return sorted(rows, key=lambda row: row["id"])


def rows_after(lakesql, *statements):
    """Returns the rows, on which delta-rs must agree."""
    rows = by_id(lakesql.rows(";".join([*statements, "SELECT * FROM t"]), *NO_RETENTION_CHECK))
    assert by_id(deltars.arrow(lakesql.warehouse / "t").to_pylist()) == rows
    return rows


def read(lakesql):
    """Returns None if lakesql cannot read the table."""
    try:
        return rows_after(lakesql)
    except LakesqlError:
        return None


@pytest.mark.parametrize("name", STATEMENTS)
def test_a_killed_statement_happened_wholly_or_not_at_all(name, tmp_path):
    statement, moments = STATEMENTS[name], random.Random(name)
    before = None if statement.before is None else by_id(statement.before.to_pylist())
    after = by_id(statement.after.to_pylist())
    original = tmp_path / "original"
    original.mkdir()
    statement.make(original / "t")
    if statement.setup:
        Lakesql(original).script(statement.setup)

    def fresh(label):
        return Lakesql(shutil.copytree(original, tmp_path / label))

    undisturbed = fresh("undisturbed")
    duration = undisturbed.kill_after(PATIENCE_SECONDS, statement.sql, *NO_RETENTION_CHECK)
    assert read(undisturbed) == after

    kills = 0
    for attempt in range(ATTEMPTS):
        lakesql = fresh(f"attempt{attempt}")
        if lakesql.kill_after(duration * moments.random(), statement.sql, *NO_RETENTION_CHECK) is not None:
            duration *= 0.8
            continue
        rows = read(lakesql)
        assert rows in (before, after)
        committed = statement.has_committed(lakesql.warehouse / "t", rows != before)
        again = [statement.sql] if statement.repeatable or not committed else []
        assert rows_after(lakesql, *again, "VACUUM t RETAIN 0 HOURS") == after
        kills += 1
        if kills == KILLS:
            return
    pytest.fail("the statement kept finishing before the kill")
