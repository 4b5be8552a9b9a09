"""delta-rs and lakesql take turns on one table, and DuckDB and pyarrow read the Parquet that is left."""

from datetime import UTC, date, datetime
from decimal import Decimal

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from deltalake import DeltaTable, TableFeatures, write_deltalake

from checks import feed, log
from engines import deltars
from engines.lakesql import NO_RETENTION_CHECK
from engines.rows import bag, from_arrow

NEST = pa.struct({"x": pa.int32(), "deep": pa.list_(pa.string())})


def rows(*ids):
    def column(values, kind):
        return pa.array([values[i % len(values)] for i in ids], kind)

    return pa.table(
        {
            "id": pa.array(ids, pa.int64()),
            "p": column(["a b/c=d%20", None], pa.string()),
            "d": column([float("nan"), -0.0, float("inf"), None, 5e-324], pa.float64()),
            "amount": column([Decimal("9" * 28 + "." + "9" * 10), Decimal("-1e-10"), None], pa.decimal128(38, 10)),
            "text": column(["", "é" * 40 + '\n"😀', None], pa.string()),
            "bytes": column([b"", b"\x00\xff", None], pa.binary()),
            "day": column([date.min, date.max, None], pa.date32()),
            "at": column(
                [datetime.min.replace(tzinfo=UTC), datetime.max.replace(tzinfo=UTC)], pa.timestamp("us", "UTC")
            ),
            "pairs": column([[], [("k", None), ("", 1)], None], pa.map_(pa.string(), pa.int64())),
            "nest": column([{"x": 1, "deep": ["y", None]}, {"x": None, "deep": None}, None], NEST),
        }
    )


def with_local_time(*ids):
    return rows(*ids).append_column("local", pa.array([datetime(2026, 3, 29, 2, 30, 0, i % 30) for i in ids]))


# The feature that each table must have, and the properties that ask for it.
FEATURES = {
    "invariants": {},
    "appendOnly": {"delta.appendOnly": "true"},
    "checkConstraints": {},
    "changeDataFeed": {"delta.enableChangeDataFeed": "true"},
    "deletionVectors": {"delta.enableDeletionVectors": "true"},
    "columnMapping": {"delta.columnMapping.mode": "name"},
    "timestampNtz": {},
    "v2Checkpoint": {"delta.checkpointPolicy": "v2"},
}


def check_both_read(lakesql, expected):
    assert bag(lakesql.rows("SELECT * FROM t")) == bag(from_arrow(expected))
    assert bag(deltars.rows(lakesql.warehouse / "t")) == bag(from_arrow(expected))


@pytest.mark.parametrize("feature", FEATURES)
def test_delta_rs_carries_on_after_maintenance(feature, lakesql):
    root, make = lakesql.warehouse / "t", with_local_time if feature == "timestampNtz" else rows
    ids = list(range(12))
    write_deltalake(root, make(*ids[:6]), partition_by=["p"], configuration=FEATURES[feature])
    write_deltalake(root, make(*ids[6:]), mode="append")
    if feature == "checkConstraints":
        DeltaTable(root).alter.add_constraint({"known": "id >= 0"})
    if feature == "v2Checkpoint":
        DeltaTable(root).alter.add_feature(TableFeatures.V2Checkpoint, allow_protocol_versions_increase=True)
    if feature != "appendOnly":
        DeltaTable(root).delete("id = 4")
        ids.remove(4)
    DeltaTable(root).create_checkpoint()
    assert feature in log.features(root)
    check_both_read(lakesql, make(*ids))
    version = log.latest(root)
    first_changes = deltars.changes(root) if feature == "changeDataFeed" else []

    # Values repeat every 30 ids, so a row's copy is what make() gives for its new id.
    columns = ", ".join(f"`{name}`" for name in make(0).column_names[1:])
    copy = f"INSERT INTO t SELECT id + 30, {columns} FROM t"
    if feature != "appendOnly":
        lakesql.script(f"OPTIMIZE t; {copy}; RESTORE t TO VERSION AS OF {version}")
        check_both_read(lakesql, make(*ids))
    lakesql.script(f"REORG TABLE t APPLY (PURGE); {copy}; OPTIMIZE t; OPTIMIZE t ZORDER BY (d, text)")
    ids += [i + 30 for i in ids]
    if feature == "changeDataFeed":
        feed.check(root, deltars.changes(root), from_arrow(make(*ids)), first_changes, version)
    lakesql.script("VACUUM t RETAIN 0 HOURS; CHECKPOINT t", *NO_RETENTION_CHECK)
    log.leave_only_checkpoint(root)
    check_both_read(lakesql, make(*ids))

    write_deltalake(root, make(100, 101), mode="append")
    ids += [100, 101]
    if feature != "appendOnly":
        DeltaTable(root).delete("id = 31")
        ids.remove(31)
    DeltaTable(root).create_checkpoint()
    log.leave_only_checkpoint(root)
    check_both_read(lakesql, make(*ids))


def test_generated_columns_agree(lakesql):
    root = lakesql.warehouse / "t"
    twice = pa.field("twice", pa.int64(), metadata={"delta.generationExpression": "id * 2"})
    DeltaTable.create(root, pa.schema([("id", pa.int64()), twice]))
    write_deltalake(root, pa.table({"id": [1]}), mode="append")
    lakesql.script("INSERT INTO t (id) VALUES (2); OPTIMIZE t; CHECKPOINT t")
    log.leave_only_checkpoint(root)
    write_deltalake(root, pa.table({"id": [3]}), mode="append")
    check_both_read(lakesql, pa.table({"id": [1, 2, 3], "twice": [2, 4, 6]}))


@pytest.mark.parametrize(
    "sql",
    [
        "CREATE TABLE t USING delta PARTITIONED BY (p) AS SELECT * FROM source",
        "CONVERT TO DELTA parquet.`./t` PARTITIONED BY (p STRING)",
        """CREATE TABLE t USING delta AS SELECT *, 1 AS spare FROM source;
           ALTER TABLE t SET TBLPROPERTIES ('delta.columnMapping.mode' = 'name');
           ALTER TABLE t DROP COLUMN text; ALTER TABLE t DROP COLUMN spare;
           ALTER TABLE t ADD COLUMN label STRING; ALTER TABLE t RENAME COLUMN label TO text""",
    ],
    ids=["created", "converted", "altered"],
)
def test_delta_rs_extends_a_table_of_lakesqls(sql, lakesql):
    root, first = lakesql.warehouse / "t", rows(2, 5, 8, 11)  # their text is NULL, as a new column's is
    write_deltalake(lakesql.warehouse / "source", first)
    if sql.startswith("CONVERT"):
        pq.write_to_dataset(first, root, partition_cols=["p"])
    lakesql.script(sql)
    write_deltalake(root, rows(0, 1, 3), mode="append")
    check_both_read(lakesql, rows(0, 1, 2, 3, 5, 8, 11))


@pytest.mark.parametrize("clause", ["", "ZORDER BY (id)", "VORDER"])
def test_other_parquet_readers_agree(clause, lakesql):
    root = lakesql.warehouse / "t"
    for start in range(0, 900, 300):
        write_deltalake(root, rows(*range(start, start + 300)), mode="append")
    lakesql.script(f"OPTIMIZE t {clause}; VACUUM t RETAIN 0 HOURS", *NO_RETENTION_CHECK)

    (path,) = root.glob("*.parquet")
    expected = bag(from_arrow(rows(*range(900))))
    assert bag(from_arrow(pq.read_table(path))) == expected
    with duckdb.connect(config={"autoinstall_known_extensions": False}) as database:
        database.execute("SET TimeZone = 'UTC'")
        assert bag(from_arrow(database.read_parquet(str(path)).to_arrow_table())) == expected
