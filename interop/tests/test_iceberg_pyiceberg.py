"""pyiceberg and lakesql take turns on one Iceberg table, with the column types that Spark lacks."""

import uuid
from datetime import UTC, date, datetime, time
from decimal import Decimal

import pyarrow as pa
import pytest
from pyiceberg.expressions import EqualTo
from pyiceberg.types import StringType

from engines.catalogs import local_path
from engines.lakesql import NO_RETENTION_CHECK, LakesqlError
from engines.rows import bag, from_arrow

SCHEMA = pa.schema(
    [
        pa.field("id", pa.int64(), nullable=False),
        ("p", pa.string()),
        ("key", pa.uuid()),
        ("clock", pa.time64("us")),
        ("code", pa.binary(3)),
        ("amount", pa.decimal128(9, 2)),
        ("day", pa.date32()),
        ("at", pa.timestamp("us", "UTC")),
        ("nest", pa.struct([("list", pa.list_(pa.float32())), ("pairs", pa.map_(pa.string(), pa.int32()))])),
    ]
)
OTHER_COLUMNS = ", ".join(SCHEMA.names[1:])


def row(n, id=None):
    values = {
        "p": ["a b/c=d", "é", None][n % 3],
        "key": uuid.UUID(int=n * 0x0FED_CBA9_8765_4321_0FED_CBA9_8765_4321 % (1 << 128)).bytes,
        "clock": time(n % 24, 59, 1, 123_451),
        "code": bytes([n * 20 % 256, 0, 255]),
        "amount": Decimal(n - 6) / 4,
        "day": date(1965 + n, 1, 31),
        "at": datetime(1969, 12, 31, 23, 59, 59, n, UTC),
        "nest": {"list": [n / 2, None], "pairs": [("k", n)]},
    }
    return {"id": n if id is None else id, **(dict.fromkeys(values) if n == 4 else values)}


def arrow(rows):
    return pa.Table.from_pylist(list(rows), SCHEMA)


def check(catalog, lakesql, rows, tag=None):
    table, expected = catalog.load("t"), bag(from_arrow(arrow(rows)))
    scan = table.scan(selected_fields=SCHEMA.names, snapshot_id=table.snapshot_by_name(tag or "main").snapshot_id)
    assert bag(from_arrow(scan.to_arrow())) == expected
    version = f"VERSION AS OF '{tag}'" if tag else ""
    assert bag(lakesql.rows(f"SELECT id, {OTHER_COLUMNS} FROM lake.db.t {version}")) == expected


def write_table(catalog, version):
    """Leaves the rows 0 to 10, in files of two partition specs and two schemas."""
    client = catalog.pyiceberg()
    client.create_namespace("db")
    table = client.create_table("db.t", SCHEMA, properties={"format-version": str(version)})
    table.append(arrow(map(row, range(6))))
    with table.update_spec() as spec:
        spec.add_identity("p")
    with table.update_schema() as schema:
        schema.add_column("note", StringType())
    table.append(arrow(map(row, range(6, 12))))
    table.delete("id = 11")
    table.manage_snapshots().create_tag(table.current_snapshot().snapshot_id, "theirs").commit()
    return table


@pytest.mark.parametrize(("catalog", "version"), [("sqlite", 1), ("rest", 2), ("glue", 2)], indirect=["catalog"])
def test_a_table_of_pyicebergs(catalog, version, tmp_path):
    write_table(catalog, version)
    lakesql, first = catalog.lakesql(tmp_path), [row(n) for n in range(11)]
    check(catalog, lakesql, first)

    mode = "merge-on-read" if version > 1 else "copy-on-write"
    lakesql.script(f"""
        USE lake.db;
        ALTER TABLE t SET TBLPROPERTIES ('write.delete.mode' = '{mode}');
        DELETE FROM t WHERE id < 8; RESTORE t TO VERSION AS OF 'theirs';
        INSERT INTO t (id, {OTHER_COLUMNS}) SELECT id + 100, {OTHER_COLUMNS} FROM t;
        UPDATE t SET id = 93 WHERE id = 3;
        DELETE FROM t WHERE key = '{uuid.UUID(bytes=row(2)["key"])}';
        ALTER TABLE t CREATE TAG ours""")
    changed = [row(n, {3: 93}.get(n + offset, n + offset)) for n in range(11) for offset in (0, 100) if n != 2]
    upkeep = "USE lake.db; OPTIMIZE t; OPTIMIZE t ZORDER BY (id, at); REWRITE_MANIFESTS t; VACUUM t RETAIN 0 HOURS"
    lakesql.script(upkeep, *NO_RETENTION_CHECK)
    check(catalog, lakesql, first, "theirs")
    check(catalog, lakesql, changed, "ours")

    table = catalog.load("t")
    table.manage_snapshots().remove_tag("theirs").remove_tag("ours").commit()
    lakesql.script("VACUUM lake.db.t RETAIN 0 HOURS", *NO_RETENTION_CHECK)
    table = catalog.load("t")
    assert len(table.snapshots()) == 1
    live = {local_path(task.file.file_path) for task in table.scan().plan_files()}
    assert set(map(str, catalog.warehouse.rglob("*.parquet"))) == live
    # pyiceberg skips files by lakesql's partitions and bounds.
    written = ["p = 'é' AND id IN (1, 101)", "clock = '01:59:01.123451'", "amount = -1.25", "day = '1966-01-31'"]
    for where in [*written, EqualTo("code", row(1)["code"])]:
        assert sorted(table.scan(where, ("id",)).to_arrow()["id"].to_pylist()) == [1, 101], where

    table.transaction().remove_properties("write.delete.mode").commit_transaction()
    table.append(arrow([row(12)]))
    table.delete("id = 105")
    check(catalog, lakesql, [row(12), *(r for r in changed if r["id"] != 105)])


@pytest.mark.parametrize("catalog", ["sqlite", "glue"], indirect=True)
def test_pyiceberg_writes_to_a_table_of_lakesqls(catalog, tmp_path):
    lakesql = catalog.lakesql(tmp_path)
    lakesql.script("CREATE SCHEMA lake.db; CREATE TABLE lake.db.t PARTITIONED BY (p) AS SELECT 1L AS id, 'a' AS p")
    catalog.load("t").append(pa.table({"id": [2], "p": ["a"]}))
    rows = lakesql.rows("OPTIMIZE lake.db.t; SELECT * FROM lake.db.t ORDER BY id")
    assert rows == [{"id": 1, "p": "a"}, {"id": 2, "p": "a"}]
    scan = catalog.load("t").scan()
    assert (len(scan.plan_files()), bag(from_arrow(scan.to_arrow()))) == (1, bag(rows))

    lakesql.script("DROP TABLE lake.db.t")
    assert catalog.pyiceberg().list_tables("db") == []


@pytest.mark.parametrize("catalog", ["sqlite"], indirect=True)
def test_by_path_a_catalogs_table_is_only_read(catalog, lakesql):
    name = f"iceberg.`{local_path(write_table(catalog, 2).location())}`"
    assert bag(lakesql.rows(f"SELECT * EXCEPT (note) FROM {name}")) == bag(from_arrow(arrow(map(row, range(11)))))
    files = set(catalog.warehouse.rglob("*"))
    for sql in [f"OPTIMIZE {name}", f"DELETE FROM {name} WHERE id = 1", f"VACUUM {name} RETAIN 0 HOURS"]:
        with pytest.raises(LakesqlError, match="ICEBERG_TABLE_READ_ONLY"):
            lakesql.script(sql, *NO_RETENTION_CHECK)
    assert set(catalog.warehouse.rglob("*")) == files
